"""Writes names beside the points of a chart, each where it covers the least."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from offworld.reports.charts.palette import INK, MUTED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    # A row for each box: left, bottom, right and top, in points.
    Boxes = NDArray[np.float64]

# In points. Beyond the first distance, a line leads from the label to its marker.
_DISTANCES = (6, 14, 22, 32, 44, 58, 74, 92, 112, 136, 164)
_MARKER_RADIUS = 4.5
_PADDING = 1.0
_WORD_SPACE = np.array([-7, 0, 7, 0])
_DIRECTIONS = 24
# What a fault is worth, in points of distance.
_HIDING, _STRIKING, _CROSSING = 10_000, 60, 5
# A label with no line to its marker keeps this far from other markers, or it could be read as theirs.
_CLEARANCE = np.array([-5, -5, 5, 5])


class Label(NamedTuple):
    text: str
    x: float
    y: float
    strong: bool


def draw_labels(axes: Axes, labels: Sequence[Label], markers: Sequence[tuple[float, float]]) -> None:
    """Comes last, since it fixes the layout. The first labels get the best places."""
    figure = axes.get_figure(root=True)
    assert figure
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    scale = 72 / figure.dpi
    frame = np.array(axes.bbox.extents) * scale
    centres = axes.transData.transform(markers) * scale
    taken = marks = np.hstack([centres - _MARKER_RADIUS, centres + _MARKER_RADIUS])
    paths = (axes.transData.transform(line.get_xydata()) * scale for line in axes.lines)
    lines = np.array([[*np.minimum(a, b), *np.maximum(a, b)] for path in paths for a, b in pairwise(path)])
    lines = lines.reshape(-1, 4)
    # A line along a label spoils it, and one across it does not.
    strokes = lines[lines[:, 2] > lines[:, 0]]
    for label in labels:
        point = axes.transData.transform((label.x, label.y)) * scale
        colour, weight = (INK, "bold") if label.strong else (MUTED, "normal")
        probe = axes.text(0, 0, label.text, weight=weight)
        size = np.array(probe.get_window_extent().size) * scale
        probe.remove()
        best = math.inf
        others = taken[_overlaps(taken, np.hstack([point, point])[None]) == 0]
        for distance, offset, side in _places():
            if distance >= best:
                break
            corner = point + offset + (side - 1) * size / 2
            box = np.hstack([corner - _PADDING, corner + size + _PADDING])[None]
            dots = point + np.linspace(0, 1, distance // 2 + 1)[2:, None] * offset
            leader = np.hstack([dots, dots])
            outside = (box[0, :2] < frame[:2]).any() or (box[0, 2:] > frame[2:]).any()
            cost = (
                distance
                + _HIDING * (outside + _overlaps(taken, box).sum())
                + _STRIKING * (_overlaps(others, leader).astype(bool).sum() + _overlaps(strokes, box).any())
                + _STRIKING * (distance == _DISTANCES[0] and _overlaps(marks, box + _CLEARANCE).sum() > 1)
                + _CROSSING * _overlaps(lines, box).sum()
            )
            if cost < best:
                best, chosen = cost, (distance, offset, side, box, leader)
        distance, offset, side, box, leader = chosen
        taken, strokes = np.vstack([taken, box + _WORD_SPACE]), np.vstack([strokes, leader])
        place: dict[str, Any] = {"xy": (label.x, label.y), "xytext": tuple(offset), "textcoords": "offset points"}
        align: dict[str, Any] = {
            "ha": ("right", "center", "left")[side[0] + 1],
            "va": ("top", "center", "bottom")[side[1] + 1],
        }
        axes.annotate(label.text, color=colour, weight=weight, **place, **align)
        if distance > _DISTANCES[0]:
            stroke = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.5, "shrinkA": 1, "shrinkB": _MARKER_RADIUS}
            axes.annotate("", arrowprops=stroke, **place)


def _places() -> Iterator[tuple[int, NDArray[np.float64], NDArray[np.int64]]]:
    """The nearest first: a distance, the offset of a label's nearest edge, and the side to which it extends."""
    turns = sorted(range(_DIRECTIONS), key=lambda turn: (turn % (_DIRECTIONS // 2) != 0, turn))
    for distance in _DISTANCES:
        for angle in (math.tau * turn / _DIRECTIONS for turn in turns):
            direction = np.array([math.cos(angle), math.sin(angle)])
            yield distance, distance * direction, (np.sign(direction) * (abs(direction) > (0.1, 0.6))).astype(int)


def _overlaps(boxes: Boxes, others: Boxes) -> NDArray[np.int64]:
    """How many of `others` each of `boxes` touches."""
    a, b = boxes[:, None], others[None]
    counts: NDArray[np.int64] = ((a[..., :2] <= b[..., 2:]) & (b[..., :2] <= a[..., 2:])).all(axis=2).sum(axis=1)
    return counts
