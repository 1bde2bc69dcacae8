"""Shares a run's cost limit among the batches in play."""

from typing import NamedTuple

from offworld.players.cost_limit import CostLimit

_LEAST_DOLLARS = 0.001


class Allowance(NamedTuple):
    """`dollars` are None without a limit. It is `everything` if no more could have been given."""

    episodes: int
    dollars: float | None
    everything: bool = False


class Allowances:
    """A worker holds each request to its batch's allowance, and the allowances add up to no more than is left."""

    def __init__(self, cost_limit: CostLimit, episode_dollars: float) -> None:
        self._cost_limit = cost_limit
        self._episode_dollars = episode_dollars
        self._out: list[float] = []

    def grant(self, episodes: int, at_once: int) -> Allowance | None:
        """Money for up to `episodes` of the `at_once` in play. None if that has to wait for a batch to end."""
        if self._cost_limit.limit is None:
            return Allowance(episodes, None)
        room = max(0.0, self._cost_limit.room)
        free = max(0.0, room - sum(self._out))
        # Half-played episodes buy nothing, so only as many start as the money should finish.
        if episodes * self._episode_dollars > free:
            episodes = int(free / self._episode_dollars)
        if episodes:
            dollars = min(free, episodes * max(self._episode_dollars, room / at_once))
        elif self._out:
            return None
        else:
            episodes, dollars = 1, room
        everything = not self._out and dollars == room
        self._out.append(dollars)
        return Allowance(episodes, dollars, everything)

    def settle(self, allowance: Allowance, billed: float, in_doubt: float, ran_out: bool) -> None:
        self._cost_limit.spent += billed
        self._cost_limit.in_doubt += in_doubt
        if allowance.dollars is None:
            return
        self._out.remove(allowance.dollars)
        # What ran out is doubled, until it is enough or it is everything.
        needed = max(2 * allowance.dollars, _LEAST_DOLLARS) if ran_out else billed
        self._episode_dollars = max(self._episode_dollars, needed / allowance.episodes)
        self._cost_limit.exhausted |= ran_out and allowance.everything
