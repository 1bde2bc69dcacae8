"""What paired differences A - B allow one to claim, whatever their shape.

`wins` is tested first, and `mean` only after it and in the same direction. So the two share one alpha.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from offworld.stats.betting import betting_p, lowest_mean
from offworld.stats.estimate import ALPHA, Estimate, differences_of, estimate_paired, estimate_welch
from offworld.stats.sequential import estimate_anytime
from offworld.stats.signs import record_of, sign_p

Verdict = Literal["a", "b", "equivalent", "undecided"]
Claim = Literal["wins", "mean"]
Method = Literal["sign", "anytime", "betting"]
# Why scores that pass a test give no verdict.
Withheld = Literal["mean_disagrees", "unscored", "seats"]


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

    def describe(self, a: Sequence[float], b: Sequence[float], paired: bool = True) -> Estimate:
        """mean(a) - mean(b) with a t interval, on which no claim rests. An `anytime` rule takes paired samples only."""
        if self.anytime:
            return estimate_anytime(differences_of(a, b), self.alpha)
        return (estimate_paired if paired else estimate_welch)(a, b, self.alpha)


class Evidence(NamedTuple):
    """`lead` is the observed mean of A - B, and `seen` the differences between scores that are known.

    `lowest` and `highest` are the differences if every missing score were at its worst, or at its best, for A.
    """

    lead: float
    seen: Sequence[float]
    lowest: Sequence[float]
    highest: Sequence[float]
    same_seats: bool = True

    @classmethod
    def complete(cls, lead: float, differences: Sequence[float]) -> "Evidence":
        return cls(lead, differences, differences, differences)


class Decision(NamedTuple):
    verdict: Verdict = "undecided"
    claim: Claim | None = None
    withheld: Withheld | None = None


def decide(evidence: Evidence, rule: Rule, margin: float | None = None) -> Decision:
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


def two_sided_p(differences: Sequence[float], rule: Rule) -> float:
    return min(rule.p(differences), rule.p(_negated(differences)))


def mean_bounds(evidence: Evidence, rule: Rule) -> tuple[float, float] | None:
    """The betting interval of A - B, wide enough for any missing scores. None without a range to trust."""
    if rule.reach is None or len(evidence.seen) < 2:
        return None
    low, negated_high = (
        lowest_mean(each, rule.reach, rule.alpha) for each in (evidence.lowest, _negated(evidence.highest))
    )
    return low, -negated_high


def _tested(evidence: Evidence, rule: Rule, margin: float | None) -> Decision:
    if margin is not None and (bounds := mean_bounds(evidence, rule)) and -margin <= bounds[0] and bounds[1] <= margin:
        return Decision("equivalent", "mean")
    leads = evidence.lowest if evidence.lead > 0 else _negated(evidence.highest)
    if not evidence.lead or rule.p(leads) >= rule.alpha:
        return Decision()
    return Decision("a" if evidence.lead > 0 else "b", "mean" if rule.mean_p(leads) < rule.alpha else "wins")


def _negated(differences: Sequence[float]) -> list[float]:
    return [-each for each in differences]
