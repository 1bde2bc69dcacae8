"""Writes what each world's players read. After a change of rules: `uv run python -m tests.playthroughs.playthrough`."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from offworld import worlds
from offworld.core.episode import OPPONENT_SEATS, Branch, Episode, World
from offworld.core.play import call_tool
from offworld.core.streams import Key, Stream

WORLD_NUMBER = 1
# Every seat's view is shown at these steps, and the first seat's at every tenth. All moves are shown.
FULL_STEPS = (1, 2, 40)
# A whole program or proof would bury what the player reads. The digest covers the rest.
LONGEST_MOVE = 300


def path_of(world: World) -> Path:
    return Path(__file__).with_name(f"{world.id}.txt")


def playthrough(world: World) -> str:
    return "\n".join(_sections(world)) + "\n"


def _sections(world: World) -> Iterator[str]:
    seed, options = Key().seed(world.id, WORLD_NUMBER), world.resolve({})
    players = [world.demo_players[0], *world.default_opponents]
    episode = world.start(seed, options | {OPPONENT_SEATS: world.seat_names(len(players))[1:]}, len(players))
    first = episode.seats[0]
    seated = dict(zip(episode.seats, players, strict=True))
    bots = {seat: world.bot(name, Stream(seed, "bot", seat)) for seat, name in seated.items()}

    yield f"{world.id}, world {WORLD_NUMBER}, options {_json(options)}, seats {_json(seated)}"
    yield _section(f"Briefing of {first}", episode.briefing(first))
    yield _section("Tools", "\n".join(_json(tool) for tool in episode.tools(first)))
    for number, page in enumerate(episode.rulebook(first), 1):
        yield _section(f"Rules, page {number}", page)

    step = 0
    while waiting := tuple(episode.waiting()):
        step += 1
        for branch in waiting:
            if step in FULL_STEPS or (step % 10 == 0 and branch == waiting[0]):
                yield _section(f"Step {step}: what {_name(branch)} observes", episode.observe(branch))
        if step == FULL_STEPS[-1]:
            yield from _readings(episode, waiting[0], step)
        for branch in waiting:
            move = bots[branch.seat].decide(episode.view(branch))
            episode.submit(branch, move)
            yield f"{step} {_name(branch)} {_json(move)[:LONGEST_MOVE]}"

    yield _section(f"The end: what {first} observes", episode.observe(Branch(first)))
    yield _section("Outcome", msgspec.json.format(_json(episode.outcome())))
    yield f"Digest {episode.digest()}"


def _readings(episode: Episode, branch: Branch, step: int) -> Iterator[str]:
    """The replies of the world's own tools that take no argument."""
    for tool in episode.tools(branch.seat):
        if tool.name not in ("rules", "observe") and not tool.parameters.get("required"):
            yield _section(f"Step {step}: {tool.name}", call_tool(episode, branch, tool.name, {}).text or "")


def _section(title: str, text: str) -> str:
    return f"\n=== {title} ===\n{text}\n"


def _name(branch: Branch) -> str:
    return branch.seat if branch.parent is None else f"{branch.seat}/{branch.name}"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


if __name__ == "__main__":
    for each in worlds.every_version():
        path_of(each).write_text(playthrough(each), encoding="utf-8")
