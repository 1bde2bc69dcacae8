"""What observations say about one rule's condition, and which case to try next. The `reference` players use it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offworld.exploration.grammar import Condition, Grammar, Integers

# Beyond this many candidates, a sample stands for them.
_MOST_HYPOTHESES = 400
_CASES_COMPARED = 200
# One rule in this many is taken to be sound beforehand.
_SOUND_ONE_IN = 4


class Belief:
    """The exact posterior over a grammar's conditions, and over there being none.

    An observation is a case, and whether the rule applied to it. `left` counts the hypotheses that fit them all.
    """

    def __init__(self, grammar: Grammar, observations: Sequence[tuple[Any, bool]]) -> None:
        self._grammar = grammar
        alive = np.flatnonzero(grammar.prior)
        for values, (_, applied) in zip(grammar.read([case for case, _ in observations]), observations, strict=True):
            alive = alive[grammar.truth(values[None], alive)[0] == applied]
        self.is_altered = any(applied for _, applied in observations)
        self._conditions, weights = _thinned(alive, grammar.prior[alive])
        sound = 0 if self.is_altered and len(alive) else int(grammar.prior.sum()) // (_SOUND_ONE_IN - 1)
        self.left = len(alive) + (sound > 0)
        # The last is for a sound rule. Scaling keeps sums of squares within 64 bits.
        weights = np.append(weights, sound)
        self._weights: Integers = weights * 2**20 // weights.sum()

    @property
    def best(self) -> Condition | None:
        """The condition that is likely to be wrong in the fewest cases, or None if the rule seems sound."""
        index = int(self._errors.argmin())
        return self._grammar[int(self._conditions[index])] if index < len(self._conditions) else None

    @property
    def doubt(self) -> float:
        """The share of cases in which `best` is expected to be wrong."""
        return int(self._errors.min()) / int(self._weights.sum()) / _CASES_COMPARED

    def chances(self, cases: Sequence[Any]) -> list[float]:
        """How likely the rule is to apply to each case."""
        total = int(self._weights.sum())
        return [each / total for each in (self._truth(self._grammar.read(cases)) @ self._weights).tolist()]

    def most_telling(self, cases: Sequence[Any], pending: Sequence[Any] = ()) -> int:
        """The index of the case that splits the hypotheses most evenly, together with `pending` ones not yet seen."""
        earlier = self._truth(self._grammar.read(pending))
        _, cell = np.unique(2 ** np.arange(len(pending)) @ earlier, return_inverse=True)
        by_cell = self._weights[:, None] * (cell[:, None] == np.arange(cell.max() + 1))
        applying = self._truth(self._grammar.read(cases)) @ by_cell
        return int((applying**2 + (by_cell.sum(axis=0) - applying) ** 2).sum(axis=1).argmin())

    def _truth(self, values: Integers) -> Integers:
        return np.pad(self._grammar.truth(values, self._conditions), ((0, 0), (0, 1))).astype(np.int64)

    @cached_property
    def _errors(self) -> Integers:
        truth = self._truth(self._grammar.sample[:_CASES_COMPARED])
        applying = truth @ self._weights
        errors: Integers = (self._weights.sum() - applying) @ truth + applying @ (1 - truth)
        return errors


def _thinned(conditions: NDArray[np.intp], weights: Integers) -> tuple[NDArray[np.intp], Integers]:
    """A systematic sample by weight, with the same total."""
    if len(conditions) <= _MOST_HYPOTHESES:
        return conditions, weights
    ends = np.cumsum(weights)
    marks = (2 * np.arange(_MOST_HYPOTHESES) + 1) * ends[-1] // (2 * _MOST_HYPOTHESES)
    chosen, counts = np.unique(np.searchsorted(ends, marks, side="right"), return_counts=True)
    return conditions[chosen], counts * ends[-1] // _MOST_HYPOTHESES
