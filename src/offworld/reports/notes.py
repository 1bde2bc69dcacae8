"""What follows a verdict: what it rests on, and how many seeds would settle more."""

from offworld.analysis.compare.finding import Finding
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.wording import counted
from offworld.reports.numbers import dollars, interval, number
from offworld.reports.sentences import UNEQUAL_SEATS, betting_interval

_CAUSES = {"extended": "the run was extended or is not finished", "bench": "this is a bench"}
# An interval that is this many times as wide as the scores are large tells a reader nothing.
_USELESS_WIDTH = 10


def notes_on(comparison: Comparison, finding: Finding) -> list[str]:
    if finding.method is None:
        return ["A verdict takes at least six seeds, or six repeats of one seed by each player."]
    a, b = comparison.label_a, comparison.label_b
    notes = [_mean(comparison, finding)]
    if finding.survives_worst_case:
        missing = counted(finding.unscored, "episode")
        notes.append(f"The verdict stands even with worst-case scores for the {missing} without a score.")
    if finding.stopping != "fixed":
        cause = _CAUSES.get(finding.stopping, "this is a duel")
        notes.append(f"The test holds whenever play stops, since {cause}.")
    if finding.worlds == 1:
        notes.append("This rests on repeats of one seed, and speaks of that seed alone.")
    if comparison.gain_over:
        gain_a, gain_b = map(number, finding.means)
        notes.append(f"Over {comparison.gain_over}, {a} gains {gain_a} points and {b} {gain_b}.")
    if finding.unequal_seats:
        seats_a, seats_b = map(", ".join, finding.seats)
        sat = (
            f"{a} sat in {seats_a} and {b} in {seats_b}" if seats_a != seats_b else "They had the seats unequally often"
        )
        return [*notes, f"{sat}. {UNEQUAL_SEATS}"]
    return [*notes, *_advice(comparison, finding)]


def _mean(comparison: Comparison, finding: Finding) -> str:
    seen = f"The mean of {comparison.label_a} minus {comparison.label_b} is {number(finding.difference)} points"
    if finding.method != "betting" and finding.low is not None and finding.high is not None:
        seen += f" (t interval {interval(finding.low, finding.high)}, a description only)"
    if finding.score_range is None:
        return f"{seen}. Any claim about the mean needs the range of the scores: give --range."
    stated = " to ".join(f"{end:,.10g}" for end in finding.score_range)
    if finding.out_of_range:
        return f"{seen}. A score lies outside the stated range, {stated}, so nothing is claimed about the mean."
    if not (finding.claim == "mean" or finding.no_worse) and _is_useless(finding):
        return (
            f"{seen}. The rules allow scores far beyond those seen, from {stated}, and these seeds cannot rule out a "
            "rare one. So nothing is claimed about the mean."
        )
    return f"{seen}. Allowing for any unseen score from {stated} gives the {betting_interval(finding)}."


def _is_useless(finding: Finding) -> bool:
    largest = max(*map(abs, finding.means), finding.sd or 0)
    return (finding.robust_high or 0) - (finding.robust_low or 0) > _USELESS_WIDTH * largest > 0


def _advice(comparison: Comparison, finding: Finding) -> list[str]:
    """The next step: to the first claim, or from `wins` to `mean`."""
    if finding.withheld == "unscored":
        return ["Finish the episodes that have no score. For a run, the same command resumes."]
    gap = f"a gap of {comparison.gap:g}" if comparison.gap else f"the observed gap of {number(finding.gap)}"
    if finding.claim and not comparison.gap:
        seeds = finding.worlds_needed_robust if finding.claim == "wins" else None
        return [_takes(f"Proving {gap} points in the mean", finding, seeds)] if seeds else []
    if finding.method != "betting" and not comparison.gap and (finding.wins - finding.losses) * finding.difference < 0:
        strict = f", in about {counted(seeds, 'seed')} at this gap" if (seeds := finding.worlds_needed_robust) else ""
        return [
            "The wins and the mean point different ways. While they do, more seeds bring no verdict. "
            f"--strict tests the mean alone{strict}."
        ]
    seeds = finding.worlds_needed if finding.stopping == "fixed" else finding.worlds_needed_anytime
    if seeds is None and not finding.sd:
        return ["With no spread in the differences, the seeds needed cannot be estimated."]
    if seeds is None:
        hint = "" if comparison.gap else " Give the gap that matters to you with --gap."
        return [] if finding.out_of_range else [f"No practical number of seeds finds a gap this small.{hint}"]
    return [_takes(f"Finding {gap} points with 80% power", finding, seeds) + _other_way(finding, seeds)]


def _takes(goal: str, finding: Finding, seeds: int) -> str:
    missing = seeds - finding.worlds
    progress = f"{missing:,} more than were paired" if missing > 0 else f"and {finding.worlds:,} were paired"
    if finding.worlds == 1:
        return f"{goal} takes at least {seeds:,} seeds.{_price(finding, missing)}"
    return f"{goal} takes about {seeds:,} seeds, {progress}.{_price(finding, missing)}"


def _other_way(finding: Finding, seeds: int) -> str:
    """A run of fixed size and one that may stop at any time need different numbers."""
    fresh, anytime = finding.worlds_needed, finding.worlds_needed_anytime
    if seeds <= finding.worlds or not fresh or not anytime or fresh == anytime:
        return ""
    if finding.stopping == "fixed":
        return f" That is for a new run. Extending this one needs a stricter test, and takes {anytime:,} in all."
    return f" A finished run of fixed size takes {fresh:,}."


def _price(finding: Finding, missing: int) -> str:
    price = finding.dollars_per_world
    if price is None:
        return " Their cost is unknown, since a player's price is." if missing > 0 else ""
    if not price:
        return ""
    rest = f", {dollars(missing * price)} of it for the new ones" if missing > 0 else ""
    return f" At {dollars(price)} a seed that is {dollars((finding.worlds + missing) * price)}{rest}."
