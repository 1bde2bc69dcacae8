"""The first measure of each of a world's axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import INK, MUTED, Looks
from offworld.reports.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 3
# In rows of bars, and in widths of a column.
_ROOM_FOR_TITLE = 2.2
_LONGEST_BAR = 0.7


def axes_chart(players: Sequence[PlayerSummary], looks: Looks) -> Chart | None:
    """The panels share one pair of matplotlib axes, which is several times quicker than a pair each."""
    players = [player for player in players if player.axes]
    firsts = {axis: next(iter(measures)) for player in players for axis, measures in player.axes.items() if measures}
    means = {
        f"{axis}: {measure}".replace("_", " "): [player.axes.get(axis, {}).get(measure) for player in players]
        for axis, measure in firsts.items()
    }
    panels = {title: own for title, own in means.items() if any(own)}
    if not panels:
        return None
    bands, pitch = -(-len(panels) // _COLUMNS), len(players) + _ROOM_FOR_TITLE
    own_looks = [looks[player.player] for player in players]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, (title, values) in enumerate(panels.items()):
            band, left = divmod(index, _COLUMNS)
            known = [0.0, *(value for value in values if value is not None)]
            scale = _LONGEST_BAR / (max(known) - min(known))
            zero, top = left - scale * min(known), band * pitch
            ends = [zero + scale * (value or 0) for value in values]
            places = [top + row for row in range(len(values))]
            axes.text(left, top - 0.95, title, weight="bold", size=6.8, in_layout=False)
            axes.hlines(places, zero, ends, [look.colour for look in own_looks], linewidth=6)
            for y, end, value in zip(places, ends, values, strict=True):
                axes.text(max(zero, end) + 0.02, y + 0.24, number(value), color=MUTED, size=6.8, in_layout=False)
        places = [band * pitch + row for band in range(bands) for row in range(len(players))]
        axes.set_yticks(places, [look.label for look in own_looks] * bands, color=INK)
        axes.set(xticks=[], xlim=(-0.02, _COLUMNS), ylim=(places[-1] + 0.6, -1.9))

    caption = "The most telling measure of each axis, as a mean per episode. These describe play and are no verdict."
    return Chart("axes", "Axes", caption, 0.1 + 0.15 * bands * pitch, draw)
