"""Waits for a run from plain or asynchronous code, and turns Ctrl-C or a cancellation into a request to stop."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Interrupted(KeyboardInterrupt, Generic[T]):
    """Raised once an interrupted run has stopped. `result` is what it would have returned."""

    def __init__(self, result: T) -> None:
        super().__init__()
        self.result = result


def wait_for(work: Coroutine[Any, Any, T], stop: Callable[[], None]) -> T:
    """Runs the work on a loop of its own, in another thread if this one has a loop running, as a notebook does."""
    loop = asyncio.new_event_loop()

    def complete() -> T:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(work)

    def stop_soon() -> None:
        # The loop may have closed meanwhile.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(stop)

    with _on_signals(stop_soon) as received:
        if _has_running_loop():
            with ThreadPoolExecutor(1) as thread:
                result = thread.submit(complete).result()
        else:
            result = complete()
    if received:
        raise Interrupted(result)
    return result


async def await_stopping(work: Coroutine[Any, Any, T], stop: Callable[[], None]) -> T:
    """If it is cancelled, the work stops in good order first, so that replies which are paid for reach the journals."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        stop()
        await task
        raise


def _has_running_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _on_signals(stop: Callable[[], None]) -> Iterator[list[int]]:
    """Calls `stop` for the first two signals, and gives those received. The third ends the process."""
    received: list[int] = []

    def on_signal(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) > 2:
            # The loop is stuck in a player's own code, and the journals are safe to abandon.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        stop()

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
