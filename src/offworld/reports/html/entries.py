"""From journals' headers back to the `[[runs]]` tables that plan them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from offworld.analysis.wording import seed_ranges
from offworld.journal.records import Header, SeatAssignment
from offworld.planning.plan import Plan

_NAMED_AGAIN = re.compile(r"(.*)#(\d+)", re.DOTALL)


class Entries(NamedTuple):
    """`episodes` counts what the tables plan. A stopped run can hold part of a rotation, which no table can say."""

    tables: list[dict[str, Any]]
    episodes: int


class _Chair(NamedTuple):
    """`mention` is 2 for `name#2`."""

    is_opponent: bool
    name: str
    mention: int


_Seating = tuple[_Chair, ...]
# The repeats of each seating, by terms, line-up and seed.
_Played = dict[tuple[bytes, _Seating, int], dict[_Seating, int]]


class _Run(NamedTuple):
    """A table without its seeds. `terms` is the JSON of the world, its options and the budgets."""

    terms: bytes
    opponents: tuple[str, ...]
    shared: bool
    rotate: bool
    repeats: int
    players: tuple[str, ...] = ()
    moved: bool = False


def entries_of(headers: Iterable[Header], names: Mapping[str, str]) -> Entries:
    """`names` gives the name to write for each `given_name`."""
    played: _Played = defaultdict(dict)
    tables: dict[bytes, tuple[bytes, _Seating, _Seating]] = {}
    for header in headers:
        # Thousands of seeds are played at the same few tables.
        table = msgspec.json.encode([header.conditions, header.seats, header.deadline])
        if table not in tables:
            seating = tuple(_chair(assignment, names) for assignment in header.seats.values())
            lineup = min(_rotations(seating), key=lambda each: (not _is_as_listed(each), each))
            tables[table] = _terms(header), lineup, seating
        terms, lineup, seating = tables[table]
        repeats = played[terms, lineup, header.seed]
        repeats[seating] = max(header.repeat, repeats.get(seating, 0))

    seeds = defaultdict(list, _take_moved(played))
    planned = sum(run.repeats * len(own) for run, own in seeds.items())
    rivals: dict[tuple[_Run, int], Counter[str]] = defaultdict(Counter)
    for (terms, lineup, seed), repeats in played.items():
        rotated = _repeats_in_rotation(lineup, seed, repeats)
        planned += sum(max(rotated, repeats.get(seating, 0)) for seating in _rotations(lineup))
        for run, first in _runs(terms, lineup, rotated, repeats):
            if run.shared:
                seeds[run].append(seed)
            else:
                rivals[run._replace(players=()), seed] |= {first.name: first.mention}
    for (run, seed), mentions in rivals.items():
        seeds[run._replace(players=tuple(sorted(mentions.elements())))].append(seed)
    ordered = sorted(seeds, key=lambda run: (run.terms, min(seeds[run]), run))
    return Entries([_table(run, seeds[run]) for run in ordered], planned)


def tournament_entries(plan: Plan, names: Mapping[str, str]) -> Entries:
    """The one table from which `offworld tournament` makes this plan. The order of its seeds decides the seating."""
    first, seeds = plan.series[0], [series.seeds[0] for series in plan.series]
    # Each player and opponent has the first seat once on a seed.
    chairs = sorted(_chair(lineup.assignments[0], names) for lineup in first.lineups)
    players, opponents = (tuple(each.name for each in chairs if each.is_opponent == side) for side in (False, True))
    terms = max(map(_terms, first.episodes()), key=len)
    table = _table(_Run(terms, opponents, False, False, first.repeats, players), seeds)
    in_order = {} if seeds == sorted(seeds) else {"seeds": ",".join(map(str, seeds))}
    return Entries([table | in_order], sum(series.size for series in plan.series))


def given_name(assignment: SeatAssignment) -> tuple[str, int]:
    """The name as the user wrote it, and which mention of it this is."""
    again = None if assignment.player == assignment.spec.model else _NAMED_AGAIN.fullmatch(assignment.player)
    return (again[1], int(again[2])) if again else (assignment.player, 1)


def _take_moved(played: _Played) -> dict[_Run, list[int]]:
    """Removes the shared matches whose players moved one seat on each seed, and gives their runs."""
    found: dict[_Run, dict[tuple[bytes, _Seating, int], _Seating]] = defaultdict(dict)
    for (terms, lineup, seed), repeats in played.items():
        (seating, count), *others = repeats.items()
        listed = _rotations(seating)[(seed - 1) % len(seating)]
        if _is_shared(listed) and _is_as_listed(listed) and not others:
            run = _Run(terms, (), True, False, count, tuple(chair.name for chair in listed), moved=True)
            found[run][terms, lineup, seed] = seating
    moved = {run: own for run, own in found.items() if len(set(own.values())) > 1}
    for key in (key for own in moved.values() for key in own):
        del played[key]
    return {run: [seed for *_, seed in own] for run, own in moved.items()}


def _chair(assignment: SeatAssignment, names: Mapping[str, str]) -> _Chair:
    name, mention = given_name(assignment)
    return _Chair(not assignment.evaluated, names[name], mention)


@lru_cache
def _rotations(seating: _Seating) -> list[_Seating]:
    return [seating[shift:] + seating[:shift] for shift in range(len(seating))]


@lru_cache
def _is_shared(seating: _Seating) -> bool:
    return sum(not chair.is_opponent for chair in seating) > 1


@lru_cache
def _is_as_listed(seating: _Seating) -> bool:
    """Whether `seats` can list it: `name#2` cannot come before `name`."""
    return not _is_shared(seating) or all(
        chair.mention == sum(other.name == chair.name for other in seating[:count])
        for count, chair in enumerate(seating, 1)
    )


def _repeats_in_rotation(lineup: _Seating, seed: int, repeats: Mapping[_Seating, int]) -> int:
    """Those in which every seating was played, or one that only `rotate` can bring about."""

    def needs_rotation(seating: _Seating) -> bool:
        return not _is_as_listed(seating) if _is_shared(seating) else seating[(seed - 1) % len(seating)].is_opponent

    complete = min(repeats.values()) if len(repeats) == len(lineup) > 1 else 0
    return max([complete, *(count for seating, count in repeats.items() if needs_rotation(seating))])


def _runs(
    terms: bytes, lineup: _Seating, rotated: int, repeats: Mapping[_Seating, int]
) -> Iterator[tuple[_Run, _Chair]]:
    """Each run with its first player."""
    shared = _is_shared(lineup)
    opponents = tuple(chair.name for chair in lineup if chair.is_opponent)
    beyond = [(seating if shared else lineup, False, count) for seating, count in repeats.items() if count > rotated]
    for seating, rotate, count in [(lineup, True, rotated), *beyond]:
        if count:
            players = tuple(chair.name for chair in seating if not chair.is_opponent)
            yield _Run(terms, opponents, shared, rotate, count, players), seating[0]


def _terms(header: Header) -> bytes:
    """An option that is zero or null is one that the world settled by itself."""
    conditions = header.conditions
    given = conditions.options | {
        "token_budget": conditions.token_budget,
        "thinking_budget": conditions.thinking_budget,
    }
    terms = {"world": conditions.world_id} | {name: value for name, value in given.items() if value}
    if any(kind.is_outside for kind in header.kinds):
        terms["deadline"] = header.deadline or 0
    return msgspec.json.encode(terms)


def _table(run: _Run, seeds: Iterable[int]) -> dict[str, Any]:
    terms = msgspec.json.decode(run.terms)
    table = {"world": terms.pop("world"), "seeds": ",".join(seed_ranges(seeds))}
    if run.shared:
        table["seats"] = run.players
    else:
        table |= {"player": run.players, "opponents": run.opponents or "none"}
    table |= {name: ",".join(map(str, value)) if isinstance(value, list) else value for name, value in terms.items()}
    says_rotate = run.rotate or (run.shared and not run.moved)
    return table | {"repeats": run.repeats} | ({"rotate": run.rotate} if says_rotate else {})
