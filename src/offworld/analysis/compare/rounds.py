"""Which pairs of a bench count. It plays rounds of one pair in each world, and is judged at the end of each."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from offworld.analysis.compare.pairs import Pair, lead_of, references_of, skill_if_known
from offworld.analysis.compare.sequence import is_whole
from offworld.analysis.compare.sides import Side
from offworld.analysis.results.conditions import facts_if_installed
from offworld.analysis.results.rows import Row, in_bench
from offworld.stats.estimate import ALPHA, differences_of
from offworld.stats.signs import Record, record_of, sign_p

# One player's episodes on one seed, by their repeat and seat.
_Episodes = dict[tuple[int, str], Row]


class RoundTally:
    """Takes a bench's episodes in any order, and counts a round once it and all before it are whole.

    It stops at the first verdict, so a live bench and a later look at its folder count the same pairs.
    `p` is the evidence for whoever has won more often.
    """

    def __init__(self, worlds: int) -> None:
        self.rounds = 0
        self.record = Record()
        self.p = 1.0
        self.decided = False
        self._worlds = worlds
        self._pairs: list[Pair] = []
        self._waiting: defaultdict[int, dict[str, tuple[_Episodes, _Episodes]]] = defaultdict(dict)

    def add(self, a: Sequence[Row] = (), b: Sequence[Row] = ()) -> None:
        for side, rows in enumerate((a, b)):
            for row in rows:
                if row.place and in_bench(row) and row.score is not None:
                    self._waiting[row.place.index].setdefault(row.world_id, ({}, {}))[side][row.repeat, row.seat] = row
        while not self.decided:
            sides = ([list(own.values()) for own in both] for both in self._waiting[self.rounds].values())
            pairs = [_pair(*both) for both in sides if all(map(is_whole, both))]
            if len(pairs) < self._worlds:
                return
            self.count(pairs)

    def count(self, pairs: Sequence[Pair]) -> None:
        """Takes the next round."""
        self.rounds += 1
        self._pairs += pairs
        added = record_of([pair.lowest for pair in pairs])
        wins, losses, _ = self.record = Record(*(was + now for was, now in zip(self.record, added, strict=True)))
        self.p = sign_p(max(wins, losses), min(wins, losses), anytime=True)
        self.decided = self.p < ALPHA and (wins - losses) * lead_of(self._pairs, skill_if_known(self._pairs)) > 0

    def counts(self, row: Row) -> bool:
        return row.place is not None and in_bench(row) and row.place.index < self.rounds


def is_bench(a: Side, b: Side) -> bool:
    """Whether the two played one bench. Players who were each benched alone may have met other levels."""
    of_a, of_b = (
        {
            (row.world_id, row.place.index): (row.seed, row.level, row.key)
            for row in side.rows
            if row.place and in_bench(row)
        }
        for side in (a, b)
    )
    return bool(of_a and of_b) and not a.control and all(of_b.get(place, own) == own for place, own in of_a.items())


def tally_of(a: Sequence[Row], b: Sequence[Row]) -> RoundTally:
    tally = RoundTally(len({row.world_id for row in (*a, *b) if in_bench(row)}))
    tally.add(a, b)
    return tally


def whole_rounds(rows: Sequence[Row]) -> list[Row]:
    """Of a player who was benched alone, round by round, up to the first that lacks a score."""
    # Against itself it ties in every pair, so no verdict cuts the count short.
    counted = filter(tally_of(rows, rows).counts, rows)
    return sorted(counted, key=lambda row: row.place.index if row.place else 0)


def levels_on_offer(rows: Sequence[Row]) -> int:
    """The sets of conditions that a bench could have come to play. Which it did play depends on the results."""
    facts = map(facts_if_installed, {row.world_id for row in rows if in_bench(row)})
    return sum(max(1, len(each.levels)) if each else 1 for each in facts)


def _pair(a: Sequence[Row], b: Sequence[Row]) -> Pair:
    score_a, score_b = (fmean(row.score or 0 for row in rows) for rows in (a, b))
    (seen,) = differences_of([score_a], [score_b])
    return Pair(a[0].world, a[0].level, a[0].seed, (score_a, score_b), references_of([*a, *b]), seen, seen, seen)
