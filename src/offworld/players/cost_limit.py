"""The dollar cap of a run, shared by all of its seats."""

import asyncio
import math
from collections import deque

from offworld.core.errors import Stopped


class CostLimit:
    """Each request sets its worst case aside before it is sent, so that requests in flight cannot pass the limit.

    All callers are on one event loop. They are served in order, so small requests cannot starve a large one.
    """

    def __init__(self, limit: float | None, spent: float = 0.0) -> None:
        self.limit = limit
        self.spent = spent
        self.exhausted = False
        self.in_doubt = 0.0
        self._reserved: list[float] = []
        self._queue: deque[asyncio.Event] = deque()

    @property
    def room(self) -> float:
        """What may still be spent, the requests in flight included."""
        return math.inf if self.limit is None else self.limit - self.spent - self.in_doubt

    async def reserve(self, dollars: float) -> None:
        """Waits until `dollars` fit beside the requests in flight. Raises `Stopped` once any request can never fit."""
        woken = asyncio.Event()
        self._queue.append(woken)
        try:
            while not (self._fits(dollars) and self._queue[0] is woken):
                await woken.wait()
                woken.clear()
            self._reserved.append(dollars)
        finally:
            self._queue.remove(woken)
            self._wake_next()

    def settle(self, reserved: float, billed: float, in_doubt: bool = False) -> None:
        """Ends one reservation. Every `reserve` that returns is settled once, whatever became of its request.

        A request whose cost is `in_doubt`, such as one whose reply was lost, counts in full against the limit.
        """
        self._reserved.remove(reserved)
        self.spent += billed
        self.in_doubt += max(0.0, reserved - billed) if in_doubt else 0.0
        self._wake_next()

    def _fits(self, dollars: float) -> bool:
        if self.limit is None:
            return True
        room = self.room
        if self.exhausted or dollars > room:
            self.exhausted = True
            raise Stopped(
                f"${self.spent:.2f} of ${self.limit:.2f} is spent, and the next request could pass the limit."
            )
        return sum(self._reserved) + dollars <= room

    def _wake_next(self) -> None:
        if self._queue:
            self._queue[0].set()
