"""What a bench's episodes cost: by the estimate at first, and then by the bills of those that are finished."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from offworld.journal.records import Header
from offworld.planning.inventory import Summary
from offworld.planning.layout import episode_name
from offworld.planning.seed_history import lineup_of
from offworld.players.model import Estimate
from offworld.runner.estimate import Estimator

# A round that the limit cuts short buys nothing, so one begins only with this much more than it should cost.
_MARGIN = 1.25


class Prices:
    def __init__(self, players: Collection[str], world_ids: Collection[str]) -> None:
        self._players, self._world_ids = players, world_ids
        self.estimator = Estimator()
        self._bills: dict[bytes, list[Summary]] = {}
        self._begun: dict[str, Summary] = {}

    def learn(self, held: Iterable[Summary]) -> None:
        """Takes all that the folder holds."""
        self._begun = {episode_name(each.header): each for each in held}
        self._bills = defaultdict(list)
        for each in self._begun.values():
            is_own = _player(each.header) in self._players and each.header.conditions.world_id in self._world_ids
            if each.result and is_own and each.header.is_billed:
                self._bills[lineup_of(each.header)].append(each)

    def bills(self, episodes: Iterable[Header]) -> int:
        """How many finished episodes the prices rest on. 0 until there is one of each player who is billed."""
        known = {_player(first.header) for first, *_ in self._bills.values()}
        are_known = all(_player(header) in known for header in episodes if header.is_billed)
        return sum(map(len, self._bills.values())) if are_known else 0

    def of(self, episodes: Sequence[Header]) -> list[float]:
        """Where a player has no bill under some conditions, its estimate is scaled as its other bills were."""
        billed: defaultdict[str, float] = defaultdict(float)
        estimated: defaultdict[str, float] = defaultdict(float)
        if not all(lineup_of(header) in self._bills for header in episodes):
            for first, *rest in self._bills.values():
                billed[_player(first.header)] += sum(each.dollars for each in (first, *rest))
                estimated[_player(first.header)] += (1 + len(rest)) * (self._estimate(first.header).dollars or 0.0)

        def price(header: Header) -> float:
            if bills := self._bills.get(lineup_of(header)):
                return fmean(each.dollars for each in bills)
            player = _player(header)
            scale = billed[player] / estimated[player] if estimated[player] else 1.0
            return scale * (self._estimate(header).dollars or 0.0)

        return list(map(price, episodes))

    def rounds_for(self, dollars: float, episodes: Sequence[Header]) -> float:
        """How many rounds the dollars can be trusted to finish, from the one that has these episodes."""
        if not (price := sum(self.of(episodes))) or dollars == math.inf:
            return math.inf
        if dollars < self.to_buy(1, episodes):
            return 0
        return max(1, 2 + (dollars - self.to_buy(2, episodes)) // price)

    def to_buy(self, rounds: int, episodes: Sequence[Header]) -> float:
        """The room under the limit that so many rounds need, from the one that has these episodes.

        The last request must fit at its worst case too.
        """
        if rounds == 1:
            unfinished = [header for header in episodes if not self._is_finished(header)]
            return _MARGIN * self._unpaid(episodes) + self._set_aside(unfinished)
        return self._unpaid(episodes) + sum(self.of(episodes)) * (rounds - 2 + _MARGIN) + self._set_aside(episodes)

    def _is_finished(self, header: Header) -> bool:
        return bool((begun := self._begun.get(episode_name(header))) and begun.result)

    def _unpaid(self, episodes: Sequence[Header]) -> float:
        def left(header: Header, price: float) -> float:
            begun = self._begun.get(episode_name(header))
            return price if begun is None else 0.0 if begun.result else max(0.0, price - begun.dollars)

        return sum(map(left, episodes, self.of(episodes)))

    def _set_aside(self, episodes: Iterable[Header]) -> float:
        return max((self._estimate(header).set_aside for header in episodes), default=0.0)

    def _estimate(self, header: Header) -> Estimate:
        return self.estimator.share(header, next(seat for seat, each in header.seats.items() if each.evaluated))


def _player(header: Header) -> str:
    return next((each.player for each in header.seats.values() if each.evaluated), "")
