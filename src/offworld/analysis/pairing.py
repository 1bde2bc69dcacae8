"""Matches two players' episodes world by world, and accounts for every episode that finds no match."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from offworld.analysis.averages import finished
from offworld.analysis.conditions import Conditions, Lineup, by_conditions
from offworld.analysis.sides import Side
from offworld.analysis.summary import count_faults
from offworld.analysis.wording import counted, excerpt, seed_list
from offworld.runs.rows import Row

Reason = Literal["fault", "unfinished", "conditions", "unmatched"]
Letter = Literal["a", "b"]
_Tables = dict[Conditions, list[Row]]


class Pairing(NamedTuple):
    """Finished episodes under one set of conditions. Both sides cover the same worlds."""

    conditions: Conditions
    a: list[Row]
    b: list[Row]


class LeftOut(msgspec.Struct, frozen=True):
    """Episodes of one side that do not count."""

    side: Letter
    reason: Reason
    episodes: int
    seeds: list[int]
    detail: str

    def __str__(self) -> str:
        which = f"{counted(self.episodes, 'episode')} ({seed_list(self.seeds)})"
        return f"{self.side.upper()}, {which}: {excerpt(self.detail)}"


def pair(a: Side, b: Side) -> tuple[list[Pairing], list[LeftOut]]:
    shared = _shared_journals(a.rows, b.rows)
    tables_a, tables_b = by_conditions(a.rows, shared), by_conditions(b.rows, shared)
    pairings = []
    for conditions, rows_a in tables_a.items():
        rows_b = tables_b.get(conditions, [])
        if both := _finished_worlds(rows_a) & _finished_worlds(rows_b):
            pairings.append(Pairing(conditions, _finished_on(both, rows_a), _finished_on(both, rows_b)))
    return pairings, [*_left_out("a", a.rows, tables_a, tables_b), *_left_out("b", b.rows, tables_b, tables_a)]


def _shared_journals(a: Sequence[Row], b: Sequence[Row]) -> dict[str, Lineup]:
    seat_of_b = {row.journal: row.seat for row in b}
    together = (row for row in a if seat_of_b.get(row.journal, row.seat) != row.seat)
    return {row.journal: tuple(sorted((row.model, *row.opponents))) for row in together}


def _finished_worlds(rows: Sequence[Row]) -> set[int]:
    return {row.world_number for row in finished(rows)}


def _finished_on(worlds: set[int], rows: Sequence[Row]) -> list[Row]:
    return [row for row in finished(rows) if row.world_number in worlds]


def _left_out(side: Letter, played: Sequence[Row], tables: _Tables, rival_tables: _Tables) -> Iterator[LeftOut]:
    def entry(reason: Reason, rows: Sequence[Row], detail: str) -> LeftOut:
        return LeftOut(side, reason, len(rows), sorted({row.seed for row in rows}), detail)

    for fault in count_faults(played):
        yield LeftOut(side, "fault", fault.episodes, fault.seeds, f"fault: {fault.message}")
    if unfinished := [row for row in played if row.status == "unfinished"]:
        yield entry("unfinished", unfinished, "unfinished")
    unmatched = []
    for conditions, rows in tables.items():
        if conditions in rival_tables:
            unmatched += _finished_on(_finished_worlds(rows) - _finished_worlds(rival_tables[conditions]), rows)
        elif scored := finished(rows):
            nearest = min(rival_tables, key=lambda other: _distance(conditions, other))
            yield entry("conditions", scored, f"different conditions: {'; '.join(conditions.differences(nearest))}")
    if unmatched:
        yield entry("unmatched", unmatched, "the other side has no finished episode there")


def _distance(one: Conditions, other: Conditions) -> tuple[bool, int]:
    return one.world_id != other.world_id, len(one.differences(other))
