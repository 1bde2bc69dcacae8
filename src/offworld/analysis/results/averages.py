"""Averages in which every world counts once, however many repeats and seats it was played with."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import fsum
from statistics import fmean
from typing import Any, TypeVar, overload

from offworld.analysis.results.rows import Row

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")
Reading = Callable[[Row], float | None]


def grouped(rows: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    """Groups keep the order in which they first appear."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def finished(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.status == "finished"]


def world_of(row: Row) -> int:
    return row.world_number


def trajectory_of(row: Row) -> tuple[int, int]:
    """Names a repeat within its world. Where every seed gives the same world, seeds are repeats too."""
    return row.seed, row.repeat


def score_of(row: Row) -> float | None:
    return row.score


def measures_in(rows: Iterable[Row]) -> list[tuple[str, str]]:
    """Every (axis, measure) that some row has, axis by axis in the world's own order."""
    axes: dict[str, dict[str, object]] = defaultdict(dict)
    for row in rows:
        for axis, measures in row.axes.items():
            axes[axis].update(measures)
    return [(axis, measure) for axis, measures in axes.items() for measure in measures]


@overload
def unit_means(rows: Iterable[Row], read: Reading) -> dict[int, float]: ...
@overload
def unit_means(rows: Iterable[Row], read: Reading, unit: Callable[[Row], Key]) -> dict[Key, float]: ...
def unit_means(rows: Iterable[Row], read: Reading, unit: Callable[[Row], Any] = world_of) -> dict[Any, float]:
    """The mean reading within each unit that has one."""
    readings = defaultdict(list)
    for row in rows:
        if (reading := read(row)) is not None:
            readings[unit(row)].append(reading)
    return {key: fsum(values) / len(values) for key, values in readings.items()}


def mean_over_worlds(rows: Sequence[Row], read: Reading) -> float | None:
    means = unit_means(rows, read)
    return fmean(means.values()) if means else None
