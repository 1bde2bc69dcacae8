"""The test that every world must pass: `check_world(world)` raises `AssertionError` at the first broken promise."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from offworld.core.episode import OPPONENT_SEATS, Branch, Effect, Episode, OptionValues, World, facts_of
from offworld.core.play import call_tool
from offworld.core.streams import Key, Stream
from offworld.core.tools import Schema, Tool

MAX_REPLY_BYTES = 10 * 1024
MAX_REPLY_LINES = 256
MAX_DESCRIPTION_BYTES = 2048

_SCHEMA_WORDS = {"type", "description", "properties", "required", "items", "enum"}
_SCHEMA_TYPES = ("object", "array", "string", "integer", "boolean")


def check_world(world: World, given: OptionValues | None = None, number: int = 1) -> None:
    """Plays one world with each built-in player, and checks the episode contract at every step."""
    options = world.resolve(given or {})
    _require(re.fullmatch(rf"{world.name}-v[0-9]+", world.id), "the id is the name with a version")
    _require(options.get("scenario") in world.scenarios, "the options name a scenario")
    _require(msgspec.json.decode(msgspec.json.encode(options)) == options, "the options are JSON values")
    _require({*world.default_opponents, *world.demo_players} <= set(world.bots), "its players are built in")
    _require(set(facts_of(world).roles.values()) <= set(world.bots), "its floor and reference are built in")
    seed = Key().seed(world.id, number)
    for name in world.bots:
        players = [name, *world.default_opponents]
        seated = options | {OPPONENT_SEATS: world.seat_names(len(players))[1:]}
        played, mirrored, skipped = (world.start(seed, seated, len(players)) for _ in range(3))
        _require(played.seats == world.seat_names(len(players)), "the seats are those of seat_names")
        _check_texts(played, seed)
        _check_play(world, played, mirrored, dict(zip(played.seats, players, strict=True)), seed)
        while waiting := skipped.waiting():
            skipped.skip(waiting[0])
        _require(set(skipped.outcome().seats) == set(skipped.seats), "an episode of passes has an outcome")
        lowest, highest = world.score_range(options)
        scores = [seat.score for episode in (played, skipped) for seat in episode.outcome().seats.values()]
        _require(lowest <= min(scores) and max(scores) <= highest, "scores lie in the stated range")


def _check_texts(episode: Episode, seed: int) -> None:
    for seat in episode.seats:
        briefing = episode.briefing(seat)
        _require(0 < len(briefing.encode()) <= MAX_DESCRIPTION_BYTES, "the briefing is within 2 KB")
        _require(str(seed) not in briefing and f"{seed:x}" not in briefing, "the briefing hides the seed")
        _check_tools(episode.tools(seat))
        for number, page in enumerate(episode.rulebook(seat), 1):
            text = call_tool(episode, Branch(seat), "rules", {"page": number}).text
            _require(text and page in text, "the rules tool serves the rulebook")
            _check_size(str(text))


def _check_tools(tools: Sequence[Tool]) -> None:
    _require({"rules", "observe"} <= {tool.name for tool in tools}, "there are rules and observe tools")
    for tool in tools:
        _require(re.fullmatch("[a-z_]+", tool.name), f"the tool name {tool.name!r} is [a-z_]+")
        _require(0 < len(tool.description.encode()) <= MAX_DESCRIPTION_BYTES, f"{tool.name} is described within 2 KB")
        for schema in _schemas(tool.parameters):
            _require(schema.keys() <= _SCHEMA_WORDS, f"{tool.name}'s schema uses only {sorted(_SCHEMA_WORDS)}")
            _require(schema.get("type") in _SCHEMA_TYPES, f"each field of {tool.name} has one type")


def _schemas(schema: Schema) -> Iterator[Schema]:
    yield schema
    for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from _schemas(inner)


def _check_play(world: World, played: Episode, mirrored: Episode, players: dict[str, str], seed: int) -> None:
    """`mirrored` gets the moves as a journal stores them, in the reverse order, and is never looked at."""
    bots = {seat: world.bot(name, Stream(seed, "bot", seat)) for seat, name in players.items()}
    tools = [played.tools(seat) for seat in played.seats]
    while waiting := tuple(played.waiting()):
        _require(waiting == tuple(mirrored.waiting()), "the same moves lead to the same turn")
        views = {branch: _look(played, branch) for branch in waiting}
        stored = []
        for branch in waiting:
            _require(not played.is_done(branch), "a branch that is waited for is not done")
            _require(played.observe(branch) == views[branch], "moving later shows nothing more")
            move = bots[branch.seat].decide(played.view(branch))
            stored.append((branch, msgspec.json.encode(move)))
            played.submit(branch, move)
        for branch, encoded in reversed(stored):
            mirrored.submit(branch, mirrored.read_move(msgspec.json.decode(encoded)))
    _require(not mirrored.waiting() and played.digest() == mirrored.digest(), "the digest follows from the moves")
    _require(played.outcome() == mirrored.outcome(), "the outcome follows from the moves")
    _require(set(played.outcome().seats) == set(played.seats), "every seat has a score")
    _require(tools == [played.tools(seat) for seat in played.seats], "the tool list never changes")
    for seat in played.seats:
        _require(played.is_done(Branch(seat)), "every seat is done at the end")
        _check_size(played.observe(Branch(seat)))


def _look(episode: Episode, branch: Branch) -> str:
    text = episode.observe(branch)
    _check_size(text)
    _require(call_tool(episode, branch, "observe", {}).effect is Effect.READ, "observe is a read")
    for tool in episode.tools(branch.seat):
        reply = call_tool(episode, branch, tool.name, {"no_such_field": 1})
        _require(reply.effect is Effect.MALFORMED, "an unknown field is malformed")
    _require(episode.observe(branch) == text, "reads and malformed calls change nothing")
    return text


def _check_size(text: str) -> None:
    fits = 0 < len(text.encode()) < MAX_REPLY_BYTES and text.count("\n") < MAX_REPLY_LINES - 1
    _require(fits, "a reply is under 10 KiB and 256 lines")


def _require(holds: object, promise: str) -> None:
    if not holds:
        raise AssertionError(f"The world breaks a promise: {promise}.")
