"""Which seeds count when their number may have depended on the results.

They are taken in the order planned. Taking them as they finish would favour whoever's bad episodes run longest.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from offworld.analysis.compare.repeats import same_seats
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.planning.plan import DUELS, Stopping
from offworld.stats.betting import Gambler
from offworld.stats.estimate import differences_of
from offworld.stats.signs import Record, sign_p
from offworld.stats.verdict import Rule


def stopping_of(rows: Sequence[Row]) -> Stopping:
    """Rows make a duel only if they all agree on its order. Any other mixture counts as an extended run."""
    places = {(row.seed, row.place) for row in rows}
    kinds = {place.stopping if place else "fixed" for _, place in places}
    if kinds <= {"fixed"}:
        return "fixed"
    order = {(seed, place.index) for seed, place in places if place}
    agreed = len(order) == len({seed for seed, _ in order}) == len({index for _, index in order})
    if agreed and kinds <= set(DUELS):
        return "strict-duel" if "strict-duel" in kinds else "duel"
    return "extended"


def seeds_behind_unfinished(groups: Sequence[Sequence[Row]]) -> list[int]:
    """Of the seeds that every group began, in the order planned: the first that is still in play, and the rest.

    None of them if that would leave nothing. Unfinished episodes then count as missing scores, which is valid too.
    """
    by_seed = [grouped(rows, lambda row: row.seed) for rows in groups]
    begun = {seed: [own[seed] for own in by_seed] for seed in set.intersection(*map(set, by_seed))}

    def planned(seed: int) -> tuple[float, int]:
        return min((row.place.index for rows in begun[seed] for row in rows if row.place), default=math.inf), seed

    order = sorted(begun, key=planned)
    first = next((index for index, seed in enumerate(order) if _in_play(begun[seed])), 0)
    return order[first:] if first else []


class Step(NamedTuple):
    """Where a duel stands. `lead` is the mean of A - B, and `p` is the evidence for whoever has that lead."""

    record: Record = Record()
    lead: float = 0.0
    p: float = 1.0


class DuelTally:
    """Takes a duel's episodes in any order, and counts a seed once it and all before it are whole.

    It stops at the first verdict, so a live duel and a later look at its folder count the same seeds.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.seeds: list[int] = []
        self.steps: list[Step] = []
        self.decided = False
        # What A has gained on the seeds that it won, and B on those that it did.
        self._gains = [0.0, 0.0]
        self._gamblers = [Gambler(rule.reach) for _ in "ab"] if rule.strict and rule.reach else []
        self._waiting: defaultdict[int, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))

    def add(self, a: Sequence[Row] = (), b: Sequence[Row] = ()) -> None:
        for side, rows in enumerate((a, b)):
            for row in rows:
                if row.place and row.score is not None:
                    self._waiting[row.place.index][side].append(row)
        while not self.decided and all(map(is_whole, self._waiting[len(self.seeds)])):
            rows_a, rows_b = self._waiting.pop(len(self.seeds))
            self.seeds.append(rows_a[0].seed)
            self.count(fmean(row.score or 0 for row in rows_a), fmean(row.score or 0 for row in rows_b))

    def count(self, a: float, b: float) -> None:
        """Takes the two players' mean scores on the next seed."""
        (difference,) = differences_of([a], [b])
        wins, losses, ties = self.steps[-1].record if self.steps else Record()
        record = Record(wins + (difference > 0), losses + (difference < 0), ties + (not difference))
        self._gains[difference < 0] += abs(difference)
        (total,) = differences_of(self._gains[:1], self._gains[1:])
        if abs(difference) > (self.rule.reach or math.inf):
            # The range is broken, and no bet on the mean can be trusted again.
            self._gamblers = []
        for gambler, sign in zip(self._gamblers, (1, -1), strict=False):
            gambler.add(sign * difference)
        self.steps.append(Step(record, total / sum(record), self._p(record, total)))
        self.decided = self.steps[-1].p < self.rule.alpha

    def _p(self, record: Record, lead: float) -> float:
        if not lead:
            return 1.0
        if self.rule.strict:
            return self._gamblers[lead < 0].p if self._gamblers else 1.0
        wins, losses, _ = record if lead > 0 else record.reversed
        return sign_p(wins, losses, anytime=True)


def _in_play(groups: Sequence[Sequence[Row]]) -> bool:
    """Whether one seed has an unfinished episode, or lacks some that would even out the seats."""
    if any(row.status == "unfinished" for rows in groups for row in rows):
        return True
    return any(rows[0].place and not is_whole(rows) for rows in groups) and not same_seats(*groups)


def is_whole(rows: Sequence[Row]) -> bool:
    return bool(rows) and all(row.place and len(rows) >= row.place.episodes for row in rows)
