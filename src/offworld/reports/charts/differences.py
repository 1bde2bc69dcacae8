"""Two players' differences, seed by seed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import INK, MUTED, Look
from offworld.reports.charts.parts import draw_legend, legend_height
from offworld.stats.estimate import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_BARS = 60
_MOST_LABELS = 20
_BINS = 30
# The mean and its band have to show through the darkest colours.
_BAR_OPACITY = 0.72


def differences_chart(differences: Mapping[int, float], mean: Estimate, a: Look, b: Look) -> Chart | None:
    """`differences` holds A - B by seed, and `mean` is their mean."""
    if len(differences) < 2 or not any(differences.values()):
        return None
    if mean.mean < 0:
        # The leader comes first, as in the verdict's sentence.
        low, high = (None if end is None else -end for end in (mean.high, mean.low))
        turned = {seed: -difference for seed, difference in differences.items()}
        return differences_chart(turned, Estimate(-mean.mean, low=low, high=high), b, a)
    few = len(differences) <= _MOST_BARS
    ahead = [look._replace(label=f"{look.label} ahead") for look in (a, b)]
    values = differences.values()

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        (_bars if few else _histogram)(axes, differences, a, b)
        line, band = (axes.axhline, axes.axhspan) if few else (axes.axvline, axes.axvspan)
        if mean.low is not None and mean.high is not None:
            band(mean.low, mean.high, color=MUTED, alpha=0.14, linewidth=0, zorder=0)
        line(0, color=MUTED, linewidth=0.7)
        line(mean.mean, color=INK, linewidth=1, dashes=(4, 2))
        axes.grid(axis="y")
        draw_legend(figure, ahead)

    caption = (
        f"{a.label} is ahead of {b.label} on {sum(each > 0 for each in values):,} of {len(values):,} seeds, and "
        f"behind on {sum(each < 0 for each in values):,}. The dashed line is the mean"
        f"{'' if mean.low is None else ', and the band is its t interval, which only describes these seeds'}."
    )
    return Chart("differences", "Paired differences by seed", caption, 2 + legend_height(ahead), draw)


def _bars(axes: Axes, differences: Mapping[int, float], a: Look, b: Look) -> None:
    seeds = sorted(differences)
    heights = [differences[seed] for seed in seeds]
    colours = [(a if height > 0 else b).colour for height in heights]
    axes.bar(range(len(seeds)), heights, min(0.6, 0.04 * len(seeds)), color=colours, alpha=_BAR_OPACITY)
    step = -(-len(seeds) * max(3, len(str(seeds[-1]))) // (3 * _MOST_LABELS))
    axes.set_xticks(range(0, len(seeds), step), map(str, seeds[::step]))
    axes.use_sticky_edges = False
    axes.set(xlabel="seed", ylabel="difference in score", xlim=(-0.6, len(seeds) - 0.4))


def _histogram(axes: Axes, differences: Mapping[int, float], a: Look, b: Look) -> None:
    """Zero is an edge, so that no bar holds both players' leads. Ties count half to each side."""
    from matplotlib.ticker import MaxNLocator

    values = list(differences.values())
    edges = list(MaxNLocator(_BINS, steps=[1, 2, 5, 10]).tick_values(min(*values, -1), max(*values, 1)))
    nudge = (edges[1] - edges[0]) / 2
    for look, sign in ((a, 1), (b, -1)):
        own = [value for value in values if sign * value >= 0]
        weights = [1.0 if value else 0.5 for value in own]
        places = [value or sign * nudge for value in own]
        axes.hist(places, edges, weights=weights, color=look.colour, alpha=_BAR_OPACITY, rwidth=0.85)
    axes.locator_params("y", integer=True)
    axes.set(xlabel="difference in score", ylabel="seeds")
