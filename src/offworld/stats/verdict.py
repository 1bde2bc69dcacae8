"""What an estimate of A - B allows one to claim."""

from typing import Literal

from offworld.stats.estimate import ALPHA, Estimate

Verdict = Literal["a", "b", "equivalent", "undecided"]


def decide(difference: Estimate, alpha: float = ALPHA, margin: float | None = None) -> Verdict:
    """`alpha` is the one that the estimate was made with. A lead that lies within ±`margin` counts as equivalent.

    Equivalence bounds the size of the difference, so it takes an interval: an exact test shows only a direction.
    """
    low, high = difference.low, difference.high
    if margin is not None and low is not None and high is not None and -margin <= low and high <= margin:
        return "equivalent"
    if difference.p is not None and difference.p < alpha:
        return "a" if difference.mean > 0 else "b"
    return "undecided"


def supports(difference: Estimate, verdict: Verdict, alpha: float = ALPHA, margin: float | None = None) -> bool:
    """Whether this estimate backs a verdict that another has given. `undecided` claims nothing that could be backed."""
    return verdict != "undecided" and decide(difference, alpha, margin if verdict == "equivalent" else None) == verdict


def is_no_worse(difference: Estimate, margin: float) -> bool:
    """Whether the interval rules out that A trails B by more than `margin`."""
    return difference.low is not None and difference.low >= -margin
