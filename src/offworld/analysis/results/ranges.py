"""The range that scores are stated to lie in, on which every claim about the mean rests."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.analysis.results.rows import Row
from offworld.core.episode import ScoreRange
from offworld.core.errors import UsageError


class Bounds(NamedTuple):
    """`stated` is None unless every episode states a range. It is `broken` if some score lies outside its own."""

    stated: ScoreRange | None
    broken: bool

    @property
    def width(self) -> float | None:
        return None if self.stated is None or self.broken else self.stated[1] - self.stated[0]

    def require(self) -> None:
        if self.stated is None:
            raise UsageError(
                "--strict needs the range that scores lie in, and these state none. Give it, as in --range 0,100."
            )


def bounds_of(rows: Sequence[Row]) -> Bounds:
    ranges = [row.score_range for row in rows if row.score_range]
    if not ranges or len(ranges) < len(rows):
        return Bounds(None, False)
    broken = any(
        row.score is not None and not low <= row.score <= high for row, (low, high) in zip(rows, ranges, strict=True)
    )
    return Bounds((min(low for low, _ in ranges), max(high for _, high in ranges)), broken)
