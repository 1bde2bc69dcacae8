"""Reads the results at a path that the user gave: a run's folder, a journal or a CSV file."""

import math
from collections.abc import Sequence
from pathlib import Path

import msgspec

from offworld.analysis.sheets.rows import read_sheet
from offworld.analysis.sides import Source
from offworld.core.episode import ScoreRange
from offworld.core.errors import UsageError
from offworld.runs.results import noted, read_run, unstarted


def read_sources(paths: Sequence[Path], score_range: str | None = None) -> list[Source]:
    """`score_range` is as the user typed it, and holds for the rows that state none.

    A path is read once however it is spelt, since a shared match is known by its journal's path.
    """
    stated = None if score_range is None else _parse_range(score_range)
    read: dict[Path, Source] = {}
    for path in paths:
        if path.resolve() not in read:
            read[path.resolve()] = Source(
                str(path), read_sheet(path) if _is_sheet(path) else noted(read_run(path)).rows
            )
    if stated:
        if all(row.score_range for source in read.values() for row in source.rows):
            raise UsageError("--range is for scores that state no range, and these all do. Leave it out.")
        read = {path: _with_range(source, stated) for path, source in read.items()}
    return [read[path.resolve()] for path in paths]


def unstarted_in(paths: Sequence[Path]) -> int:
    """The planned episodes that have no journal yet."""
    return sum(map(unstarted, {path.resolve() for path in paths if not _is_sheet(path)}))


def _is_sheet(path: Path) -> bool:
    return path.suffix != ".jsonl" and not path.is_dir() and (path.exists() or path.suffix.lower() == ".csv")


def _parse_range(text: str) -> ScoreRange:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        low = high = math.nan
    if not (low < high and math.isfinite(high - low)):
        raise UsageError(f"--range takes the lowest and the highest possible score, such as 0,100. Got {text!r}.")
    return low, high


def _with_range(source: Source, stated: ScoreRange) -> Source:
    return Source(
        source.name, [msgspec.structs.replace(row, score_range=row.score_range or stated) for row in source.rows]
    )
