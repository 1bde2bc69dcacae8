"""Which worlds count when their number depended on the results.

They are taken in the order planned. Taking them as they finish would favour whoever's bad episodes run longest.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from offworld.runs.rows import DUELS, Row, Stopping
from offworld.stats.betting import Gamblers
from offworld.stats.estimate import differences_of
from offworld.stats.rule import Rule
from offworld.stats.sequential import MixtureT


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
    """Of the seeds that every group began, in the order planned: the first with an unfinished episode, and the rest."""
    begun = set.intersection(*({row.seed for row in rows} for rows in groups))
    indexes: dict[int, float] = dict.fromkeys(begun, math.inf)
    unfinished = set()
    for row in (row for rows in groups for row in rows if row.seed in begun):
        if row.place:
            indexes[row.seed] = min(indexes[row.seed], row.place.index)
        if row.status == "unfinished":
            unfinished.add(row.seed)
    order = sorted(begun, key=lambda seed: (indexes[seed], seed))
    return next((order[index:] for index, seed in enumerate(order) if seed in unfinished), [])


class Referee:
    """Takes a duel's episodes in any order, and counts a world once it and all before it are whole.

    It stops at the first verdict, so a live duel and a later look at its folder count the same worlds.
    """

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.seeds: list[int] = []
        self.a: list[float] = []
        self.b: list[float] = []
        self.decided = False
        self._evidence = MixtureT() if not rule.strict else Gamblers(rule.reach or math.inf)
        self._waiting: defaultdict[int, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))

    def add(self, a: Sequence[Row] = (), b: Sequence[Row] = ()) -> None:
        for side, rows in enumerate((a, b)):
            for row in rows:
                if row.place and row.score is not None:
                    self._waiting[row.place.index][side].append(row)
        while not self.decided and all(map(_is_whole, self._waiting[len(self.seeds)])):
            rows_a, rows_b = self._waiting.pop(len(self.seeds))
            self.seeds.append(rows_a[0].seed)
            self.count(fmean(row.score or 0 for row in rows_a), fmean(row.score or 0 for row in rows_b))

    def count(self, a: float, b: float) -> None:
        """Takes the two players' mean scores on the next world."""
        self.a.append(a)
        self.b.append(b)
        (difference,) = differences_of([a], [b])
        if self.rule.reach is not None and abs(difference) > self.rule.reach and self.rule.strict:
            # The range is broken, and no bet can be trusted again.
            self.rule, self._evidence = self.rule._replace(reach=None), Gamblers(math.inf)
        self._evidence.add(difference)
        self.decided = self._evidence.p < self.rule.alpha


def _is_whole(rows: Sequence[Row]) -> bool:
    return bool(rows) and all(row.place and len(rows) >= row.place.episodes for row in rows)
