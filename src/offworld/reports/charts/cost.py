"""Score against what an episode cost, with the frontier."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from offworld.analysis.results.frontier import frontier_of
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.labels import Label, draw_labels
from offworld.reports.charts.palette import MUTED, Looks
from offworld.reports.charts.parts import draw_legend, legend_height

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LOG_SCALE_FROM_RATIO = 10
# With more players, only the frontier is labelled, and a legend names them all.
_MOST_LABELS = 20


def cost_chart(players: Sequence[PlayerSummary], rows: Mapping[str, Sequence[Row]], looks: Looks) -> Chart | None:
    """In dollars, or in tokens if no price is known. None if nothing is known to have been spent."""
    if not (frontier := frontier_of(rows)):
        return None
    unit, costs = frontier.unit, frontier.per_episode
    points = {each.player: (cost, each.score or 0) for each in players if (cost := costs.get(each.player)) is not None}
    crowded = len(points) > _MOST_LABELS
    legend = [looks[player] for player in points] if crowded else []
    labelled = [*frontier.players, *(() if crowded else (each for each in points if each not in frontier.players))]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _scale(axes, [cost for cost, _ in points.values()], unit)
        if frontier.players:
            # Steps, since nobody was measured between two players: the best mean for each sum or less.
            xs, ys = zip(*(points[player] for player in frontier.players), strict=True)
            across, up = np.repeat([*xs, axes.get_xlim()[1]], 2)[1:-1], np.repeat(ys, 2)
            axes.plot(across, up, color=MUTED, linewidth=1, linestyle=(0, (4, 2)))
        for player in (each for each in players if each.player in points):
            look, (cost, score) = looks[player.player], points[player.player]
            if player.low is not None and player.high is not None:
                axes.plot([cost, cost], [player.low, player.high], color=look.colour, linewidth=1.2, alpha=0.5)
            axes.plot([cost], [score], marker=look.marker, color=look.colour, markersize=6.5, zorder=3)
        axes.margins(y=0.1)
        axes.grid()
        if legend:
            draw_legend(figure, legend)
        labels = [Label(looks[each].label, *points[each], each in frontier.players) for each in labelled]
        draw_labels(axes, labels[:_MOST_LABELS], list(points.values()))

    caption = "Means over finished episodes, with the score's 95% interval. Up and to the left is better."
    if frontier.players:
        caption += f" The dashed line and the bold names are the frontier. {frontier.caution}"
    if missing := [looks[player].label for player, cost in costs.items() if cost is None]:
        caption += f" Not drawn, because their {unit} are unknown: {', '.join(missing)}."
    height = 2.2 + 0.12 * min(len(points), _MOST_LABELS) + (legend_height(legend) if legend else 0)
    return Chart("cost", "Score against cost", caption, height, draw)


def _scale(axes: Axes, costs: Sequence[float], unit: str) -> None:
    least, most = min(cost for cost in costs if cost), max(costs)
    label = f"{unit} per episode"
    if most <= _LOG_SCALE_FROM_RATIO * least:
        axes.set_xlim(-0.03 * most, 1.12 * most)
    elif all(costs):
        from matplotlib.ticker import LogLocator

        axes.set_xscale("log")
        room = (most / least) ** 0.12
        axes.set_xlim(least / room, most * room)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,)))
    else:
        # Linear below the cheapest power of ten, so that players who cost nothing have a place.
        linear = 10.0 ** math.floor(math.log10(least))
        axes.set_xscale("symlog", linthresh=linear, linscale=0.5)
        axes.set_xlim(-0.2 * linear, 1.5 * most)
    if axes.get_xscale() != "linear":
        axes.minorticks_off()
        label += ", logarithmic"
    axes.xaxis.set_major_formatter(lambda cost, _: f"${cost:zg}" if unit == "dollars" else f"{cost:z,.0f}")
    axes.set(xlabel=label, ylabel="score")
