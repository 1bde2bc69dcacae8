"""How much one player differs from itself."""

import math
from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.noise.variance import Mix, Split, cheapest_mix, split_variance
from offworld.analysis.results.averages import finished, grouped, mean_over_worlds, score_of
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.cost import total_dollars
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import tables_of
from offworld.core.errors import UsageError
from offworld.stats.power import observations_needed
from offworld.stats.variance import pooled_variance
from offworld.stats.verdict import Rule


class Noise(msgspec.Struct, frozen=True, kw_only=True):
    """`sd` is pooled over repeats of the same seed and seat, and `spread` is the mean of their best less their worst.

    `worlds_needed` is for two players this noisy, whose differences have √2 times the sd.
    """

    sentence: str = ""
    player: str
    conditions: Conditions
    runs: int
    unscored: int
    worlds: int
    mean: float
    sd: float | None
    spread: float | None
    gap: float | None
    worlds_needed: int | None
    dollars_needed: float | None
    variance: Split
    mix: Mix | None


def noise_of(rows: Sequence[Row], gap: float | None = None) -> list[Noise]:
    """For each player under each set of conditions. Raises `UsageError` if no episode is finished."""
    found = [
        _noise(conditions, own, gap)
        for conditions, table in tables_of(rows).items()
        for own in grouped(table, lambda row: row.player).values()
        if finished(own)
    ]
    if not found:
        raise UsageError("No episode is finished, so there is no noise to measure. `offworld report` says why.")
    return found


def repeated_scores(scored: Sequence[Row]) -> list[list[float]]:
    """The scores of each seed and seat that was played more than once."""
    cells = grouped(scored, lambda row: (row.world_number, row.seat)).values()
    return [[row.score or 0 for row in cell] for cell in cells if len(cell) > 1]


def _noise(conditions: Conditions, rows: Sequence[Row], gap: float | None) -> Noise:
    scored = finished(rows)
    repeats = repeated_scores(scored)
    variance = pooled_variance(repeats)
    needed = observations_needed(gap, math.sqrt(2 * variance), Rule()) if gap and variance else None
    dollars = total_dollars(scored)
    split = split_variance(scored, variance)
    return Noise(
        player=rows[0].player,
        conditions=conditions,
        runs=len(scored),
        unscored=len(rows) - len(scored),
        worlds=len({row.world_number for row in scored}),
        mean=mean_over_worlds(scored, score_of) or 0.0,
        sd=None if variance is None else math.sqrt(variance),
        spread=fmean(max(scores) - min(scores) for scores in repeats) if repeats else None,
        gap=gap,
        worlds_needed=needed,
        dollars_needed=None if needed is None or dollars is None else 2 * needed * dollars / len(scored),
        variance=split,
        mix=cheapest_mix(scored, split),
    )
