"""Plays one table with the players that are not built in."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from offworld.core.episode import Branch
from offworld.core.errors import AccessFault, Fault, JournalError, Stopped
from offworld.runs.rows import Status
from offworld.runs.seat import Bell, TableSeat
from offworld.runs.table import Table

Play = Callable[[TableSeat], Awaitable[None]]

# How long a Python player may take to return once its play is over.
FAREWELL_SECONDS = 2.0

_log = logging.getLogger(__name__)


class Sitting:
    def __init__(self, table: Table, players: Mapping[str, Play]) -> None:
        self.header = table.header
        self._table = table
        self._players = players
        self._bell = Bell()
        self._fault: tuple[str, Fault] | None = None

    @property
    def requests(self) -> int:
        return sum(meter.requests for meter in self._table.fold.meters.values())

    def halt(self) -> None:
        """No further request is sent. Replies that are on their way are still journalled."""
        self._bell.halt()

    async def play(self) -> Status:
        """Raises `AccessFault` and `JournalError`, which concern the whole run."""
        table = self._table
        table.advance()
        if not table.finished:
            await self._play_seats()
        if table.is_over:
            table.finish()
            return "finished"
        if self._fault is None:
            return "unfinished"
        seat, fault = self._fault
        table.fault(seat, str(fault))
        if isinstance(fault, AccessFault):
            raise fault
        return "fault"

    async def _play_seats(self) -> None:
        tasks = [asyncio.create_task(self._play_seat(name, play)) for name, play in self._players.items()]
        try:
            await asyncio.gather(*tasks)
        finally:
            await _cancel(*tasks)

    async def _play_seat(self, name: str, play: Play) -> None:
        seat = TableSeat(self._table, self._bell, Branch(name))
        try:
            if self.header.seats[name].spec.kind == "model":
                # It is never interrupted, since a reply that is paid for belongs in the journal.
                await play(seat)
            elif not seat.done:
                await self._supervise(seat, play)
            if not self._bell.halted.is_set():
                seat.retire("left")
        except Stopped:
            self.halt()
        except JournalError:
            raise
        except Exception as error:
            fault = error if isinstance(error, Fault) else Fault(_describe(error))
            if seat.done:
                _log.warning("Seat %s failed after its last move, and its score stands: %s", name, fault)
            else:
                self._fault = self._fault or (name, fault)
                self.halt()

    async def _supervise(self, seat: TableSeat, play: Play) -> None:
        """Runs a player that may hang, or never return."""
        playing = asyncio.ensure_future(play(seat))
        watching = asyncio.create_task(self._watch(seat))
        try:
            await asyncio.wait([playing, watching], return_when=asyncio.FIRST_COMPLETED)
            ended = playing if playing.done() else watching
            if ended.cancelled():
                raise Fault("The player cancelled itself.")
            ended.result()
        finally:
            await _cancel(playing, watching)

    async def _watch(self, seat: TableSeat) -> None:
        while not seat.done:
            with suppress(TimeoutError):
                async with asyncio.timeout(seat.thinking_left()):
                    await self._bell.wait()
            seat.enforce_budgets()
        await asyncio.sleep(FAREWELL_SECONDS)


async def _cancel(*tasks: asyncio.Future[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _describe(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {str(error)[:300]} ({place.filename}, line {place.lineno})"
