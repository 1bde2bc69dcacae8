"""What a world tracks over the turns of a match."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from offworld.analysis.results.learning import mean_curves
from offworld.analysis.results.rows import Row
from offworld.core.episode import TURN
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import Looks
from offworld.reports.charts.parts import draw_legend, legend_height

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = 2
_MARKERS_ON_A_LINE = 4


def curves_chart(rows: Mapping[str, Sequence[Row]], looks: Looks) -> Chart | None:
    """`rows` holds each player's episodes."""
    curves = {player: means for player, own in rows.items() if (means := mean_curves(own))}
    names = list(dict.fromkeys(name for own in curves.values() for name in own if name != TURN))
    if not names:
        return None
    columns = min(_COLUMNS, len(names))
    bands = -(-len(names) // columns)
    legend = [looks[player] for player in curves]

    def draw(figure: Figure) -> None:
        for place, name in enumerate(names, 1):
            axes = figure.add_subplot(bands, columns, place)
            for index, (look, own) in enumerate(zip(legend, curves.values(), strict=True)):
                step = max(1, len(own[TURN]) // _MARKERS_ON_A_LINE)
                if name in own:
                    axes.plot(
                        own[TURN], own[name], look.marker + "-", color=look.colour, markevery=(index % step, step)
                    )
            axes.set(title=name.replace("_", " "), xlabel=TURN)
            axes.locator_params(nbins=5, integer=True)
            axes.grid(axis="y")
        draw_legend(figure, legend)

    caption = "Means over seeds. A match that ends early keeps its last value."
    return Chart("curves", "Over the turns", caption, 2.3 * bands + legend_height(legend), draw)
