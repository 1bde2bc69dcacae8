"""Sorts two players' episodes by the conditions under which their scores mean the same."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from offworld.analysis.compare.arms import controls_for, joined, pairs_across_arms, to_agree
from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.sides import Side, in_different_arms
from offworld.analysis.results.conditions import FREE, Conditions, Lineup, by_conditions
from offworld.analysis.results.rows import Row

Tables = dict[Conditions, list[Row]]
# Episodes whose conditions let them into no contest, with what differs.
Apart = list[tuple[list[Row], list[str]]]


class _Sorted(NamedTuple):
    """One side's episodes, and those of its control."""

    tables: Tables
    controls: Tables


def contests_of(a: Side, b: Side) -> tuple[list[Contest], Apart, Apart]:
    """Also gives what is apart of A and of B. Episodes of an arm with no probes may stand in several contests."""
    shared, across = _shared_journals(a.rows, b.rows), in_different_arms(a.rows, b.rows)
    of_a, of_b = (_Sorted(_tables(side.rows, shared), _tables(side.control, {})) for side in (a, b))
    contests = list(_contests(of_a, of_b, across))
    placed = {id(group) for contest in contests for group in contest.groups}
    return contests, _apart(of_a, of_b, across, placed), _apart(of_b, of_a, across, placed)


def _contests(a: _Sorted, b: _Sorted, across: bool) -> Iterator[Contest]:
    pairs = pairs_across_arms(a.tables, b.tables) if across else [(own, own) for own in a.tables if own in b.tables]
    controls = [each for each in a.controls if each in b.controls]
    for pair in pairs:
        rows = a.tables[pair[0]], b.tables[pair[1]]
        if not a.controls:
            yield Contest(joined(*pair), *rows)
        for control in controls_for(pair, controls):
            yield Contest(joined(*pair, control), *rows, (a.controls[control], b.controls[control]))


def _apart(own: _Sorted, rival: _Sorted, across: bool, placed: set[int]) -> Apart:
    """A table needs a partner of the rival's and a control. A control needs a table and the rival's control."""
    tables = [
        (rows, _from_nearest(conditions, rival.tables, across) or _from_nearest(conditions, own.controls, True))
        for conditions, rows in own.tables.items()
        if id(rows) not in placed
    ]
    controls = [
        (rows, _from_nearest(conditions, own.tables, True) or _from_nearest(conditions, rival.controls, False))
        for conditions, rows in own.controls.items()
        if id(rows) not in placed
    ]
    return [(rows, differences) for rows, differences in (*tables, *controls) if differences]


def _tables(rows: Sequence[Row], shared: Mapping[str, Lineup]) -> Tables:
    """As `by_conditions`, whatever the free options are."""
    tables: Tables = {}
    for conditions, own in by_conditions(rows, shared).items():
        tables.setdefault(conditions.without(FREE), []).extend(own)
    return tables


def _from_nearest(conditions: Conditions, others: Tables, across_arms: bool) -> list[str]:
    """What keeps it from pairing with the nearest of the `others`, if anything does."""
    pairs = (to_agree(conditions, other) if across_arms else (conditions, other) for other in others)
    found = ((mine.world_id != theirs.world_id, mine.differences(theirs)) for mine, theirs in pairs)
    return min(found, key=lambda each: (each[0], len(each[1])), default=(False, []))[1]


def _shared_journals(a: Sequence[Row], b: Sequence[Row]) -> dict[str, Lineup]:
    seat_of_b = {row.journal: row.seat for row in b if row.journal}
    together = (row for row in a if seat_of_b.get(row.journal, row.seat) != row.seat)
    return {row.journal: tuple(sorted((row.model, *row.opponents))) for row in together}
