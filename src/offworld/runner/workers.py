"""Processes that play the episodes in which no model sits."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from offworld.core.errors import Fault
from offworld.journal.records import Header, Status
from offworld.players.cost_limit import CostLimit
from offworld.runner.episode import EpisodeRunner
from offworld.runner.roster import Roster
from offworld.runner.table import open_table

T = TypeVar("T")

# A forked child would share the parent's locks and its end of the lifeline.
SPAWN = multiprocessing.get_context("spawn")


@contextmanager
def without_main() -> Iterator[None]:
    """A process that is spawned meanwhile does not run the user's script again, so the script needs no guard."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


class Workers:
    def __init__(self, count: int) -> None:
        self._their_end, self._lifeline = SPAWN.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(count, SPAWN, initializer=_start, initargs=(self._their_end,))

    async def play(self, path: Path, header: Header) -> Status:
        try:
            return await self.call(_play, path, header)
        except BrokenProcessPool:
            if self._lifeline.closed:
                return "unfinished"
            raise Fault("A worker process died. If a py: player ends its process, --jobs 1 shows how.") from None

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        with without_main():
            running = self._pool.submit(function, *arguments)
        return await asyncio.wrap_future(running)

    def halt(self) -> None:
        """Ends the workers at once, which is safe because every input is already in a journal."""
        self._lifeline.close()

    def close(self) -> None:
        self._pool.shutdown()
        self._lifeline.close()
        self._their_end.close()


def _start(lifeline: Any) -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()


def _exit_with_parent(lifeline: Any) -> None:
    """The pipe closes when the parent halts or is killed, so no worker is left writing to a journal."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _play(path: Path, header: Header) -> Status:
    roster = Roster({each.player: each.spec for each in header.seats.values()}, capped=False)
    players = roster.players(header, CostLimit(None))
    with open_table(path, header) as table:
        return asyncio.run(EpisodeRunner(table, players).play())
