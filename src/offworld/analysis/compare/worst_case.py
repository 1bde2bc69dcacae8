"""Episodes without a score. A player may fault just where it is losing, so a claim has to hold whatever they score."""

from collections.abc import Hashable, Sequence

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.difference import score_differences
from offworld.analysis.results.rows import Row

# Stands in for the end of a range that nobody stated. Infinity would not survive averaging and subtraction.
_UNBOUNDED = (-1e100, 1e100)


def extreme_differences(begun: Contest, favour_a: bool, ranged: bool) -> dict[Hashable, float]:
    """A - B on each seed that both began, with every missing score at its best, or at its worst, for A."""
    # A high score in the control lowers a gain.
    highs = (favour_a, not favour_a, not favour_a, favour_a)
    groups = (filled(group, high, ranged) for group, high in zip(begun.groups, highs, strict=False))
    return score_differences(begun.regrouped(groups))


def filled(rows: Sequence[Row], high: bool, ranged: bool) -> list[Row]:
    """Gives each episode without a score the highest or the lowest. `ranged` says that its range can be trusted."""
    return [
        row
        if row.score is not None
        else msgspec.structs.replace(row, score=((ranged and row.score_range) or _UNBOUNDED)[high], status="finished")
        for row in rows
    ]
