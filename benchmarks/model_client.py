"""What the model client costs: Anthropic's input for an exam by copies, and CPU for a long reply, streamed or not.

uv run python -m benchmarks.model_client
"""

import asyncio
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

from offworld.players import model
from offworld.players.model.conversation import Conversation, Prompt
from tests.journals.fixtures import play_any
from tests.support.command import succeed
from tests.support.providers import WIRES, Call, Provider, Reply, Request, wire

REPLY_TOKENS = 4_000
LONG_REPLY_TOKENS = 16_000
_WORD = "the "
_PROGRAM = "CRAFT solve(x): DELIVER x"


def exam(name: str, says: str) -> str:
    """Reads cost a tenth of plain input, and writes a quarter more."""

    def play(request: Request) -> Reply:
        """Most tasks send back an answer that defines no `solve`."""
        (call,) = play_any(request).calls
        return Reply(
            [Call(call.name, call.arguments | {"text": _PROGRAM}) if call.name == "answer" else call], text=says
        )

    with Provider(name, play) as provider, TemporaryDirectory() as out:
        os.environ.update(provider.environment)
        plan = Path(out) / "plan.toml"
        terms = 'world = "aliencode-v1"\nseeds = 1\nrounds = 1\nprobes = 1\nmilestones = "1"'
        plan.write_text(f"{provider.toml('model')}[[runs]]\n{terms}")
        succeed("run", plan, "--out", Path(out) / "run")
    billed = provider.billed
    cost = billed.input + 0.1 * billed.cache_read + 1.25 * billed.cache_write
    return f"{len(provider.ledger)} requests, {billed.all_input:,} input tokens that cost as much as {cost:,.0f} plain"


async def cpu_seconds(name: str, streamed: bool) -> float:
    """Of this thread alone, since the server runs in others. The best of three."""
    text = _WORD * LONG_REPLY_TOKENS
    conversation = Conversation().then(Prompt("Rules.", "Your move.").message())
    with Provider(name, lambda request: Reply(text=text), refuses=() if streamed else ("stream",)) as provider:
        os.environ.update(provider.environment)
        connection, took = model.connect(provider.spec()), []
        for _ in range(4):
            start = thread_time()
            await connection.send(conversation, [])
            took.append(thread_time() - start)
        await connection.aclose()
    if provider.requests[-1].streamed != streamed:
        raise SystemExit(f"{name} was not asked as intended.")
    return min(took[1:])


def main() -> None:
    for name in ("anthropic", "openrouter"):
        print(f"{name}, AlienCode, replies of {REPLY_TOKENS:,} tokens: {exam(name, _WORD * REPLY_TOKENS)}")
    wire.PIECE_CHARACTERS = len(_WORD)
    # The test server streams Gemini's replies a part at a time, which shows nothing here.
    for name in [each for each in WIRES if each != "google"]:
        streamed, plain = (asyncio.run(cpu_seconds(name, way)) for way in (True, False))
        print(f"{name}, {LONG_REPLY_TOKENS:,} tokens, one an event: {streamed:.2f} s streamed, {plain:.3f} s plain")


if __name__ == "__main__":
    main()
