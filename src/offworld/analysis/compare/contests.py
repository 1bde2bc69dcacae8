"""Two players' episodes under one set of conditions."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from offworld.analysis.results.averages import finished
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.planning.plan import Stopping
from offworld.stats.verdict import Rule


class Contest(NamedTuple):
    """Both sides' episodes under one set of conditions. `controls` are A's and B's, where gains are compared.

    With `by_seed` an observation is a seed even if there is only one, and not each of its repeats.
    """

    conditions: Conditions
    a: list[Row]
    b: list[Row]
    controls: tuple[list[Row], ...] = ()
    stopping: Stopping = "fixed"
    by_seed: bool = False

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
