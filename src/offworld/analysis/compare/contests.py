"""Sorts two players' episodes by the conditions under which their scores mean the same."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from offworld.analysis.compare.sides import Side, in_different_arms
from offworld.analysis.results.averages import finished
from offworld.analysis.results.conditions import ACROSS_ARMS, FREE, Conditions, Lineup, by_conditions
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.core.options import Pairing
from offworld.planning.plan import Stopping
from offworld.stats.verdict import Rule

Tables = dict[Conditions, list[Row]]


class Contest(NamedTuple):
    """Both sides' episodes under one set of conditions. `controls` are A's and B's, where gains are compared."""

    conditions: Conditions
    a: list[Row]
    b: list[Row]
    controls: tuple[list[Row], ...] = ()
    stopping: Stopping = "fixed"

    @property
    def groups(self) -> tuple[list[Row], ...]:
        return self.a, self.b, *self.controls

    @property
    def rows(self) -> list[Row]:
        return [row for group in self.groups for row in group]

    def regrouped(self, groups: Iterable[list[Row]]) -> Self:
        a, b, *controls = groups
        return self._replace(a=a, b=b, controls=tuple(controls))

    def keeping(self, wanted: Callable[[Row], bool]) -> Self:
        return self.regrouped(list(filter(wanted, group)) for group in self.groups)

    def scored(self) -> Self:
        """The finished episodes on the seeds where every group has one."""
        worlds = set.intersection(*({row.world_number for row in finished(group)} for group in self.groups))
        return self.keeping(lambda row: row.status == "finished" and row.world_number in worlds)

    def begun(self) -> Self:
        """The episodes, scored or not, on the seeds that every group began."""
        seeds = set.intersection(*({row.world_number for row in group} for group in self.groups))
        return self.keeping(lambda row: row.world_number in seeds)

    def rule(self, alpha: float, strict: bool) -> Rule:
        """A gain is a difference of two scores, so a difference of gains reaches twice as far."""
        width = bounds_of(self.rows).width
        reach = width and width * len(self.groups) / 2
        return Rule(alpha, self.stopping != "fixed", strict or self.stopping == "strict-duel", reach)


def contests_of(a: Side, b: Side) -> tuple[list[Contest], Tables, Tables]:
    """Also gives all of A's and of B's episodes, by the conditions that had to agree."""
    shared = _shared_journals(a.rows, b.rows)
    ignored = ACROSS_ARMS if in_different_arms(a.rows, b.rows) else FREE
    tables_a, tables_b = (comparable(side.rows, shared, ignored) for side in (a, b))
    controls = [comparable(side.control, {}, ACROSS_ARMS) for side in (a, b) if side.control]
    contests = [
        Contest(
            conditions,
            rows,
            tables_b[conditions],
            tuple(own.get(conditions.without(ACROSS_ARMS), []) for own in controls),
        )
        for conditions, rows in tables_a.items()
        if conditions in tables_b
    ]
    return contests, tables_a, tables_b


def comparable(rows: Sequence[Row], shared: Mapping[str, Lineup], ignored: tuple[Pairing, ...]) -> Tables:
    """As `by_conditions`, whatever the `ignored` options are."""
    tables: Tables = {}
    for conditions, own in by_conditions(rows, shared).items():
        tables.setdefault(conditions.without(ignored), []).extend(own)
    return tables


def _shared_journals(a: Sequence[Row], b: Sequence[Row]) -> dict[str, Lineup]:
    seat_of_b = {row.journal: row.seat for row in b if row.journal}
    together = (row for row in a if seat_of_b.get(row.journal, row.seat) != row.seat)
    return {row.journal: tuple(sorted((row.model, *row.opponents))) for row in together}
