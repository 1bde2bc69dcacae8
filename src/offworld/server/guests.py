"""A seat as an outside agent meets it: at a live table, or at one that is closed."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from offworld.core.episode import Effect
from offworld.core.errors import Malformed, Stopped
from offworld.core.picture import Pictured
from offworld.core.secrets import HIDDEN, known_secrets
from offworld.core.tools import Tool, read_arguments
from offworld.journal.records import Claim
from offworld.players.invitation import instructions
from offworld.runner.seat import TableSeat
from offworld.runner.table import Table
from offworld.server.drafts import Drafts

# Clients give up on a call after 30 s or more.
MAX_WAIT_SECONDS = 20.0

CLAIM_TOOL = Tool(
    "claim_usage",
    "Optional, before your last move: your token totals, if known.",
    {
        "type": "object",
        "properties": {"input_tokens": {"type": "integer"}, "output_tokens": {"type": "integer"}},
        "required": ["input_tokens", "output_tokens"],
    },
)
PAUSED = "This table is paused. Call observe later to see where it stands; your token stays good."
# The fault with which the journal of a closed table ends.
CLOSED = "The operator closed the table."
_TOO_LATE = "The journal is closed, so the claim was not recorded. Claim before your last move."


class Response(NamedTuple):
    text: str
    is_error: bool = False


class Guest(Protocol):
    @property
    def prompt(self) -> str: ...

    @property
    def tools(self) -> Sequence[Tool]: ...

    @property
    def is_human(self) -> bool: ...

    async def call(self, name: str, arguments: object) -> Response: ...


class LiveGuest:
    def __init__(self, table: Table, seat: TableSeat) -> None:
        self.table = table
        self.seat = seat
        self.prompt = instructions(seat.briefing, table.header.deadline)
        self.tools = [*seat.tools, CLAIM_TOOL]
        self.is_human = table.header.seats[seat.name].kind.is_human
        self.saw_the_end = asyncio.Event()
        self._secrets = known_secrets(assignment.spec.api_key_env for assignment in table.header.seats.values())
        self.drafts = Drafts(table.path, seat.name)
        if self.is_human:
            seat.ready = self._ready
            if not seat.resumed:
                # They would be those of a deleted journal that had this name.
                self.drafts.discard()

    async def call(self, name: str, arguments: object) -> Response:
        try:
            if name == CLAIM_TOOL.name:
                return self._claim(arguments)
            missed = self.seat.silent_turns
            text, is_error = await self._play(name, self._without_secrets(arguments))
        except Stopped:
            return Response(PAUSED, True)
        except Exception as error:
            # A full disk or a broken world is the table's fault, and its message is not for a player's eyes.
            self.seat.fail(error)
            return Response(PAUSED, True)
        if missed and not self.is_human:
            text += f"\nSince your last call you missed the deadline of {missed} of your moves, which passed."
        return Response(text, is_error)

    async def _play(self, name: str, arguments: object) -> Response:
        try:
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                answer = await self.seat.answer(name, arguments)
        except TimeoutError:
            seats = dict.fromkeys(branch.seat for branch in self.table.episode.waiting())
            return Response(f"Waiting for {', '.join(seats)}. Your move is in. Call observe to wait for the results.")
        if answer.observation and self.seat.done:
            self.saw_the_end.set()
        return Response(answer.text, answer.effect in (Effect.MALFORMED, Effect.REFUSED) and not self.seat.done)

    def _ready(self) -> tuple[str, object] | None:
        episode = self.table.episode
        move = episode.controls(self.seat.name).get("move") if isinstance(episode, Pictured) else None
        call = self.drafts.ready_for(move) if move else None
        return (call.tool, self._without_secrets(call.arguments)) if call else None

    def _without_secrets(self, arguments: object) -> object:
        """An agent may repeat its token or its key, and both the journal and its rivals would get it."""
        # What JSON cannot hold is not journalled either.
        with suppress(TypeError, ValueError, RecursionError):
            text, found = self._secrets.subn(HIDDEN, json.dumps(arguments))
            return json.loads(text) if found else arguments
        return arguments

    def _claim(self, arguments: object) -> Response:
        try:
            claim = Claim(**read_arguments(CLAIM_TOOL, arguments))
        except Malformed as mistake:
            return Response(f"Malformed call. {mistake}", True)
        if min(claim.input_tokens, claim.output_tokens) < 0:
            return Response("Malformed call. Token counts cannot be negative.", True)
        return Response("Recorded.") if self.seat.claim(claim) else Response(_TOO_LATE, True)


@dataclass(frozen=True)
class ClosedGuest:
    """Keeps nothing of the table but its last words to this seat."""

    prompt: str
    tools: Sequence[Tool]
    is_human: bool
    last_words: Response

    async def call(self, name: str, arguments: object) -> Response:
        return Response(_TOO_LATE, True) if name == CLAIM_TOOL.name else self.last_words
