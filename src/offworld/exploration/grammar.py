"""The conditions under which a generated rule applies, such as `(a + b // 2) % 3 == 1`.

A condition tests a signed sum of terms, and a term is a whole number that a world reads off a case.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from offworld.core.streams import Stream

MODULI = (2, 3, 4, 5)
# A condition holds in this percentage of cases, so that random trials meet it, and its absence is the usual thing.
SHARES = (20, 52)

# Each term must matter, or its part in a condition would show only by luck.
_MOST_SPREAD_RATIO = 2.5
_MOST_PERCENT_IN_ONE_RESIDUE = 70
# A sum that varies more than this is compared with round numbers only.
_WIDE_SPREAD = 20
_ROUND = 5
_PRIOR_TOTAL = 2**30

Integers = NDArray[np.int64]
Test = Literal["%", ">", "<"]
_TESTS: tuple[Test, ...] = ("%", ">", "<")


class Term(NamedTuple):
    """`text` must read rightly between `+` and `-`. The training split has no condition with a `reserved` term."""

    text: str
    value: Callable[[Any], int]
    reserved: bool = False


class Condition(NamedTuple):
    """`terms` come with their signs. The sum modulo `modulus` equals `bound`, or the sum is above or below it."""

    terms: tuple[tuple[int, Term], ...]
    test: Test
    modulus: int
    bound: int

    def holds(self, case: Any) -> bool:
        total = sum(sign * term.value(case) for sign, term in self.terms)
        if self.test == "%":
            return total % self.modulus == self.bound
        return total > self.bound if self.test == ">" else total < self.bound

    @property
    def reserved(self) -> bool:
        return any(term.reserved for _, term in self.terms)

    @property
    def text(self) -> str:
        """In Python's notation."""
        total = " ".join(f"{'+' if sign > 0 else '-'} {term.text}" for sign, term in self.terms).removeprefix("+ ")
        if self.test != "%":
            return f"{total} {self.test} {self.bound}"
        return f"{f'({total})' if ' ' in total else total} % {self.modulus} == {self.bound}"


