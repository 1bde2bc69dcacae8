"""A comparison in sentences that can be quoted on their own."""

from offworld.analysis.compare import Comparison, Finding
from offworld.analysis.wording import counted
from offworld.reports.numbers import dollars, interval, number, p_value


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
    return (
        f"{comparison.label_a} against {comparison.label_b} under {len(verdicts)} sets of conditions, "
        f"corrected for their number: {', '.join(tally)}."
    )


def verdict_sentence(comparison: Comparison, finding: Finding) -> str:
    a, b = _names(comparison, finding)
    where = f"{finding.conditions.world_id} ({finding.conditions.scenario})"
    if finding.worlds == 1:
        where = f"one world of {where}"
    if finding.method is None:
        scores = f"{number(finding.a.score)} against {number(finding.b.score)}"
        return f"Undecided: not enough data to compare {a} with {b}, who scored {scores} on {where}."
    # The leader comes first, so that the difference and its interval read as a lead.
    first, second, sign = (b, a, -1) if finding.difference < 0 else (a, b, 1)
    lead = f"{number(abs(finding.difference))} points {_evidence(finding, sign)}"
    margin = f"{comparison.margin:g} points" if comparison.margin else ""
    standing = f"{first} leads by {lead}" if finding.difference else f"the difference is {lead}"
    if not (finding.difference or finding.sd):
        standing = f"they scored the same on all {_sample(finding)}"
    if finding.verdict == "equivalent":
        return f"{a} and {b} are equivalent to within {margin} on {where}: {standing}."
    no_worse = f"; {a} is at least no worse than {b}, to within {margin}" if finding.no_worse else ""
    if finding.verdict == "undecided":
        return f"Undecided between {a} and {b} on {where}: {standing}{no_worse}."
    return f"{first} is better than {second} on {where} by {lead}."


def need_sentence(comparison: Comparison, finding: Finding) -> str:
    """How many worlds the claim needs, and their price."""
    if finding.method is None:
        return "A verdict needs at least two worlds, or two repeats of one world by each player."
    if not finding.sd and finding.worlds_needed is None:
        return "With no spread in the differences, the worlds needed cannot be estimated."
    if finding.worlds_needed is None:
        return "No practical number of worlds finds a gap this small. Give the gap that matters to you with --gap."
    needed = counted(finding.worlds_needed, "world")
    if finding.sd:
        gap = f"a gap of {comparison.gap:g}" if comparison.gap else f"the observed gap of {number(finding.gap)}"
        claim = f"Finding {gap} points with 80% power takes {'at least ' if finding.worlds == 1 else ''}{needed}"
    else:
        claim = f"A lead that never changes makes a verdict on {needed}"
    missing = finding.worlds_needed - finding.worlds
    progress = f"{missing:,} more than were paired" if missing > 0 else f"and {finding.worlds:,} were paired"
    return f"{claim}, {progress}.{_price(finding, missing)}"


def cautions(comparison: Comparison, finding: Finding) -> list[str]:
    """What a reader has to know before quoting the verdict."""
    notes = []
    if finding.worlds == 1 and finding.method:
        notes.append("This rests on repeats of one world, and speaks of that world alone.")
    if finding.method and not finding.sd:
        notes.append("The difference never varied, so there is no interval: how far it can vary is unknown.")
    if finding.seats[0] != finding.seats[1]:
        seats_a, seats_b = map(", ".join, finding.seats)
        notes.append(
            f"{comparison.label_a} sat in {seats_a} and {comparison.label_b} in {seats_b}, so any advantage of a seat "
            "counts as skill. `offworld run --rotate` plays every seat."
        )
    return notes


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
        return f"(the same on all {sample}, p {p_value(finding.p)} by the {finding.method} test)"
    low, high = sorted((sign * finding.low, sign * finding.high))
    return f"({100 * finding.confidence:.4g}% interval {interval(low, high)}, {sample})"


def _price(finding: Finding, missing: int) -> str:
    if finding.dollars_per_world is None:
        return " Their cost is unknown, since a player's price is." if missing > 0 else ""
    if not finding.dollars_per_world:
        return ""
    rest = f", {dollars(missing * finding.dollars_per_world)} of it for the new ones" if missing > 0 else ""
    return f" At {dollars(finding.dollars_per_world)} a world that is {dollars(finding.dollars_needed)}{rest}."
