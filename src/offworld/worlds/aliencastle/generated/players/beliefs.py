"""The exact posterior over a level's rules, given a colony's own tallies."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offworld.exploration.grammar import Integers
from offworld.worlds.aliencastle.generated.forms import Forms
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.rules import Rule
from offworld.worlds.aliencastle.generated.tally import Output, Tally
from offworld.worlds.aliencastle.generated.topics import (
    NEIGHBOURS,
    OF_SITES,
    OF_TURNS,
    TOLL_PERIOD,
    TOPICS,
    Site,
    Surroundings,
)
from offworld.worlds.castle.basics.grid import Grid

# Weights are whole numbers that add up to about this, so that play is the same on every machine.
CERTAIN = 2**16
_CASES_COMPARED = 150


class Candidates:
    """Every rule that a topic may have, by number, and the odds of each."""

    def __init__(self, topic: str, level: Level) -> None:
        odds = level.odds[topic]
        self._topic, self._forms = topic, odds.forms
        rows = [(index, *each) for index, each in product(range(len(odds.forms.conditions)), odds.amounts)]
        self.prior = odds.forms.weights[[index for index, _, _ in rows]]
        if level.sound and TOPICS[topic] in OF_TURNS:
            rows.append((0, 0, 0))
            self.prior = np.append(self.prior, self.prior.sum() * level.sound // (len(OF_TURNS) - level.sound))
        self._condition, self._then, self._otherwise = np.array(rows).T

    def __getitem__(self, number: int) -> Rule:
        condition = self._forms.conditions[self._condition[number]]
        return Rule(self._topic, condition, int(self._then[number]), int(self._otherwise[number]))

    def values(self, cases: Sequence[Any], numbers: NDArray[np.intp]) -> Integers:
        """What each of these rules adds in each case."""
        return self._values(self._forms.truth(cases), numbers)

    def values_by_cell(self, size: int, numbers: NDArray[np.intp]) -> Integers:
        return self._values(_truth_by_cell(self._forms, size), numbers)

    def safest(self, weights: Integers) -> Rule:
        """The likeliest, but of rules that are nearly as likely the one that agrees most with the others."""
        numbers = np.flatnonzero(weights)
        values = self.values(self._forms.sample[:_CASES_COMPARED], numbers)
        agreement = sum(((values == each) @ weights[numbers]) @ (values == each) for each in np.unique(values))
        return self[int(numbers[np.argmax(agreement * (2 * weights[numbers] > weights.max()))])]

    def agree(self, numbers: NDArray[np.intp]) -> bool:
        values = self._values(_truth_in_sample(self._forms), numbers)
        return bool((values == values[:, :1]).all())

    def _values(self, truth: NDArray[np.bool_], numbers: NDArray[np.intp]) -> Integers:
        values: Integers = np.where(truth[:, self._condition[numbers]], self._then[numbers], self._otherwise[numbers])
        return values


@cache
def _truth_in_sample(forms: Forms) -> NDArray[np.bool_]:
    return forms.truth(forms.sample)


@cache
def _truth_by_cell(forms: Forms, size: int) -> NDArray[np.bool_]:
    return forms.truth([Site(x, y) for y in range(size) for x in range(size)])


class Beliefs:
    """A total rests on two rules, so for each rule on sites it keeps the pairs of that and the rule on neighbours."""

    def __init__(self, level: Level, grid: Grid) -> None:
        of_turns = [topic.id for topic in OF_TURNS]
        self.candidates = {name: Candidates(name, level) for name in level.odds}
        self._grid = grid
        self._alive = {name: np.arange(len(self.candidates[name].prior)) for name in of_turns}
        near = len(self.candidates[NEIGHBOURS.id].prior)
        self._pairs = {
            topic.id: np.indices((len(self.candidates[topic.id].prior), near)).reshape(2, -1) for topic in OF_SITES
        }
        self._read = 0
        self._seen: set[object] = set()

    def learn(self, tallies: Sequence[Tally]) -> None:
        new, self._read = tallies[self._read :], len(tallies)
        tolled = [tally for tally in new if tally.moment.turn % TOLL_PERIOD == 0]
        for name, alive in self._alive.items() if tolled else ():
            values = self.candidates[name].values([tally.moment for tally in tolled], alive)
            self._alive[name] = alive[np.equal(values.T, [tally.tolls[name] for tally in tolled]).all(axis=1)]
        for tally in new:
            for topic, output in tally.outputs.items():
                if (evidence := (topic, output, tally.working)) not in self._seen:
                    self._seen.add(evidence)
                    self._explain(topic, output, tally)

    def weights(self) -> dict[str, Integers]:
        """Of each candidate, by topic."""
        candidates, weights = self.candidates, {}
        for name, alive in self._alive.items():
            weights[name] = _scaled(_summed(alive, candidates[name].prior[alive], len(candidates[name].prior)))
        near = candidates[NEIGHBOURS.id].prior
        support = {
            name: _scaled(_summed(others, candidates[name].prior[own], len(near)))
            for name, (own, others) in self._pairs.items()
        }

        def of_neighbours(without: str | None = None) -> Integers:
            found = near
            for name, each in support.items():
                found = found if name == without else _scaled(found * each)
            return found

        for name, (own, others) in self._pairs.items():
            prior = candidates[name].prior
            weights[name] = _scaled(_summed(own, prior[own] * of_neighbours(name)[others], len(prior)))
        return weights | {NEIGHBOURS.id: of_neighbours()}

    def formulas(self) -> dict[str, Rule]:
        rules = {name: self.candidates[name].safest(weights) for name, weights in self.weights().items()}
        return {name: rule for name, rule in rules.items() if rule.then}

    def certain(self) -> set[str]:
        """The topics on which all the rules that are left agree in every case."""
        return {name for name, each in self.weights().items() if self.candidates[name].agree(np.flatnonzero(each))}

    def _explain(self, topic: str, output: Output, tally: Tally) -> None:
        (own, others), grid, near = self._pairs[topic], self._grid, self.candidates[NEIGHBOURS.id]
        by_site = self.candidates[topic].values([Site(*grid.xy(cell)) for cell in output.cells], own)
        by_neighbours = near.values([Surroundings.of(cell, grid, tally.working) for cell in output.cells], others)
        usual = np.array(output.usual)[:, None]
        beyond = np.maximum(-usual, by_site + by_neighbours).sum(axis=0)
        self._pairs[topic] = self._pairs[topic][:, beyond == output.beyond]


def _summed(numbers: NDArray[np.intp], weights: Integers, count: int) -> Integers:
    totals = np.zeros(count, np.int64)
    np.add.at(totals, numbers, weights)
    return totals


def _scaled(weights: Integers) -> Integers:
    """Rounded up, so that nothing is ruled out by rounding."""
    scaled: Integers = -(-weights * CERTAIN // weights.sum())
    return scaled