class Grammar:
    """Every condition on `terms` that holds in a fair share of `sample`. Of those that agree on it, the shortest stays.

    `lengths` says how many of a world's rules have each number of terms. With `only_remainders`, no comparison is
    drawn. All its arithmetic is on integers, so it is the same on every machine.
    """

    def __init__(
        self, terms: Sequence[Term], sample: Sequence[Any], lengths: Mapping[int, int], only_remainders: bool = False
    ) -> None:
        self.terms = tuple(terms)
        self.sample = self.read(sample)
        self._signs = np.array(list(_sums(len(terms), max(lengths))), np.int64)
        self._sum, self._test, self._modulus, self._bound = self._enumerate()
        length = np.count_nonzero(self._signs, axis=1)[self._sum]
        self._reserved = (self._signs[:, [term.reserved for term in terms]] != 0).any(axis=1)[self._sum]
        kinds = (True,) if only_remainders else (True, False)
        forms = {(size, by_modulus): np.flatnonzero((length == size) & ((self._test == 0) == by_modulus))
                 for size in lengths for by_modulus in kinds}  # fmt: skip
        self._forms = {form: members for form, members in forms.items() if len(members)}
        # How likely `draw` makes each condition, out of at most `_PRIOR_TOTAL`.
        self.prior = np.zeros(len(length), np.int64)
        for (size, _), members in self._forms.items():
            self.prior[members] = _PRIOR_TOTAL * lengths[size] // (len(kinds) * sum(lengths.values()) * len(members))

    def draw(self, stream: Stream, length: int, with_reserved: bool = True) -> Condition:
        """Remainders and comparisons are equally likely, however many there are of each."""
        members = stream.choice([members for (size, _), members in self._forms.items() if size == length])
        allowed = members if with_reserved else members[~self._reserved[members]]
        return self[int(allowed[stream.below(len(allowed))])]

    def __getitem__(self, index: int) -> Condition:
        signs = self._signs[self._sum[index]].tolist()
        terms = tuple((sign, term) for sign, term in zip(signs, self.terms, strict=True) if sign)
        return Condition(terms, _TESTS[self._test[index]], int(self._modulus[index]), int(self._bound[index]))

    def read(self, cases: Sequence[Any]) -> Integers:
        """A row of the terms' values for each case."""
        values = [[term.value(case) for term in self.terms] for case in cases]
        return np.array(values, np.int64).reshape(len(cases), len(self.terms))

    def truth(self, values: Integers, conditions: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each row of `values`, which of these conditions hold."""
        sums, position = np.unique(self._sum[conditions], return_inverse=True)
        totals = (values @ self._signs[sums].T)[:, position]
        test, bound = self._test[conditions], self._bound[conditions]
        compared = np.where(test == 1, totals > bound, totals < bound)
        return np.where(test == 0, totals % self._modulus[conditions] == bound, compared)

    def _enumerate(self) -> tuple[Integers, Integers, Integers, Integers]:
        """The sum, test, modulus and bound of each condition."""
        totals = (self._signs @ self.sample.T).astype(np.int32)
        used, size = self._signs != 0, len(self.sample)
        spreads = _spreads(self.sample.T)
        widest, narrowest = (used * spreads).max(axis=1), np.where(used, spreads, spreads.max()).min(axis=1)
        balanced = np.flatnonzero(widest <= _MOST_SPREAD_RATIO * narrowest)
        found: list[Integers] = []
        patterns: list[NDArray[np.uint8]] = []

        def keep(sums: NDArray[np.intp], truth: NDArray[np.bool_], *columns: int | Integers) -> None:
            percent = 100 * truth.sum(axis=1)
            fair = (percent >= SHARES[0] * size) & (percent <= SHARES[1] * size)
            found.append(np.stack(np.broadcast_arrays(sums, *columns), axis=1)[fair])
            patterns.append(np.packbits(truth[fair], axis=1))

        for modulus in MODULI:
            commonest = np.array([np.bincount(values % modulus).max() for values in self.sample.T])
            sums = np.flatnonzero(100 * (used * commonest).max(axis=1) <= _MOST_PERCENT_IN_ONE_RESIDUE * size)
            residues = totals[sums] % modulus
            for residue in range(modulus):
                keep(sums, residues == residue, 0, modulus, residue)
        totals = totals[balanced]
        ordered = np.sort(totals, axis=1).astype(np.int64)
        step = np.where(_spreads(totals) > _WIDE_SPREAD, _ROUND, 1)
        lowest, highest = ordered[:, size // 10] // step, ordered[:, -size // 10] // step
        for offset in range(int((highest - lowest).max()) + 1):
            bound = (lowest + offset) * step
            keep(balanced, totals > bound[:, None], 1, 1, bound)
            keep(balanced, totals < bound[:, None], 2, 1, bound)
        rows, packed = np.concatenate(found), np.concatenate(patterns)
        distinct = {packed[index].tobytes(): index for index in np.argsort(rows[:, 0], kind="stable")[::-1].tolist()}
        sums, tests, moduli, bounds = rows[sorted(distinct.values())].T
        return sums, tests, moduli, bounds


def _sums(terms: int, longest: int) -> Iterator[list[int]]:
    """Each sum's sign for every term, the shortest sums first."""
    for length in range(1, longest + 1):
        for chosen, signs in product(combinations(range(terms), length), product((1, -1), repeat=length - 1)):
            signed = dict(zip(chosen, (1, *signs), strict=True))
            yield [signed.get(term, 0) for term in range(terms)]


def _spreads(rows: NDArray[Any]) -> Integers:
    """The width of the middle four fifths of each row."""
    ordered, tenth = np.sort(rows, axis=1).astype(np.int64), rows.shape[1] // 10
    return ordered[:, -tenth] - ordered[:, tenth]
