"""How the seeds of a folder came to be chosen. A verdict depends on it, and `plan.json` holds only the latest plan."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.journal.records import Conditions, Header, SeatAssignment
from offworld.planning.layout import TRACKS, read_stored
from offworld.planning.plan import DUELS, Plan, Series, Stopping


class Place(msgspec.Struct, frozen=True):
    """A seed's `index` in the order planned, from 0, and the `episodes` that the player was to play on it.

    In a bench the `index` is the round's.
    """

    stopping: Stopping
    index: int
    episodes: int


class SeedHistory(msgspec.Struct, frozen=True):
    """All that one line-up was ever set to play. `seeds` are in the order planned, and each takes `episodes`.

    `moved` is as in a `Series`.
    """

    conditions: Conditions
    players: list[str]
    seeds: list[int]
    episodes: int
    stopping: Stopping
    moved: frozenset[int] = frozenset()


SeedHistories = dict[bytes, SeedHistory]
# The number of episodes on each seed of each line-up.
Counts = defaultdict[bytes, Counter[int]]


def lineup_name(conditions: Conditions, assignments: Iterable[SeatAssignment]) -> bytes:
    return _name(conditions, _players(assignments))


def lineup_of(header: Header) -> bytes:
    return lineup_name(header.conditions, header.seats.values())


def count_episodes(headers: Iterable[Header]) -> Counts:
    counts: Counts = defaultdict(Counter)
    for header in headers:
        counts[lineup_of(header)][header.seed] += 1
    return counts


def read_histories(folder: Path, notes: list[str] | None = None) -> SeedHistories:
    consequence = "Verdicts allow for any way of stopping, and so need more seeds."
    histories = read_stored(folder / TRACKS, list[SeedHistory], consequence, notes) or ()
    return {_name(history.conditions, history.players): history for history in histories}


def places(history: SeedHistory) -> dict[int, Place]:
    if history.stopping == "bench":
        return {seed: Place("bench", seed - 1, history.episodes) for seed in history.seeds}
    stopping = history.stopping if history.stopping in DUELS else "extended"
    return {seed: Place(stopping, index, history.episodes) for index, seed in enumerate(history.seeds)}


def places_unless_fixed(history: SeedHistory | None, begun: Counter[int], finished: Counter[int]) -> dict[int, Place]:
    """Empty only if the seeds are known to have been fixed beforehand, and are all played.

    Whoever looks at a run that is stopped or still going may end it there, so its length depends on its results too.
    """
    planned, episodes = (places(history), history.episodes) if history else ({}, max(begun.values()))
    unplanned = enumerate(sorted(begun.keys() - planned.keys()), len(planned))
    is_whole = all(finished[seed] >= max(episodes, begun[seed]) for seed in planned)
    if history and history.stopping == "fixed" and is_whole and begun.keys() <= planned.keys():
        return {}
    return planned | {seed: Place("extended", index, episodes) for index, seed in unplanned}


def keeping_seats(plan: Plan, histories: SeedHistories, begun: Counts) -> Plan:
    """A shared match that was begun as listed stays so, since moving its players would play and pay for it again."""

    def kept(series: Series) -> Series:
        name = lineup_name(series.lineups[0].conditions, series.lineups[0].assignments)
        as_listed = begun[name].keys() - histories[name].moved if name in histories else set()
        return replace(series, moved=series.moved - as_listed)

    return replace(plan, series=list(map(kept, plan.series)))


def histories_with(
    folder: Path, stored: SeedHistories, plan: Plan, finished: Mapping[bytes, Counter[int]]
) -> list[SeedHistory]:
    """The folder's tracks once the plan is added. Raises `UsageError` if that would disturb a verdict."""
    histories = dict(stored)
    if is_bench := plan.stopping == "bench":
        # The levels of an earlier bench were chosen for other players, and its rounds must not mix with these.
        histories |= {
            name: replace(was, stopping="extended") for name, was in stored.items() if was.stopping == "bench"
        }
    for name, now in _histories_of(plan).items():
        # Results that no history accounts for were chosen in a way that is not known.
        was = histories.get(name) or replace(now, stopping="extended")
        if was.stopping == "bench":
            _check_beside_bench(folder, was, now)
        # A suite's order was fixed before anything was seen, whatever the folder holds.
        elif is_bench or not (seen := finished.get(name)):
            histories[name] = now
        else:
            histories[name] = _duelled(folder, was, now, seen) if now.stopping in DUELS else _changed(was, now)
    return list(histories.values())


def _histories_of(plan: Plan) -> SeedHistories:
    histories: SeedHistories = {}
    for series in plan.series:
        # Where a tournament's players all fit at one table, its line-ups are that table in every seating.
        one_table = series.seated and len(series.lineups) == len(series.seat_names)
        episodes = series.per_world * (len(series.lineups) if one_table else 1)
        for lineup in series.lineups:
            name, players = lineup_name(lineup.conditions, lineup.assignments), _players(lineup.assignments)
            history = SeedHistory(lineup.conditions, players, series.seeds, episodes, plan.stopping, series.moved)
            histories[name] = _merged(histories.get(name, history), history, plan.stopping)
    return histories


def _check_beside_bench(folder: Path, was: SeedHistory, now: SeedHistory) -> None:
    """A bench keeps its line-ups, or its verdict would lose their worlds. Further seeds are no part of it."""
    if now.stopping in DUELS or now.episodes > was.episodes:
        raise UsageError(
            f"{folder} holds a bench of {was.players[0]} under these conditions, and a duel, --repeats or --rotate "
            "would disturb its verdict.\nUse another --out folder."
        )


def _changed(was: SeedHistory, now: SeedHistory) -> SeedHistory:
    added = now.episodes > was.episodes or not set(now.seeds) <= set(was.seeds)
    return _merged(was, now, "extended" if added or was.stopping != "fixed" else "fixed")


def _duelled(folder: Path, was: SeedHistory, now: SeedHistory, seen: Collection[int]) -> SeedHistory:
    settled = was.seeds[: max((index for index, seed in enumerate(was.seeds, 1) if seed in seen), default=0)]
    if now.episodes != was.episodes or now.seeds[: len(settled)] != settled[: len(now.seeds)]:
        raise UsageError(
            f"{folder} holds results of {was.players[0]} from other --seeds, --repeats or --rotate, and a duel cannot "
            "choose its seeds after seeing them.\nPut those back, or use another --out folder."
        )
    return replace(now, seeds=max(now.seeds, settled, key=len))


def _merged(was: SeedHistory, now: SeedHistory, stopping: Stopping) -> SeedHistory:
    seeds = list(dict.fromkeys([*was.seeds, *now.seeds]))
    return SeedHistory(
        was.conditions, was.players, seeds, max(was.episodes, now.episodes), stopping, was.moved | now.moved
    )


def _players(assignments: Iterable[SeatAssignment]) -> list[str]:
    """The evaluated first, and in no order of seats."""
    return [
        assignment.player
        for assignment in sorted(assignments, key=lambda assignment: (not assignment.evaluated, assignment.player))
    ]


def _name(conditions: Conditions, players: list[str]) -> bytes:
    return msgspec.json.encode([conditions, players], order="sorted")
