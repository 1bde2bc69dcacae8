"""A section for each set of conditions, with its charts."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offworld.analysis.averages import grouped, score_of, unit_means
from offworld.analysis.conditions import Conditions
from offworld.analysis.pairing import pair
from offworld.analysis.sides import Side
from offworld.analysis.summary import PlayerSummary, Summary
from offworld.reports.charts.axes import axes_chart
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.cost import cost_chart
from offworld.reports.charts.curves import curves_chart
from offworld.reports.charts.differences import differences_chart
from offworld.reports.charts.milestones import milestones_chart
from offworld.reports.charts.palette import Looks
from offworld.reports.charts.rules import rules_chart
from offworld.reports.charts.scores import arms_chart, scores_chart
from offworld.reports.html.verdict import Verdict, where
from offworld.runs.rows import Row
from offworld.stats.estimate import Estimate


class Section(NamedTuple):
    """`scope` is its anchor and the start of its charts' file names. `charts` are by name."""

    scope: str
    title: str
    conditions: Conditions
    players: Sequence[PlayerSummary]
    charts: dict[str, Chart]


def sections_of(tables: Sequence[tuple[Summary, Sequence[Row]]], verdict: Verdict, looks: Looks) -> list[Section]:
    """`tables` holds each summary with the rows that it was made from."""
    sections = []
    seen: Counter[str] = Counter()
    for summary, table in tables:
        players, rows = summary.players, grouped(table, lambda row: row.player)
        rows = {player.player: rows[player.player] for player in players}
        charts = (
            scores_chart(players, rows, looks),
            _differences(rows, verdict, looks),
            cost_chart(players, rows, looks),
            axes_chart(players, looks),
            curves_chart(rows, looks),
            milestones_chart(players, looks),
            rules_chart(rows, looks),
        )
        title = _numbered(where(summary.conditions), seen)
        named = {chart.name: chart for chart in charts if chart}
        sections.append(Section(_slug(title), title, summary.conditions, players, named))
    return sections


def overviews_of(sections: Sequence[Section], looks: Looks) -> dict[str, Chart]:
    """A chart for each world that was played in several arms."""
    worlds: dict[str, dict[str, Sequence[PlayerSummary]]] = defaultdict(dict)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for section in sections:
        if arm := section.conditions.arm:
            world = f"{section.conditions.world_id} ({section.conditions.scenario})"
            worlds[world][_numbered(arm, seen[world])] = section.players
    return {
        _slug(world): chart._replace(title=f"{world}: {chart.title.lower()}")
        for world, arms in worlds.items()
        if len(seen[world]) > 1 and (chart := arms_chart(arms, looks))
    }


def _differences(rows: Mapping[str, Sequence[Row]], verdict: Verdict, looks: Looks) -> Chart | None:
    if verdict.comparison is None or len(rows) != 2:
        return None
    a, b = (Side(label, rows[label]) for label in (verdict.comparison.label_a, verdict.comparison.label_b))
    findings = {finding.conditions: finding for finding in verdict.comparison.findings}
    for pairing in pair(a, b)[0]:
        finding = findings[pairing.conditions]
        scores_a, scores_b = unit_means(pairing.a, score_of), unit_means(pairing.b, score_of)
        differences = {seed: scores_a[seed] - scores_b[seed] for seed in scores_a}
        mean = Estimate(finding.difference, low=finding.low, high=finding.high)
        return differences_chart(differences, mean, looks[a.label], looks[b.label])
    return None


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} [{seen[name]}]"


def _slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
