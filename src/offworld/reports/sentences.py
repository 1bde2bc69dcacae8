"""A comparison in sentences that can be quoted on their own."""

from offworld.analysis.compare import Comparison, Finding
from offworld.analysis.wording import counted, listed
from offworld.reports.doubts import claim_of_findings
from offworld.reports.numbers import dollars, interval, number, p_value

SEAT_AS_SKILL = "any advantage of a seat counts as skill. `offworld run --rotate` plays every seat."


def headline(comparison: Comparison) -> str:
    if len(comparison.findings) == 1:
        return verdict_sentence(comparison, comparison.findings[0])
    verdicts = [finding.verdict for finding in comparison.findings]
    phrases = {
        "a": f"{comparison.label_a} is better in",
        "b": f"{comparison.label_b} is better in",
        "equivalent": "they are equivalent in",
        "undecided": "it is undecided in",
    }
    tally = [f"{phrase} {verdicts.count(verdict)}" for verdict, phrase in phrases.items() if verdict in verdicts]
    claim = (
        f"{comparison.label_a} against {comparison.label_b} under {len(verdicts)} sets of conditions, "
        f"corrected for their number: {listed(tally)}"
    )
    return claim_of_findings(claim, comparison.findings, comparison.margin)


def verdict_sentence(comparison: Comparison, finding: Finding) -> str:
    return claim_of_findings(_claim(comparison, finding), [finding], comparison.margin)


def _claim(comparison: Comparison, finding: Finding) -> str:
    a, b = _names(comparison, finding)
    where = finding.conditions.title
    if finding.worlds == 1:
        where = f"one world of {where}"
    if comparison.gain_over:
        where += f" in gain over the arm {comparison.gain_over}"
    if finding.method is None:
        scores = f"{number(finding.means[0])} against {number(finding.means[1])}"
        return f"Undecided: not enough data to compare {a} with {b}, who scored {scores} on {where}"
    # The leader comes first, so that the difference and its interval read as a lead.
    first, second, sign = (b, a, -1) if finding.difference < 0 else (a, b, 1)
    lead = f"{number(abs(finding.difference))} points {_evidence(finding, sign)}"
    margin = f"{comparison.margin:g} points" if comparison.margin else ""
    standing = f"{first} leads by {lead}" if finding.difference else f"the difference is {lead}"
    if not (finding.difference or finding.sd):
        standing = f"they scored the same on all {_sample(finding)}"
    if finding.verdict == "equivalent":
        return f"{a} and {b} are equivalent to within {margin} on {where}: {standing}"
    no_worse = f"; {a} is at least no worse than {b}, to within {margin}" if finding.no_worse else ""
    if finding.verdict == "undecided":
        return f"Undecided between {a} and {b} on {where}: {standing}{no_worse}"
    return f"{first} is better than {second} on {where} by {lead}"


def need_sentence(comparison: Comparison, finding: Finding) -> str:
    """How many worlds the claim needs under the interval in force, and their price."""
    if finding.method is None:
        return "A verdict needs at least two worlds, or two repeats of one world by each player."
    if finding.method == "betting":
        return _strict_need(finding)
    worlds = finding.worlds_needed if finding.stopping == "fixed" else finding.worlds_needed_anytime
    if not finding.sd and worlds is None:
        return "With no spread in the differences, the worlds needed cannot be estimated."
    if worlds is None:
        return "No practical number of worlds finds a gap this small. Give the gap that matters to you with --gap."
    needed = counted(worlds, "world")
    if finding.sd:
        gap = f"a gap of {comparison.gap:g}" if comparison.gap else f"the observed gap of {number(finding.gap)}"
        claim = f"Finding {gap} points with 80% power takes {'at least ' if finding.worlds == 1 else ''}{needed}"
    else:
        claim = f"A lead that never changes makes a verdict on {needed}"
    return f"{claim}, {_progress(finding, worlds)}{_other_way(finding, worlds)}"


def robust_sentence(finding: Finding) -> str | None:
    """Whether the verdict stands if nothing is assumed of the scores but their range."""
    stated = finding.score_range and f"{finding.score_range[0]:g} to {finding.score_range[1]:g}"
    if finding.out_of_range:
        return f"Not robust: a score lies outside the stated range, {stated}, so nothing can rest on that range."
    if finding.method == "betting":
        return f"The interval is a betting one, which assumes only that scores lie from {stated}."
    if finding.verdict == "undecided":
        return None
    if finding.robust_low is None or finding.robust_high is None:
        return "Whether this is robust to rare collapses is unknown, since the scores state no range. See --range."
    bet = f"assuming only that scores lie from {stated}, A - B is {interval(finding.robust_low, finding.robust_high)}"
    if finding.robust:
        return f"Robust: {bet}."
    worlds = finding.worlds_needed_robust if finding.verdict != "equivalent" else None
    cure = f" A lead like this one becomes robust at about {counted(worlds, 'world')}." if worlds else ""
    return f"Not robust to a rare collapse that has yet to be seen: {bet}.{cure}"


