"""The conditions from which one topic's rule is drawn. Players are not told these."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from offworld.core.streams import Stream
from offworld.exploration.grammar import Condition, Grammar, Integers, Term
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.generated.formulas import read_formula
from offworld.worlds.aliencastle.generated.topics import Topic

_SAMPLE = 600
_RESERVED_ONE_IN = 4
_WEIGHT = 2**12


class Forms:
    """The conditions of the shared grammar on `terms` that pass `allows`, for topics that are like `topic`.

    `lengths` gives the odds of each number of terms. Nothing is worked out until it is needed.
    """

    def __init__(
        self, topic: Topic, terms: Sequence[str], lengths: Mapping[int, int], allows: Callable[[Condition], bool]
    ) -> None:
        self._topic = topic
        self._terms = [Term(text, read_formula(text, topic.names)) for text in terms]
        self._lengths = lengths
        self._allows = allows

    @cached_property
    def sample(self) -> list[Any]:
        stream = Stream(0, "sample")
        return [self._topic.draw_case(stream) for _ in range(_SAMPLE)]

    @cached_property
    def conditions(self) -> list[Condition]:
        return [self._grammar[index] for index in self._members.tolist()]

    @cached_property
    def weights(self) -> Integers:
        """How likely `draw` makes each condition."""
        lengths = [len(each.terms) for each in self.conditions]
        counts = Counter(lengths)
        return np.array([_WEIGHT * self._lengths[length] // counts[length] for length in lengths], np.int64)

    @cached_property
    def reserved(self) -> NDArray[np.bool_]:
        """Every fourth form is reserved, with all its bounds. A form is a sum and its modulus."""
        forms = [(each.terms, each.modulus) for each in self.conditions]
        numbers = {form: number for number, form in enumerate(dict.fromkeys(forms), 1)}
        return np.array([numbers[form] % _RESERVED_ONE_IN == 0 for form in forms])

    def draw(self, stream: Stream, split: Split) -> int:
        """An index into `conditions`."""
        ends = np.cumsum(self.weights if split == "all" else self.weights * ~self.reserved)
        return int(np.searchsorted(ends, stream.below(int(ends[-1])), side="right"))

    def truth(self, cases: Sequence[Any]) -> NDArray[np.bool_]:
        """For each case, which of the conditions hold."""
        return self._grammar.truth(self._grammar.read(cases), self._members)

    @cached_property
    def _grammar(self) -> Grammar:
        return Grammar(self._terms, self.sample, self._lengths)

    @cached_property
    def _members(self) -> NDArray[np.intp]:
        grammar = self._grammar
        return np.array([index for index in np.flatnonzero(grammar.prior).tolist() if self._allows(grammar[index])])
