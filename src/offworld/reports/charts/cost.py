"""Score against what an episode cost."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from offworld.analysis.results.averages import Reading, finished, mean_over_worlds
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import Looks
from offworld.reports.charts.parts import draw_legend, legend_height

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LOG_SCALE_FROM_RATIO = 30


def cost_chart(players: Sequence[PlayerSummary], rows: Mapping[str, Sequence[Row]], looks: Looks) -> Chart | None:
    """In dollars, or in tokens if no price is known. None if nothing is known to have been spent."""
    scored = [player for player in players if player.score is not None]
    unit, costs = "dollars", _mean_costs(scored, rows, lambda row: row.dollars)
    if not any(costs.values()):
        counted = [player for player in scored if player.cost.input_tokens is not None]
        unit, costs = "tokens", _mean_costs(counted, rows, lambda row: row.usage.total)
    if not any(costs.values()):
        return None
    shown = [player for player in scored if player.player in costs]
    legend = [looks[player.player] for player in shown]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for player, look in zip(shown, legend, strict=True):
            cost = costs[player.player]
            if player.low is not None and player.high is not None:
                axes.plot([cost, cost], [player.low, player.high], color=look.colour, linewidth=1.2)
            axes.plot([cost], [player.score or 0], marker=look.marker, color=look.colour, markersize=6.5)
        _scale(axes, list(costs.values()), unit)
        axes.grid()
        draw_legend(figure, legend)

    caption = "Means over finished episodes, with the score's 95% interval. Up and to the left is better."
    if missing := [looks[player.player].label for player in scored if player.player not in costs]:
        caption += f" Not drawn, because their {unit} are unknown: {', '.join(missing)}."
    return Chart("cost", "Score against cost", caption, 2.2 + legend_height(legend), draw)


def _mean_costs(players: Sequence[PlayerSummary], rows: Mapping[str, Sequence[Row]], read: Reading) -> dict[str, float]:
    scored = {player.player: finished(rows[player.player]) for player in players}
    return {
        player: mean_over_worlds(own, read) or 0.0
        for player, own in scored.items()
        if all(read(row) is not None for row in own)
    }


def _scale(axes: Axes, costs: Sequence[float], unit: str) -> None:
    least, most = min(cost for cost in costs if cost), max(costs)
    label = f"{unit} per episode"
    if most > _LOG_SCALE_FROM_RATIO * least:
        # Linear below the cheapest power of ten, so that players who cost nothing have a place.
        linear = 10.0 ** math.floor(math.log10(least))
        axes.set_xscale("symlog", linthresh=linear, linscale=0.5)
        axes.set_xlim(-0.2 * linear, 1.5 * most)
        axes.minorticks_off()
        label += ", logarithmic"
    else:
        axes.set_xlim(-0.03 * most, 1.06 * most)
    axes.xaxis.set_major_formatter(lambda cost, _: f"${cost:zg}" if unit == "dollars" else f"{cost:z,.0f}")
    axes.set(xlabel=label, ylabel="score")
