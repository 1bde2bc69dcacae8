"""A verdict over several worlds, part by part, as the terminal and the page show it."""

from offworld.analysis.compare.overall import Part
from offworld.analysis.compare.pairs import SKILL_REACH
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.wording import counted
from offworld.reports.numbers import ABSENT, interval, number
from offworld.reports.sentences import UNEQUAL_SEATS, betting_interval

OVERALL = "overall"


def named_parts(comparison: Comparison) -> list[tuple[str, Part]]:
    """The whole, the abilities and the worlds. An ability is left out if it covers every world, as the whole does."""
    if not (overall := comparison.overall):
        return []
    if len(overall.worlds) == 1:
        return [(overall.worlds[0], overall)]
    abilities = [("planning", comparison.planning), ("discovery", comparison.discovery)]
    narrower = [(name, part) for name, part in abilities if part and part.worlds != overall.worlds]
    return [(OVERALL, overall), *narrower, *comparison.by_world.items()]


def parts_table(comparison: Comparison) -> tuple[list[str], list[list[str]]]:
    """Its headings and its rows."""
    parts = named_parts(comparison)
    rows = [
        [
            name,
            f"{part.wins:,}-{part.losses:,}-{part.ties:,}",
            number(part.a),
            number(part.b),
            number(part.difference, signed=True),
            _verdict(part),
            _levels(part),
        ]
        for name, part in parts
    ]
    headings = [
        "skill" if comparison.unit == "skill" else "score",
        "won-lost-tied",
        "A",
        "B",
        "A - B",
        "verdict",
        "levels",
    ]
    if any(part.levels for _, part in parts):
        return headings, rows
    return headings[:-1], [row[:-1] for row in rows]


def _verdict(part: Part) -> str:
    if part.verdict not in ("a", "b"):
        return part.verdict
    return f"{part.verdict.upper()} {'is better' if part.claim == 'mean' else 'wins more'}"


def notes_on_parts(comparison: Comparison, overall: Part) -> list[str]:
    notes = [f"A is {comparison.label_a} and B is {comparison.label_b}."]
    if len(overall.worlds) > 1:
        notes[0] += " Each world has the same weight. The verdicts beneath the first are corrected for their number."
    notes.append(_mean(comparison, overall))
    if (paired := comparison.wins + comparison.losses + comparison.ties) > overall.pairs:
        notes.append(
            f"The first verdict rests on {overall.pairs:,} of the {paired:,} pairs. Where play was extended or is not "
            "finished, it takes equally many under each set of conditions."
        )
    if overall.claim and overall.unscored:
        missing = counted(overall.unscored, "episode")
        notes.append(f"The verdict stands even with worst-case scores for the {missing} without a score.")
    if comparison.is_bench:
        notes.append("The verdict is about the levels that were played, and holds whenever play stops.")
    return [*notes, UNEQUAL_SEATS] if overall.withheld == "seats" else notes


def _mean(comparison: Comparison, overall: Part) -> str:
    if overall.unit is None:
        margin = ", and the margin holds for each set of conditions alone" if comparison.margin else ""
        return (
            f"Some scores have no skill, so the worlds share no scale and there is no mean over them{margin}. "
            "For a run, `offworld report --skill` plays the references."
        )
    seen = (
        f"The mean of A minus B is {number(overall.difference)} {'in skill' if overall.unit == 'skill' else 'points'}"
    )
    if overall.low is not None and overall.high is not None and overall.low != overall.robust_low:
        seen += f" (t interval {interval(overall.low, overall.high)}, a description only)"
    if overall.unit == "points" or overall.robust_low is None:
        return f"{seen}."
    unseen = f"an unseen gap of up to {SKILL_REACH:g} on any seed"
    return f"{seen}. Allowing for {unseen} gives the {betting_interval(overall)}."


def _levels(part: Part) -> str:
    if len(part.worlds) > 1:
        return ""
    return ", ".join(map(str, part.levels)) or ABSENT
