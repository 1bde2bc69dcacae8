"""A section for each set of conditions, with its charts."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.conditions import ACROSS_ARMS, FREE, Conditions
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary, Summary
from offworld.core.streams import PUBLIC
from offworld.reports.charts.axes import axes_chart
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.cost import cost_chart
from offworld.reports.charts.curves import curves_chart
from offworld.reports.charts.differences import differences_chart
from offworld.reports.charts.milestones import milestones_chart
from offworld.reports.charts.palette import Looks
from offworld.reports.charts.rules import rules_chart
from offworld.reports.charts.scores import arms_chart, scores_chart
from offworld.reports.html.verdict import Verdict


class Section(NamedTuple):
    """`scope` is its anchor and the start of its charts' file names. `rows` are by player, and `charts` by name."""

    scope: str
    title: str
    conditions: Conditions
    players: Sequence[PlayerSummary]
    rows: Mapping[str, Sequence[Row]]
    charts: dict[str, Chart]


def sections_of(tables: Sequence[tuple[Summary, Sequence[Row]]], verdict: Verdict, looks: Looks) -> list[Section]:
    """`tables` holds each summary with the rows that it was made from."""
    sections = []
    seen: Counter[str] = Counter()
    for summary, table in tables:
        players, rows = _in_order(summary, verdict), grouped(table, lambda row: row.player)
        rows = {player.player: rows[player.player] for player in players}
        charts = (
            scores_chart(players, rows, looks),
            _differences(rows, verdict, looks),
            cost_chart(players, rows, looks),
            axes_chart(players, looks),
            curves_chart(rows, looks),
            milestones_chart(players, looks),
            rules_chart(rows, looks) if summary.conditions.key == PUBLIC else None,
        )
        title = _numbered(summary.conditions.title, seen)
        named = {chart.name: chart for chart in charts if chart}
        sections.append(Section(_slug(title), title, summary.conditions, players, rows, named))
    return sections


def overviews_of(sections: Sequence[Section], looks: Looks) -> dict[str, Chart]:
    """A chart for each world that was played in several arms."""
    worlds: dict[str, dict[str, Sequence[PlayerSummary]]] = defaultdict(dict)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for section in sections:
        if arm := section.conditions.arm:
            world = section.conditions.without(ACROSS_ARMS).title
            worlds[world][_numbered(arm, seen[world])] = section.players
    return {
        f"{_slug(world)}-all": chart._replace(title=f"{world}: {chart.title.lower()}")
        for world, arms in worlds.items()
        if len(seen[world]) > 1 and (chart := arms_chart(arms, looks))
    }


def _in_order(summary: Summary, verdict: Verdict) -> list[PlayerSummary]:
    """That of their leaderboard, or else that of their names."""
    places = {
        standing.player: place
        for statement in (verdict.opening, *verdict.parts)
        if statement.board and statement.conditions == summary.conditions.without(FREE)
        for place, standing in enumerate(statement.board.players)
    }
    return sorted(summary.players, key=lambda player: places.get(player.player, len(places)))


def _differences(rows: Mapping[str, Sequence[Row]], verdict: Verdict, looks: Looks) -> Chart | None:
    """A pairing can span sections, such as two arms. It is drawn in that of its first episode."""
    for paired in verdict.paired:
        a, b = paired.a[0], paired.b[0]
        if any(row is a for row in rows.get(a.player, ())):
            return differences_chart(paired.differences(), paired.mean, looks[a.player], looks[b.player])
    return None


def _numbered(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} [{seen[name]}]"


def _slug(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
