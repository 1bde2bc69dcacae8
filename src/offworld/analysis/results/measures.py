"""Every measure of every axis at once. One at a time, they would take most of a large report's time."""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from offworld.analysis.results.averages import measures_in
from offworld.analysis.results.rows import Row

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

Measure = tuple[str, str]


class MeasureMeans(NamedTuple):
    """`means` has a line for each measure and a column for each unit, with NaN where the unit has no reading."""

    measures: dict[Measure, int]
    units: dict[Hashable, int]
    means: "NDArray[float64]"

    def on(self, units: Sequence[Hashable], measures: Sequence[Measure]) -> "NDArray[float64]":
        """The means of these units and measures, with NaN for those that are not here."""
        import numpy as np

        padded = np.pad(self.means, (0, 1), constant_values=math.nan)
        lines = padded[[self.measures.get(measure, -1) for measure in measures]]
        return lines[:, [self.units.get(unit, -1) for unit in units]]


def measure_means(rows: Sequence[Row], unit: Callable[[Row], Hashable]) -> MeasureMeans:
    import numpy as np

    measures = measures_in(rows)
    units: dict[Hashable, int] = {}
    indexes = np.array([units.setdefault(unit(row), len(units)) for row in rows])
    nothing: dict[str, float | None] = {}
    by_axis = [(axis, [measure for _, measure in own]) for axis, own in groupby(measures, itemgetter(0))]
    table: list[float | None] = []
    for row in rows:
        for axis, names in by_axis:
            table += map(row.axes.get(axis, nothing).get, names)
    means = np.full((len(measures), len(units)), math.nan)
    for line, readings in zip(means, np.array(table, dtype=float).reshape(len(rows), len(measures)).T, strict=True):
        counts = np.bincount(indexes, ~np.isnan(readings))
        np.divide(np.bincount(indexes, np.nan_to_num(readings)), counts, out=line, where=counts > 0)
    return MeasureMeans({measure: index for index, measure in enumerate(measures)}, units, means)


def known(values: "NDArray[float64]") -> list[float]:
    import numpy as np

    return list(values[~np.isnan(values)].tolist())
