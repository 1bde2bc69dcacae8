"""A chart as a value, and its picture as SVG or PNG."""

import threading
import warnings
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from offworld.reports.charts.palette import INK, MUTED, PAPER, RULE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Format = Literal["svg", "png"]

WIDTH = 7.2
# Its text can still be read when it is shrunk to the width of a phone.
NARROW = 3.6

_PNG_DPI = 300
_STYLE: dict[str, Any] = {
    # A dollar sign in a name is a dollar sign.
    "text.parse_math": False,
    "text.color": INK,
    "font.size": 7.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "offworld",
    "figure.facecolor": PAPER,
    "axes.facecolor": "none",
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.titlesize": 7.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.spines.bottom": False,
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "lines.markeredgewidth": 0,
    "legend.frameon": False,
}
# matplotlib's settings belong to the process, and a server draws from several threads.
_drawing = threading.Lock()


class Chart(NamedTuple):
    """`name` goes into file names and ids. `caption` says how to read the chart. Its size is in inches.

    A served page fetches a chart that has an `address`, and holds any other.
    """

    name: str
    title: str
    caption: str
    height: float
    draw: Callable[["Figure"], None]
    width: float = WIDTH
    address: str | None = None


def picture(chart: Chart, kind: Format) -> bytes:
    """The same bytes for the same chart, whatever the user's matplotlibrc says."""
    from matplotlib import style
    from matplotlib.figure import Figure

    file = BytesIO()
    with _drawing, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        figure = Figure((chart.width, chart.height), layout="constrained")
        chart.draw(figure)
        figure.savefig(file, format=kind, dpi=_PNG_DPI, metadata={"Date": None} if kind == "svg" else None)
    return file.getvalue()
