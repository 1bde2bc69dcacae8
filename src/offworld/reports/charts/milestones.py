"""How much each player gets right after each round of exploring."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import MUTED, Looks
from offworld.reports.charts.parts import draw_legend, legend_height

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Players stand a little apart at each milestone, so that equal scores do not hide each other.
_DODGE = 0.045


def milestones_chart(players: Sequence[PlayerSummary], looks: Looks) -> Chart | None:
    """None with a single milestone, which is the score."""
    curves = {player.player: player.learning.milestones for player in players if player.learning}
    milestones = sorted({int(milestone) for curve in curves.values() for milestone in curve})
    if len(milestones) < 2:
        return None
    legend = [looks[player] for player in curves]
    floor = fmean(player.axes.get("floor", {}).get("all") or 0 for player in players if player.learning)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(floor, color=MUTED, linewidth=0.9, dashes=(4, 2))
        for index, (look, curve) in enumerate(zip(legend, curves.values(), strict=True)):
            places = [int(milestone) + _DODGE * (index - (len(legend) - 1) / 2) for milestone in curve]
            axes.plot(places, [mean.score for mean in curve.values()], marker=look.marker, color=look.colour)
            for x, mean in zip(places, curve.values(), strict=True):
                if mean.low is not None and mean.high is not None:
                    ends = [max(0, mean.low), min(100, mean.high)]
                    axes.plot([x, x], ends, color=look.colour, linewidth=1, alpha=0.6)
        axes.set_xticks(milestones, [f"M{milestone}" for milestone in milestones])
        axes.set(ylim=(-4, 104), ylabel="% right", xlabel="milestone")
        axes.grid(axis="y")
        draw_legend(figure, legend)

    caption = "Means over seeds, with 95% intervals cut to 0 and 100. M0 precedes the first move. Dashed: the floor."
    return Chart("milestones", "Milestones", caption, 2.3 + legend_height(legend), draw)
