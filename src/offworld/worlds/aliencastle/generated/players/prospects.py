"""What a player expects the hidden rules to add, in hundredths of a unit."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.players.beliefs import Beliefs
from offworld.worlds.aliencastle.generated.rules import Formulas, Rule, by_cell, reach_of
from offworld.worlds.aliencastle.generated.topics import NEIGHBOURS, OF_SITES, TOLL_PERIOD
from offworld.worlds.castle.basics.goods import SUPPLIES, Resource
from offworld.worlds.castle.basics.kinds import Kind

UNIT = 100
_TURNS_AVERAGED = 60


class Prospects(NamedTuple):
    """`sites` holds the mean at each cell, by topic, and `doubts` the mean distance from that.

    `neighbours` is the likeliest such rule, and `suspects` are the other kinds that it may name.
    `needs` are the means of a turn.
    """

    sites: Mapping[str, Sequence[int]]
    doubts: Mapping[str, Sequence[int]]
    neighbours: Rule | None
    suspects: Sequence[Kind]
    needs: Mapping[Resource, int]

    @property
    def is_sure(self) -> bool:
        return not self.suspects


def by_the_rulebook(size: int) -> Prospects:
    nothing = {topic.id: (0,) * size**2 for topic in OF_SITES}
    return Prospects(nothing, nothing, None, (), {})


def as_told(formulas: Formulas, level: Level, size: int) -> Prospects:
    sites = {topic.id: [UNIT * each for each in by_cell(formulas[topic.id], size)] for topic in OF_SITES}
    needs = {good: _mean(formulas[good], level) for good in SUPPLIES if good in formulas}
    return Prospects(sites, by_the_rulebook(size).doubts, formulas[NEIGHBOURS.id], (), needs)


def as_inferred(beliefs: Beliefs, level: Level, size: int) -> Prospects:
    weights, sites, doubts = beliefs.weights(), {}, {}
    for topic in OF_SITES:
        alive = np.flatnonzero(weights[topic.id])
        values, odds = UNIT * beliefs.candidates[topic.id].values_by_cell(size, alive), weights[topic.id][alive]
        means = values @ odds // odds.sum()
        sites[topic.id], doubts[topic.id] = means.tolist(), (abs(values - means[:, None]) @ odds // odds.sum()).tolist()
    near, odds = beliefs.candidates[NEIGHBOURS.id], weights[NEIGHBOURS.id]
    by_kind: dict[Kind, list[int]] = {}
    for number in np.flatnonzero(odds).tolist():
        by_kind.setdefault(reach_of(near[number].condition)[0], []).append(number)
    # Its first rule has the shortest reach, so a test of that is a test of them all.
    likeliest, *suspects = sorted(by_kind, key=lambda kind: -odds[by_kind[kind]].sum())
    needs = {good: _mean(beliefs.candidates[good][int(weights[good].argmax())], level) for good in SUPPLIES}
    return Prospects(sites, doubts, near[by_kind[likeliest][0]], suspects, needs)


def _mean(rule: Rule, level: Level) -> int:
    return round(UNIT * fmean(map(rule.value, level.odds[rule.topic].forms.sample[:_TURNS_AVERAGED])) / TOLL_PERIOD)
