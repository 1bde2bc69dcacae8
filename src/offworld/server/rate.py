"""A limit on how fast one seat may call."""

from collections.abc import Hashable
from time import monotonic

CALLS_PER_SECOND = 100
BURST = 500


class RateLimit:
    """A token bucket for each caller, kept as the time at which it will be full again."""

    def __init__(self) -> None:
        self._full_at: dict[Hashable, float] = {}
        self._sweep_at = 0.0

    def admits(self, caller: Hashable) -> bool:
        now = monotonic()
        if now > self._sweep_at:
            self._full_at = {each: time for each, time in self._full_at.items() if time > now}
            self._sweep_at = now + BURST / CALLS_PER_SECOND
        full_at = max(now, self._full_at.get(caller, now)) + 1 / CALLS_PER_SECOND
        if full_at - now > BURST / CALLS_PER_SECOND:
            return False
        self._full_at[caller] = full_at
        return True
