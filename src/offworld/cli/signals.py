"""Ctrl-C and SIGTERM as a request to stop."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """Calls `stop` on the running loop for the first two signals. The third ends the process."""
    loop = asyncio.get_running_loop()
    received = 0

    def on_signal(number: int, _frame: object) -> None:
        nonlocal received
        received += 1
        if received > 2:
            # The loop is stuck in a player's own code, and the journals are safe to abandon.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        loop.call_soon_threadsafe(stop)

    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
