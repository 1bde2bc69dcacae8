"""What stands beside the verdict on a page's first screen: one chart, and the cost."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offworld.analysis.bench.scores import Scores
from offworld.analysis.compare.overall import Part
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.cost import Cost, cost_of
from offworld.analysis.results.rows import Row
from offworld.reports.charts.chart import NARROW, Chart
from offworld.reports.charts.palette import Look, Looks, shortened
from offworld.reports.charts.scores import scores_chart
from offworld.reports.charts.summary import MOST_LINES, SKILL, Line, summary_chart
from offworld.reports.html.sections import Section
from offworld.reports.html.verdict import Verdict
from offworld.reports.parts import OVERALL, named_parts

_MOST_PLAYERS = 4


class Bill(NamedTuple):
    """`players` is empty where they are too many for the first screen."""

    total: Cost
    players: dict[str, Cost]


def bill_of(rows: Sequence[Row]) -> Bill:
    players = grouped(rows, lambda row: row.player)
    listed = sorted(players) if 1 < len(players) <= _MOST_PLAYERS else []
    return Bill(cost_of(rows), {player: cost_of(players[player]) for player in listed})


def opening_chart(verdict: Verdict, sections: Sequence[Section], looks: Looks) -> Chart | None:
    if verdict.scores:
        return _of_scores(verdict.scores, looks[verdict.scores.player])
    if (comparison := verdict.comparison) and comparison.overall and len(comparison.by_world) > 1:
        return _of_parts(comparison, looks)
    if len(sections) == 1:
        return _of_players(sections[0], looks)
    return _of_sections(sections, looks)


def _of_parts(comparison: Comparison, looks: Looks) -> Chart | None:
    a, b = (looks[side.player] for side in (comparison.findings[0].a, comparison.findings[0].b))

    def values(part: Part) -> Mapping[Look, float]:
        if comparison.unit is None:
            return {a: 100 * part.wins / part.pairs, b: 100 * part.losses / part.pairs} if part.pairs else {}
        return {} if part.a is None or part.b is None else {a: part.a, b: part.b}

    lines = [
        Line(shortened(name), values(part), f"{part.wins:,} : {part.losses:,}", part.claim is not None)
        for name, part in named_parts(comparison)
    ]
    measure = {None: "percent of pairs won", "points": "score", "skill": SKILL}[comparison.unit]
    caption = f"At the right are the pairs won by {a.label} and by {b.label}, in bold where they give a verdict."
    return summary_chart(lines, measure, caption, len(lines) - len(comparison.by_world))


def _of_scores(scores: Scores, look: Look) -> Chart | None:
    def line(label: str, skill: float | None, remark: str = "") -> Line:
        return Line(label, {} if skill is None else {look: skill}, remark)

    sums = [line(OVERALL, scores.skill), line("planning", scores.planning), line("discovery", scores.discovery)]
    worlds = [line(world, own.skill, f"level {own.level}") for world, own in scores.by_world.items()]
    return summary_chart([*sums, *worlds], SKILL, sums=len(sums))


def _of_players(section: Section, looks: Looks) -> Chart | None:
    players = section.players[:MOST_LINES]
    if not (chart := scores_chart(players, section.rows, looks)):
        return None
    rest = f" These are the first {len(players)} of {len(section.players):,}." if players != section.players else ""
    return chart._replace(name="summary", title="Summary", caption=chart.caption + rest, width=NARROW)


def _of_sections(sections: Sequence[Section], looks: Looks) -> Chart | None:
    """In skill if every score has one."""
    scored = [[each for each in section.players if each.score is not None] for section in sections]
    in_skill = all(each.skill is not None for players in scored for each in players)
    lines = [
        Line(
            _in_two_lines(section.title),
            {looks[each.player]: (each.skill if in_skill else each.score) or 0 for each in own},
        )
        for section, own in zip(sections, scored, strict=True)
    ]
    return summary_chart(lines, SKILL if in_skill else "score", "Each marker is a mean, and none is a verdict.")


def _in_two_lines(title: str) -> str:
    world, _, details = title.partition(" (")
    return f"{shortened(world)}\n{shortened(f'({details}')}" if details else shortened(world)
