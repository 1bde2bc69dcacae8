"""A verdict in one line that can be quoted on its own. Beyond what was proven, it states only what was counted."""

from collections import Counter

from offworld.analysis.compare.verdict import Comparison, Finding
from offworld.analysis.wording import counted, listed
from offworld.reports.numbers import interval, number


def headline(comparison: Comparison) -> str:
    if len(comparison.findings) == 1:
        return verdict_sentence(comparison, comparison.findings[0])
    a, b = comparison.label_a, comparison.label_b
    findings = sorted(comparison.findings, key=lambda finding: finding.verdict)
    claims = Counter(claim_phrase(each, a, b) if each.claim else "it is undecided" for each in findings)
    tally = listed([f"{claim} in {count}" for claim, count in claims.items()])
    return f"{a} against {b} under {len(findings)} sets of conditions, corrected for their number: {tally}."


def claim_phrase(finding: Finding, a: str, b: str) -> str:
    """For a finding that has a claim."""
    if finding.verdict == "equivalent":
        return f"{a} and {b} are equivalent on average"
    winner, loser = (a, b) if finding.verdict == "a" else (b, a)
    return f"{winner} {'is better on average' if finding.claim == 'mean' else 'wins more often'} than {loser}"


def verdict_sentence(comparison: Comparison, finding: Finding) -> str:
    a, b = comparison.label_a, comparison.label_b
    where = f"one seed of {finding.conditions.title}" if finding.worlds == 1 else finding.conditions.title
    if comparison.gain_over:
        where += f" in gain over the arm {comparison.gain_over}"
    if finding.method is None:
        scores = f"{number(finding.means[0])} against {number(finding.means[1])}"
        return f"Undecided: not enough data to compare {a} with {b}, who scored {scores} on {where}."
    a_leads = finding.difference >= 0
    lead, record = f"{number(abs(finding.difference))} points", _record(finding, a_leads)
    margin = f"to within {comparison.margin:g} points" if comparison.margin else ""
    if finding.claim is None:
        sentence = f"Undecided between {a} and {b} on {where}: {_standing(finding, a, b)}."
    else:
        sentence = f"{claim_phrase(finding, a, b)} on {where}"
        if finding.verdict == "equivalent":
            return f"{sentence}, {margin} ({betting_interval(finding)}, {_sample(finding)})."
        if finding.claim == "mean":
            return f"{sentence}, by {lead} ({betting_interval(finding, a_leads)}): {record}." + (
                f" {a} is no worse, {margin}." if finding.no_worse and not a_leads else ""
            )
        sentence += f": {record}. It leads by {lead}, but a higher mean is not proven."
    return f"{sentence} On average {a} is no worse than {b}, {margin}." if finding.no_worse else sentence


def betting_interval(finding: Finding, of_a: bool = True) -> str:
    """Of A - B, or else of B - A. The finding must have one."""
    assert finding.robust_low is not None and finding.robust_high is not None
    ends = (finding.robust_low, finding.robust_high) if of_a else (-finding.robust_high, -finding.robust_low)
    return f"{100 * finding.confidence:.4g}% betting interval {interval(*ends)}"


def _standing(finding: Finding, a: str, b: str) -> str:
    """Where an undecided comparison stands, and why, if a test was passed."""
    if not (finding.wins or finding.losses or finding.difference):
        return f"they scored the same on all {_sample(finding)}"
    lead = f"{number(abs(finding.difference))} points"
    if finding.withheld == "mean_disagrees":
        of_a = finding.wins > finding.losses
        mean = f"{lead} lower" if finding.difference else "no higher"
        return (
            f"{a if of_a else b} wins more often ({_record(finding, of_a)}), but {_cause(finding)} its mean is {mean}"
        )
    leader, record = a if finding.difference >= 0 else b, _record(finding, finding.difference >= 0)
    standing = f"{leader} leads by {lead}, with {record}"
    if not finding.difference:
        standing = f"their means are level, and {leader} has {record}"
    if finding.withheld == "unscored":
        return f"{standing}, but {counted(finding.unscored, 'episode')} without a score could overturn that"
    if finding.withheld == "seats":
        return f"{standing}, but they sat in different seats"
    return standing


def _cause(finding: Finding) -> str:
    losses = min(finding.wins, finding.losses)
    # With no loss among the pairs, the cause is in episodes that have no pair.
    return f"it lost so heavily on {counted(losses, _unit(finding))} that" if losses else "over all episodes"


def _record(finding: Finding, of_a: bool) -> str:
    wins, losses = (finding.wins, finding.losses) if of_a else (finding.losses, finding.wins)
    won, lost = counted(wins, "win"), f"{losses:,} {'loss' if losses == 1 else 'losses'}"
    record = f"{won}, {lost} and {counted(finding.ties, 'tie')}" if finding.ties else f"{won} and {lost}"
    return f"{record} in {_sample(finding)}"


def _sample(finding: Finding) -> str:
    return counted(min(finding.observations), _unit(finding))


def _unit(finding: Finding) -> str:
    return "seed" if finding.worlds > 1 else "repeat"


UNEQUAL_SEATS = (
    "A seat can be an advantage, so players who sat in different seats get no verdict. "
    "`offworld run --rotate` plays every seat."
)


def provisional(sentence: str, unstarted: int) -> str:
    """The sentence is true as it stands, but the rest of the run may settle more."""
    return f"{sentence} Provisional: {counted(unstarted, 'planned episode')} not started." if unstarted else sentence
