"""What several charts draw alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from offworld.reports.charts.chart import WIDTH
from offworld.reports.charts.palette import INK, Look

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LETTERS_ACROSS = 108
_LETTERS_OF_A_HANDLE = 7
_LEGEND_ROW_INCHES = 0.17


def legend_height(looks: Sequence[Look], width: float = WIDTH) -> float:
    return 0.1 + _LEGEND_ROW_INCHES * -(-len(looks) // _legend_columns(looks, width))


def draw_legend(figure: Figure, looks: Sequence[Look], width: float = WIDTH) -> None:
    from matplotlib.lines import Line2D

    handles = [Line2D([], [], color=look.colour, marker=look.marker) for look in looks]
    legend = figure.legend(handles, ["-"] * len(looks), loc="outside upper left", ncols=_legend_columns(looks, width))
    # Set afterwards, since matplotlib gives a leading underscore a meaning.
    for text, look in zip(legend.get_texts(), looks, strict=True):
        text.set_text(look.label)


def name_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Row 0 is at the top."""
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def _legend_columns(looks: Sequence[Look], width: float) -> int:
    across = int(_LETTERS_ACROSS * width / WIDTH)
    widths = [cell_len(look.label) + _LETTERS_OF_A_HANDLE for look in looks]
    return len(looks) if sum(widths) <= across else max(1, across // max(widths))
