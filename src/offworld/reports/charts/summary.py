"""The one chart that opens a page: the players side by side, world by world."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from offworld.reports.charts.chart import NARROW, Chart
from offworld.reports.charts.palette import INK, MUTED, RULE, Look
from offworld.reports.charts.parts import draw_legend, legend_height, name_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SKILL = "skill"
MOST_LINES = 8

_SKILL_CAPTION = "Skill is 0 for a world's floor player and 100 for its reference player."
_GAP_INCHES = _TEXT_INCHES = 0.11


class Line(NamedTuple):
    """`values` are by player. The `remark` stands at the right, in bold if the line is `proven`."""

    label: str
    values: Mapping[Look, float]
    remark: str = ""
    proven: bool = False


def summary_chart(lines: Sequence[Line], measure: str, caption: str = "", sums: int = 0) -> Chart | None:
    """The first `sums` lines sum up the others."""
    shown = lines[:MOST_LINES]
    looks = list(dict.fromkeys(look for line in shown for look in line.values))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for y, line in enumerate(shown):
            if values := list(line.values.values()):
                axes.plot([min(values), max(values)], [y, y], color=MUTED, linewidth=0.8)
            # Each is smaller than the one beneath it, so that a tie hides nobody.
            for index, (look, value) in enumerate(line.values.items()):
                axes.plot([value], [y], marker=look.marker, color=look.colour, markersize=5 if index else 7)
            axes.annotate(
                line.remark,
                (1, y),
                (6, 0),
                xycoords=axes.get_yaxis_transform(),
                textcoords="offset points",
                va="center",
                color=INK if line.proven else MUTED,
                weight="bold" if line.proven else "normal",
            )
        for mark in (0, 100) if measure == SKILL else ():
            axes.axvline(mark, color=MUTED, linewidth=0.6, dashes=(3, 3), zorder=1)
        if 0 < sums < len(shown):
            axes.axhline(sums - 0.5, color=RULE, linewidth=0.8)
        name_rows(axes, [line.label for line in shown])
        axes.locator_params("x", nbins=5)
        axes.grid(axis="x")
        axes.set_xlabel(measure)
        draw_legend(figure, looks, NARROW)

    if not looks:
        return None
    rest = f"These are the first {len(shown)} of {len(lines):,}." if len(lines) > len(shown) else ""
    caption = " ".join(filter(None, [_SKILL_CAPTION if measure == SKILL else "", caption, rest]))
    row = _GAP_INCHES + _TEXT_INCHES * max(line.label.count("\n") + 1 for line in shown)
    height = 0.45 + row * len(shown) + legend_height(looks, NARROW)
    return Chart("summary", "Summary", caption, height, draw, NARROW)
