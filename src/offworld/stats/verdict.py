"""What paired differences A - B allow one to claim, whatever their shape.

`wins` is tested first, and `mean` only after it and in the same direction. So the two share one alpha.
"""

from collections.abc import Sequence
from typing import Generic, Literal, NamedTuple, Protocol, Self, TypeVar

from offworld.stats.betting import betting_p, lowest_mean
from offworld.stats.estimate import ALPHA, Estimate, differences_of, estimate_paired, estimate_welch
from offworld.stats.sequential import estimate_anytime
from offworld.stats.signs import record_of, sign_p

Verdict = Literal["a", "b", "equivalent", "undecided"]
Claim = Literal["wins", "mean"]
Method = Literal["sign", "anytime", "betting"]
# Why scores that pass a test give no verdict.
Withheld = Literal["mean_disagrees", "unscored", "seats"]


class Signed(Protocol):
    def __neg__(self) -> Self: ...


D = TypeVar("D", bound=Signed)
D_contra = TypeVar("D_contra", bound=Signed, contravariant=True)


class Tests(Protocol[D_contra]):
    """The tests of a lead of A. `Rule` has them for one world, and `pooled.PooledRule` for several."""

    @property
    def alpha(self) -> float: ...

    @property
    def strict(self) -> bool: ...

    def p(self, differences: Sequence[D_contra]) -> float: ...

    def mean_p(self, differences: Sequence[D_contra]) -> float: ...

    def lowest_mean(self, differences: Sequence[D_contra]) -> float | None: ...


class Rule(NamedTuple):
    """`anytime` says that the number of observations may have depended on the results. `strict` tests the mean alone.

    `reach` bounds the size of one difference, and is None where no bound can be trusted.
    """

    alpha: float = ALPHA
    anytime: bool = False
    strict: bool = False
    reach: float | None = None

    @property
    def method(self) -> Method:
        return "betting" if self.strict else "anytime" if self.anytime else "sign"

    def p(self, differences: Sequence[float]) -> float:
        """Of the first test, for a lead of A."""
        if self.strict:
            return self.mean_p(differences)
        wins, losses, _ = record_of(differences)
        return sign_p(wins, losses, self.anytime)

    def mean_p(self, differences: Sequence[float]) -> float:
        return 1.0 if self.reach is None else betting_p(differences, self.reach)

    def lowest_mean(self, differences: Sequence[float]) -> float | None:
        return None if self.reach is None else lowest_mean(differences, self.reach, self.alpha)

    def describe(self, a: Sequence[float], b: Sequence[float], paired: bool = True) -> Estimate:
        """mean(a) - mean(b) with a t interval, on which no claim rests. An `anytime` rule takes paired samples only."""
        if self.anytime:
            return estimate_anytime(differences_of(a, b), self.alpha)
        return (estimate_paired if paired else estimate_welch)(a, b, self.alpha)


class Evidence(NamedTuple, Generic[D]):
    """`lead` is the observed mean of A - B, and `seen` the differences between scores that are known.

    `lowest` and `highest` are the differences if every missing score were at its worst, or at its best, for A.
    """

    lead: float
    seen: Sequence[D]
    lowest: Sequence[D]
    highest: Sequence[D]
    same_seats: bool = True

    @classmethod
    def complete(cls, lead: float, differences: Sequence[D]) -> "Evidence[D]":
        return cls(lead, differences, differences, differences)


class Decision(NamedTuple):
    verdict: Verdict = "undecided"
    claim: Claim | None = None
    withheld: Withheld | None = None


def decide(evidence: Evidence[D], rule: Tests[D], margin: float | None = None) -> Decision:
    """A claim is made only if it stands whatever the missing scores are. A lead within ±`margin` is equivalence."""
    decision = _tested(evidence, rule, margin)
    if decision.claim:
        return decision if evidence.same_seats else Decision(withheld="seats")
    if evidence.lowest != evidence.seen or evidence.highest != evidence.seen:
        hopeful = _tested(Evidence.complete(evidence.lead, evidence.seen), rule, margin)
        if hopeful.claim:
            return Decision(withheld="unscored" if evidence.same_seats else "seats")
    wins_more = not rule.strict and min(rule.p(evidence.lowest), rule.p(_negated(evidence.highest))) < rule.alpha
    return Decision(withheld="mean_disagrees" if evidence.same_seats else "seats") if wins_more else Decision()


def p_for_b(differences: Sequence[D], rule: Tests[D]) -> float:
    return rule.p(_negated(differences))


def two_sided_p(differences: Sequence[D], rule: Tests[D]) -> float:
    return min(rule.p(differences), p_for_b(differences, rule))


def mean_bounds(evidence: Evidence[D], rule: Tests[D]) -> tuple[float, float] | None:
    """The betting interval of A - B, wide enough for any missing scores. None without a range to trust."""
    if len(evidence.seen) < 2:
        return None
    low, negated_high = rule.lowest_mean(evidence.lowest), rule.lowest_mean(_negated(evidence.highest))
    return None if low is None or negated_high is None else (low, -negated_high)


def _tested(evidence: Evidence[D], rule: Tests[D], margin: float | None) -> Decision:
    if margin is not None and (bounds := mean_bounds(evidence, rule)) and -margin <= bounds[0] and bounds[1] <= margin:
        return Decision("equivalent", "mean")
    leads = evidence.lowest if evidence.lead > 0 else _negated(evidence.highest)
    if not evidence.lead or rule.p(leads) >= rule.alpha:
        return Decision()
    return Decision("a" if evidence.lead > 0 else "b", "mean" if rule.mean_p(leads) < rule.alpha else "wins")


def _negated(differences: Sequence[D]) -> list[D]:
    return [-each for each in differences]