def cautions(comparison: Comparison, finding: Finding) -> list[str]:
    """What a reader has to know before quoting the verdict."""
    notes = list(filter(None, [robust_sentence(finding), _worst_case(finding)]))
    if finding.stopping != "fixed":
        cause = "the plan changed after results were in" if finding.stopping == "extended" else "this is a duel"
        notes.append(f"The interval stays valid whenever play stops, since {cause}.")
    if finding.worlds == 1 and finding.method:
        notes.append("This rests on repeats of one world, and speaks of that world alone.")
    if finding.method not in (None, "betting") and not finding.sd:
        notes.append("The difference never varied, so there is no interval: how far it can vary is unknown.")
    if comparison.gain_over:
        gains = f"{comparison.label_a} gains {number(finding.means[0])} points"
        notes.append(f"Over {comparison.gain_over}, {gains} and {comparison.label_b} {number(finding.means[1])}.")
    if finding.seats[0] != finding.seats[1]:
        seats_a, seats_b = map(", ".join, finding.seats)
        notes.append(f"{comparison.label_a} sat in {seats_a} and {comparison.label_b} in {seats_b}, so {SEAT_AS_SKILL}")
    return notes


def _worst_case(finding: Finding) -> str | None:
    if not finding.unscored or finding.verdict == "undecided":
        return None
    missing = f"the {counted(finding.unscored, 'episode')} without a score"
    if finding.survives_worst_case is None:
        return f"With no range of scores to go by, {missing} could overturn the verdict."
    if finding.survives_worst_case:
        return f"The verdict stands even with worst-case scores for {missing}."
    return f"Worst-case scores for {missing} would overturn the verdict. Finish the run before you quote it."


def _strict_need(finding: Finding) -> str:
    worlds = finding.worlds_needed_robust
    if worlds is None:
        return "No practical number of worlds makes this lead robust."
    return f"A lead like this one is robust at about {counted(worlds, 'world')}, {_progress(finding, worlds)}"


def _progress(finding: Finding, worlds: int) -> str:
    missing = worlds - finding.worlds
    progress = f"{missing:,} more than were paired" if missing > 0 else f"and {finding.worlds:,} were paired"
    return f"{progress}.{_price(finding, worlds, missing)}"


def _other_way(finding: Finding, worlds: int) -> str:
    """A run of fixed size and one that may stop at any time need different numbers."""
    fresh, anytime = finding.worlds_needed, finding.worlds_needed_anytime
    if worlds <= finding.worlds or not fresh or not anytime or fresh == anytime:
        return ""
    if finding.stopping == "fixed":
        return f" That is for a new run. Adding seeds to this one widens its interval, so it takes {anytime:,} in all."
    return f" A new run of fixed size takes {fresh:,}."


def _names(comparison: Comparison, finding: Finding) -> tuple[str, str]:
    """Players who never left their different seats cannot be told from those seats, and a quote has to say so."""
    match finding.seats:
        case [seat_a], [seat_b] if seat_a != seat_b:
            return f"{comparison.label_a} in seat {seat_a}", f"{comparison.label_b} in seat {seat_b}"
    return comparison.label_a, comparison.label_b


def _sample(finding: Finding) -> str:
    count_a, count_b = finding.observations
    if count_a != count_b:
        return f"{count_a} and {count_b} repeats"
    return counted(count_a, "world" if finding.worlds > 1 else "repeat")


def _evidence(finding: Finding, sign: int) -> str:
    sample = _sample(finding)
    if finding.low is None or finding.high is None:
        if finding.sd or finding.p is None:
            return f"(no interval from these {sample})"
        return f"(the same on all {sample}, p {p_value(finding.p)} by the {finding.method} test)"
    low, high = sorted((sign * finding.low, sign * finding.high))
    kind = {"anytime": "anytime-valid ", "betting": "betting "}.get(finding.method or "", "")
    return f"({100 * finding.confidence:.4g}% {kind}interval {interval(low, high)}, {sample})"


def _price(finding: Finding, worlds: int, missing: int) -> str:
    if finding.dollars_per_world is None:
        return " Their cost is unknown, since a player's price is." if missing > 0 else ""
    if not finding.dollars_per_world:
        return ""
    rest = f", {dollars(missing * finding.dollars_per_world)} of it for the new ones" if missing > 0 else ""
    return (
        f" At {dollars(finding.dollars_per_world)} a world that is {dollars(worlds * finding.dollars_per_world)}{rest}."
    )
