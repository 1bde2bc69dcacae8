"""Sorts two players' episodes by the conditions under which their scores mean the same."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

import msgspec

from offworld.analysis.compare.sides import Side, in_different_arms
from offworld.analysis.results.averages import finished
from offworld.analysis.results.conditions import ACROSS_ARMS, FREE, Conditions, Lineup, by_conditions
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.exploration.protocol import WITH_PROBES, WITHOUT_ROUNDS
from offworld.planning.plan import Stopping
from offworld.stats.verdict import Rule

Tables = dict[Conditions, list[Row]]
# Episodes whose conditions let them into no contest, with what differs.
Apart = list[tuple[list[Row], list[str]]]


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


def contests_of(a: Side, b: Side) -> tuple[list[Contest], Apart, Apart]:
    """Also gives what is apart of A and of B. Episodes of an arm with no probes may stand in several contests."""
    shared, across = _shared_journals(a.rows, b.rows), in_different_arms(a.rows, b.rows)
    tables_a, tables_b = _tables(a.rows, shared), _tables(b.rows, shared)
    controls_a, controls_b = _tables(a.control, {}), _tables(b.control, {})
    pairs = _pairs_across_arms(tables_a, tables_b) if across else [(own, own) for own in tables_a if own in tables_b]
    contests = []
    for pair in pairs:
        rows = tables_a[pair[0]], tables_b[pair[1]]
        if not a.control:
            contests.append(Contest(_joined(*pair), *rows))
        for control in _controls_for(pair, [each for each in controls_a if each in controls_b]):
            contests.append(Contest(_joined(*pair, control), *rows, (controls_a[control], controls_b[control])))
    placed = {id(group) for contest in contests for group in contest.groups}

    def apart(tables: Tables, rivals: Tables, controls: Tables, rival_controls: Tables) -> Apart:
        needs = [(tables, [(rivals, across), (controls, True)]), (controls, [(tables, True), (rival_controls, False)])]
        return [
            (rows, differences)
            for own, others in needs
            for conditions, rows in own.items()
            if id(rows) not in placed
            and (differences := next(filter(None, (_from_nearest(conditions, *each) for each in others)), None))
        ]

    return (
        contests,
        apart(tables_a, tables_b, controls_a, controls_b),
        apart(tables_b, tables_a, controls_b, controls_a),
    )


def _tables(rows: Sequence[Row], shared: Mapping[str, Lineup]) -> Tables:
    """As `by_conditions`, whatever the free options are."""
    tables: Tables = {}
    for conditions, own in by_conditions(rows, shared).items():
        tables.setdefault(conditions.without(FREE), []).extend(own)
    return tables


def _without_arm(conditions: Conditions) -> Conditions:
    options = {name: value for name, value in conditions.options.items() if name != "arm"}
    return msgspec.structs.replace(conditions, arm=None, options=options)


def _to_agree(one: Conditions, other: Conditions) -> tuple[Conditions, Conditions]:
    """What has to be equal between two arms. If both probe, more probing would pass for a better arm."""
    if one.arm in WITH_PROBES and other.arm in WITH_PROBES:
        return _without_arm(one), _without_arm(other)
    return one.without(ACROSS_ARMS), other.without(ACROSS_ARMS)


def _fit(one: Conditions, other: Conditions) -> bool:
    mine, theirs = _to_agree(one, other)
    return mine == theirs


def _pairs_across_arms(a: Tables, b: Tables) -> list[tuple[Conditions, Conditions]]:
    """Two that each have a partner on just their own terms are not also set against each other."""
    on_both = set(map(_without_arm, a)) & set(map(_without_arm, b))
    return [
        (one, other)
        for one, other in product(a, b)
        for terms in [{_without_arm(one), _without_arm(other)}]
        if _fit(one, other) and (len(terms) == 1 or not terms <= on_both)
    ]


def _controls_for(pair: tuple[Conditions, Conditions], controls: Iterable[Conditions]) -> list[Conditions]:
    """One that was played on the pair's own terms is taken alone."""
    fitting = [control for control in controls if all(_fit(control, each) for each in pair)]
    return [control for control in fitting if _without_arm(control) in map(_without_arm, pair)] or fitting


def _joined(a: Conditions, b: Conditions, *control: Conditions) -> Conditions:
    """States the terms of every arm with rounds. One in which they differ is named for each, as `rounds in think`."""
    if a == b and not control:
        return a
    terms = {each.arm: _without_arm(each).options for each in (a, b, *control) if each.arm not in WITHOUT_ROUNDS}
    common = a if a == b else a.without(ACROSS_ARMS)
    options = dict(common.options)
    for name in dict.fromkeys(name for own in terms.values() for name in own):
        first, *rest = (own.get(name) for own in terms.values())
        if all(value == first for value in rest):
            options[name] = first
        else:
            options.pop(name, None)
            options |= {f"{name} in {arm}": own[name] for arm, own in terms.items() if name in own}
    return msgspec.structs.replace(common, options=options)


def _from_nearest(conditions: Conditions, others: Tables, across_arms: bool) -> list[str]:
    """What keeps it from pairing with the nearest of the `others`, if anything does."""
    pairs = (_to_agree(conditions, other) if across_arms else (conditions, other) for other in others)
    found = ((mine.world_id != theirs.world_id, mine.differences(theirs)) for mine, theirs in pairs)
    return min(found, key=lambda each: (each[0], len(each[1])), default=(False, []))[1]


def _shared_journals(a: Sequence[Row], b: Sequence[Row]) -> dict[str, Lineup]:
    seat_of_b = {row.journal: row.seat for row in b if row.journal}
    together = (row for row in a if seat_of_b.get(row.journal, row.seat) != row.seat)
    return {row.journal: tuple(sorted((row.model, *row.opponents))) for row in together}
