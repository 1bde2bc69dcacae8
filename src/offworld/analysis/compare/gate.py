"""Pass or fail for a comparison in CI, where A is the new player. What could not be judged never passes."""

from typing import TYPE_CHECKING, Literal, TypeVar, cast, get_args

import msgspec
from msgspec.structs import replace

from offworld.analysis.compare.pairing import IRRELEVANT
from offworld.analysis.wording import counted, listed
from offworld.core.errors import UsageError, unknown

if TYPE_CHECKING:
    from offworld.analysis.compare.verdict import Comparison

FailIf = Literal["worse", "not-better"]
Reason = Literal["worse", "not_better", "incomplete", "too_few", "seats"]
C = TypeVar("C", bound="Comparison")

# The share of A's episodes that may be missing from the verdict, so that one timeout does not fail a build.
MOST_MISSING = 0.1


class Gate(msgspec.Struct, frozen=True):
    """`reason` is why it failed."""

    fail_if: FailIf
    passed: bool
    reason: Reason | None
    sentence: str


def check_fail_if(fail_if: str | None) -> FailIf | None:
    if fail_if is not None and fail_if not in get_args(FailIf):
        raise unknown("--fail-if condition", fail_if, get_args(FailIf))
    return cast(FailIf | None, fail_if)


def gated(comparison: C, fail_if: str | None) -> C:
    """With its `gate`. A lead of either side counts only if the one observed is larger than the margin."""
    if (condition := check_fail_if(fail_if)) is None:
        return comparison
    if comparison.margin and comparison.difference is None:
        raise UsageError(
            "A margin over several worlds is in skill, and some of these scores have no skill. "
            "`offworld report --skill` plays the references."
        )
    reason, why = _unjudged(comparison) or (_worse if condition == "worse" else _not_better)(comparison)
    sentence = f"The gate {'fails' if reason else 'passes'}: {why}."
    return replace(comparison, gate=Gate(condition, reason is None, reason, sentence))


def _unjudged(comparison: "Comparison") -> tuple[Reason, str] | None:
    if any(finding.unequal_seats for finding in comparison.findings):
        return "seats", "the two sat in different seats, so nothing can be shown"
    left_out = [each for each in comparison.left_out if each.reason not in IRRELEVANT]
    if comparison.unpaired_worlds:
        return (
            "incomplete",
            f"{comparison.label_b} played {listed(comparison.unpaired_worlds)}, where nothing is paired",
        )
    if all(finding.stopping not in ("fixed", "extended") for finding in comparison.findings):
        # A duel or a bench leaves its last seeds open when it stops, but plays nothing past a fault.
        faults = sum(each.episodes for each in left_out if each.reason == "fault")
        return ("incomplete", f"play stopped at {counted(faults, 'fault')}") if faults else None
    missing = comparison.unstarted + sum(each.episodes for each in left_out if each.side == "a")
    paired = sum(finding.a.finished for finding in comparison.findings)
    if missing > MOST_MISSING * (missing + paired):
        return "incomplete", (
            f"{missing:,} of {counted(missing + paired, 'episode')} faulted, were not finished or have no pair, "
            f"and it allows {MOST_MISSING:.0%}"
        )
    pairs = comparison.wins + comparison.losses + comparison.ties
    if (overall := comparison.overall) and overall.pairs * paired < (1 - MOST_MISSING) * pairs * (missing + paired):
        return "incomplete", (
            f"only {overall.pairs:,} of {counted(pairs, 'pair')} count, since a run that was stopped or extended is "
            "judged on equally many seeds of each world"
        )
    return None


def _worse(comparison: "Comparison") -> tuple[Reason | None, str]:
    """Losing more often is a regression even where one large win keeps the mean up, and withholds the verdict."""
    top, a, b = comparison.top, comparison.label_a, comparison.label_b
    alpha = 1 - top.confidence
    if top.p_least >= alpha:
        return (
            "too_few",
            f"so few pairs could not show that {a} is worse, even if it had lost them all. Play more seeds",
        )
    if top.p_worse >= alpha > top.p_worse_unscored:
        return "incomplete", f"{a} would be shown to be worse than {b}, had it lost the pairs that lack a score"
    if top.p_worse >= alpha:
        return None, f"{a} is not shown to be worse than {b}"
    if not _beyond_margin(comparison, -1):
        return None, f"{a} is worse than {b}, but by no more than the margin"
    return "worse", f"{a} is worse than {b}{', by more than the margin' if comparison.margin else ''}"


def _not_better(comparison: "Comparison") -> tuple[Reason | None, str]:
    a, b = comparison.label_a, comparison.label_b
    if comparison.verdict != "a":
        return "not_better", f"{a} is not shown to be better than {b}"
    if not _beyond_margin(comparison, 1):
        return "not_better", f"{a} is better than {b}, but by no more than the margin"
    return None, f"{a} is better than {b}{', by more than the margin' if comparison.margin else ''}"


def _beyond_margin(comparison: "Comparison", sign: int) -> bool:
    return not comparison.margin or sign * (comparison.difference or 0) > comparison.margin
