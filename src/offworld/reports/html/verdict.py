"""What opens a page, as values."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.analysis.bench.scores import Scores
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.rank.boards import Board
from offworld.analysis.rank.fields import Omitted
from offworld.analysis.results.averages import score_of, unit_means
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.rows import Row
from offworld.stats.estimate import Estimate


class Statement(NamedTuple):
    """A sentence that can be quoted, with what a reader has to know first."""

    sentence: str
    notes: Sequence[str] = ()
    conditions: Conditions | None = None
    board: Board | None = None


class Paired(NamedTuple):
    """Two players' episodes on the same seeds. `mean` is the verdict's estimate of A - B."""

    a: Sequence[Row]
    b: Sequence[Row]
    mean: Estimate

    def differences(self) -> dict[int, float]:
        scores_b = unit_means(self.b, score_of)
        return {world: score - scores_b[world] for world, score in unit_means(self.a, score_of).items()}


class Verdict(NamedTuple):
    """There are `parts` only where the `opening` sums up several. `left_out` holds finished episodes alone.

    It is that of a `comparison` if there are two players, and of `scores` if one played a bench.
    """

    opening: Statement
    parts: Sequence[Statement] = ()
    paired: Sequence[Paired] = ()
    left_out: Sequence[Omitted] = ()
    comparison: Comparison | None = None
    scores: Scores | None = None


def summed_up(summary: str, parts: Sequence[Statement]) -> Verdict:
    return Verdict(parts[0]) if len(parts) == 1 else Verdict(Statement(summary), parts)
