"""A verdict in one line that can be quoted on its own. Beyond what was proven, it states only what was counted."""

from collections.abc import Iterator

from offworld.analysis.compare.finding import Finding
from offworld.analysis.compare.overall import Part
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.wording import counted
from offworld.reports.numbers import interval, number

Judged = Finding | Part

_MOST_NAMES = 4

_MANY_FAILURES = 0.25


def headline(comparison: Comparison) -> str:
    if not (overall := comparison.overall):
        return verdict_sentence(comparison, comparison.findings[0])
    sentence = part_sentence(comparison, overall)
    # A verdict on the whole must not hide that a world goes the other way, nor the lack of one that some are settled.
    for verdict, label in (("a", comparison.label_a), ("b", comparison.label_b)):
        worlds = [world for world, part in comparison.by_world.items() if part.verdict == verdict != overall.verdict]
        if worlds:
            sentence += f" {label} is proven ahead {_over(worlds, 'in')}."
    return " ".join([sentence, *_failure_warnings(comparison)])


def _failure_warnings(comparison: Comparison) -> Iterator[str]:
    """With several worlds no table of failures stands beside the verdict, and a broken format would read as a tie."""
    for side, label in (("a", comparison.label_a), ("b", comparison.label_b)):
        rate, world = max(
            (getattr(each, side).failure_rate or 0, each.conditions.title) for each in comparison.findings
        )
        if rate >= _MANY_FAILURES:
            yield f"In {world}, {rate:.0%} of {label}'s actions were refused, malformed or passed."


def claim_phrase(judged: Judged, a: str, b: str) -> str:
    """For one that has a claim."""
    if judged.verdict == "equivalent":
        return f"{a} and {b} are equivalent on average"
    winner, loser = (a, b) if judged.verdict == "a" else (b, a)
    return f"{winner} {'is better on average' if judged.claim == 'mean' else 'wins more often'} than {loser}"


def verdict_sentence(comparison: Comparison, finding: Finding) -> str:
    where = f"on {'one seed of ' if finding.worlds == 1 else ''}{finding.conditions.title}{_gain(comparison)}"
    if finding.method is None:
        a, b = comparison.label_a, comparison.label_b
        scores = f"{number(finding.means[0])} against {number(finding.means[1])}"
        return f"Undecided: not enough data to compare {a} with {b}, who scored {scores} {where}."
    return _sentence(comparison, finding, where)


def part_sentence(comparison: Comparison, part: Part) -> str:
    where = _over(part.worlds, "over" if len(part.worlds) > 1 else "on")
    if len(part.worlds) == 1 and part.conditions > 1 and not comparison.is_bench:
        where += f" over {part.conditions} sets of conditions"
    return _sentence(comparison, part, where + _gain(comparison))


def betting_interval(judged: Judged, of_a: bool = True) -> str:
    """Of A - B, or else of B - A. There must be one."""
    assert judged.robust_low is not None and judged.robust_high is not None
    ends = (judged.robust_low, judged.robust_high) if of_a else (-judged.robust_high, -judged.robust_low)
    return f"{100 * judged.confidence:.4g}% betting interval {interval(*ends)}"


def _over(worlds: list[str], preposition: str) -> str:
    *first, last = worlds
    if len(worlds) > _MOST_NAMES:
        return f"{preposition} {len(worlds)} worlds"
    return f"{preposition} {', '.join(first)} and {last}" if first else f"{preposition} {last}"


def _gain(comparison: Comparison) -> str:
    return f" in gain over the arm {comparison.gain_over}" if comparison.gain_over else ""


def _sentence(comparison: Comparison, judged: Judged, where: str) -> str:
    a, b = comparison.label_a, comparison.label_b
    a_leads = judged.verdict == "a"
    record = _record(judged, a_leads)
    margin = f"to within {comparison.margin:g} {_scale(judged)}" if comparison.margin else ""
    if judged.claim is None:
        sentence = f"Undecided between {a} and {b} {where}: {_standing(judged, a, b)}."
    else:
        sentence = f"{claim_phrase(judged, a, b)} {where}"
        if judged.verdict == "equivalent":
            return f"{sentence}, {margin} ({betting_interval(judged)}, {_sample(judged)})."
        if judged.claim == "mean":
            return f"{sentence}, by {_lead(judged)} ({betting_interval(judged, a_leads)}): {record}." + (
                f" {a} is no worse, {margin}." if judged.no_worse and not a_leads else ""
            )
        sentence += f": {record}."
        if judged.difference is not None:
            sentence += f" It leads by {_lead(judged)}, but a higher mean is not proven."
    return f"{sentence} On average {a} is no worse than {b}, {margin}." if judged.no_worse else sentence


def _standing(judged: Judged, a: str, b: str) -> str:
    """Where an undecided comparison stands, and why, if a test was passed."""
    if not (judged.wins or judged.losses or judged.difference):
        return f"they scored the same on all {_sample(judged)}" if judged.ties else "no pair has both scores"
    if judged.withheld == "mean_disagrees":
        of_a = judged.p_worse >= 1 - judged.confidence
        mean = f"{_lead(judged)} lower" if judged.difference else "no higher"
        return f"{a if of_a else b} wins more often ({_record(judged, of_a)}), but {_cause(judged)} its mean is {mean}"
    of_a = judged.wins >= judged.losses if judged.difference is None else judged.difference >= 0
    leader, record = a if of_a else b, _record(judged, of_a)
    if judged.difference:
        standing = f"{leader} leads by {_lead(judged)}, with {record}"
    else:
        standing = f"{'' if judged.difference is None else 'their means are level, and '}{leader} has {record}"
    if judged.withheld == "unscored":
        return f"{standing}, but {counted(judged.unscored, 'episode')} without a score could overturn that"
    if judged.withheld == "seats":
        return f"{standing}, but they sat in different seats"
    return standing


def _cause(judged: Judged) -> str:
    losses = min(judged.wins, judged.losses)
    # With no loss among the pairs, the cause is in episodes that have no pair.
    return f"it lost so heavily on {counted(losses, _unit(judged))} that" if losses else "over all episodes"


def _lead(judged: Judged) -> str:
    return f"{number(abs(judged.difference or 0))} {_scale(judged)}"


def _scale(judged: Judged) -> str:
    return "skill points" if isinstance(judged, Part) and judged.unit == "skill" else "points"


def _record(judged: Judged, of_a: bool) -> str:
    wins, losses = (judged.wins, judged.losses) if of_a else (judged.losses, judged.wins)
    won, lost = counted(wins, "win"), f"{losses:,} {'loss' if losses == 1 else 'losses'}"
    record = f"{won}, {lost} and {counted(judged.ties, 'tie')}" if judged.ties else f"{won} and {lost}"
    return f"{record} in {_sample(judged)}"


def _sample(judged: Judged) -> str:
    return counted(judged.pairs if isinstance(judged, Part) else min(judged.observations), _unit(judged))


def _unit(judged: Judged) -> str:
    return "pair" if isinstance(judged, Part) else "seed" if judged.worlds > 1 else "repeat"


UNEQUAL_SEATS = (
    "A seat can be an advantage, so players who sat in different seats get no verdict. "
    "`offworld run --rotate` plays every seat."
)


def provisional(sentence: str, unstarted: int) -> str:
    """The sentence is true as it stands, but the rest of the run may settle more."""
    return f"{sentence} Provisional: {counted(unstarted, 'planned episode')} not started." if unstarted else sentence
