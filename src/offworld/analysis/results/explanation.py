"""One seat's findings in one journal, which its world derives from a replay."""

from pathlib import Path

from msgspec.structs import asdict

from offworld.core.errors import UsageError, unknown
from offworld.core.explanation import Explains, Findings, SeatedBot
from offworld.journal.file import read_journal
from offworld.journal.records import Result
from offworld.journal.replay import check_result
from offworld.journal.state import at_line, rebuild_state


class Explanation(Findings, frozen=True, kw_only=True):
    """`players` are those under test, by seat. `altered_rules` are in a report's order, the most needed first.

    `score` is today's, which a corrected grader can make differ from the recorded one.
    """

    world_id: str
    level: int | None
    key: str
    seed: int
    repeat: int
    seat: str
    player: str
    players: dict[str, str]
    score: float
    altered_rules: list[str]


def explain_journal(path: Path, seat: str | None = None) -> Explanation:
    """An episode that is not over is refused, since the findings would be advice to a seat that still plays."""
    records = read_journal(path)
    state = rebuild_state(path, records)
    header, world = state.header, state.world
    if not isinstance(world, Explains):
        raise UsageError(f"{world.id} cannot explain its episodes. Castle and the alien worlds can.")
    if not isinstance(recorded := records[-1], Result):
        raise UsageError(f"{path.name} is not finished, and only a finished episode can be explained.")
    with at_line(path, len(records)):
        outcome = check_result(state, recorded).derived.outcome
    players = {name: each.player for name, each in header.seats.items() if each.evaluated}
    seat = next(iter(players)) if seat is None else seat
    if seat not in header.seats:
        raise unknown("seat", seat, header.seats)
    if bot := state.meters[seat].handed_to:
        raise UsageError(f"{seat} was handed to {bot}, so it has no score to explain.")
    bots = {
        name: SeatedBot(each.spec.model, state.stream_of(name))
        for name, each in header.seats.items()
        if each.kind.is_built_in
    }
    own = outcome.seats[seat]
    return Explanation(
        **asdict(world.explain(state.episode, seat, bots)),
        world_id=world.id,
        level=header.conditions.options.get("level"),
        key=header.conditions.key,
        seed=header.seed,
        repeat=header.repeat,
        seat=seat,
        player=header.seats[seat].player,
        players=players,
        score=own.score,
        altered_rules=[rule.id for rule in own.learning.rules] if own.learning else [],
    )
