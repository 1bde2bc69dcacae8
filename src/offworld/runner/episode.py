"""Plays one table with the players that are not built in."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any, Protocol

from offworld.core.episode import Branch
from offworld.core.errors import AccessFault, Fault, JournalError, Stopped
from offworld.core.secrets import HIDDEN, known_secrets
from offworld.journal.records import Status
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import Table

Play = Callable[[TableSeat], Awaitable[None]]

_log = logging.getLogger(__name__)


class Host(Protocol):
    """Lets outside agents reach their seats."""

    @property
    def join_timeout(self) -> float: ...

    def hosting(self, table: Table, seats: Mapping[str, TableSeat]) -> AbstractContextManager[Mapping[str, Play]]:
        """Keeps these seats reachable, and gives a player for each that lasts as long as its agent may play."""


class EpisodeRunner:
    def __init__(self, table: Table, players: Mapping[str, Play], host: Host | None = None) -> None:
        """`players` fill the seats that are neither built in nor outside."""
        self._host = host
        self.header = table.header
        self._table = table
        self._players = players
        self._signal = TableSignal()

    @property
    def requests(self) -> int:
        return sum(meter.requests for meter in self._table.state.meters.values())

    @property
    def dollars(self) -> float:
        return sum(meter.dollars for meter in self._table.state.meters.values())

    def halt(self) -> None:
        """No further request is sent. Replies that are on their way are still journalled."""
        self._signal.halt()

    async def play(self) -> Status:
        """Raises `AccessFault` and `JournalError`, which concern the whole run."""
        table = self._table
        table.advance()
        if table.finished:
            return "finished"
        assignments = self.header.seats
        seats = {
            name: TableSeat(table, self._signal, Branch(name))
            for name in assignments
            if not assignments[name].kind.is_built_in
        }
        players = dict(self._players)
        with ExitStack() as stack:
            if outside := {name: seat for name, seat in seats.items() if assignments[name].kind.is_outside}:
                assert self._host, "outside seats need a host"
                players |= stack.enter_context(self._host.hosting(table, outside))
            # Whatever ends the play, no call may be left waiting on it.
            stack.callback(self.halt)
            tasks = [asyncio.create_task(self._play_seat(seats[name], play)) for name, play in players.items()]
            try:
                await asyncio.gather(*tasks)
            finally:
                await _cancel(*tasks)
            return self._close()

    def _close(self) -> Status:
        table = self._table
        seat, error = self._signal.failure or ("", None)
        if isinstance(error, JournalError):
            raise error
        if table.is_over:
            table.finish()
            return "finished"
        if error is None:
            return "unfinished"
        table.fault(seat, self._describe(error))
        if isinstance(error, AccessFault):
            raise error
        return "fault"

    async def _play_seat(self, seat: TableSeat, play: Play) -> None:
        try:
            if self.header.seats[seat.name].kind.is_billed:
                # It is never interrupted, since a reply that is paid for belongs in the journal.
                await play(seat)
            elif not seat.done:
                await self._supervise(seat, play)
                if not (seat.done or self._table.state.meters[seat.name].calls):
                    raise Fault("The player ended without making a call. Is `await` missing before `seat.call`?")
            if not self._signal.halted.is_set():
                seat.retire("left")
        except Stopped:
            self.halt()
        except Exception as error:
            if seat.done and not isinstance(error, JournalError):
                _log.warning(
                    "Seat %s failed after its last move. Its score stands. %s", seat.name, self._describe(error)
                )
            else:
                seat.fail(error)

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
        """Holds a seat to its time limits."""
        kind = self.header.seats[seat.name].kind
        if self._host:
            await self._await_arrival(seat, self._host.join_timeout)
        while not seat.done:
            limits = [limit for limit in (seat.thinking_left(), seat.deadline_left()) if limit is not None]
            with suppress(TimeoutError):
                async with asyncio.timeout(min(limits, default=None)):
                    await self._signal.wait()
            self._signal.raise_if_halted()
            seat.enforce_budgets()
            seat.enforce_deadline()
            if kind.hung_after_turns and seat.silent_turns >= kind.hung_after_turns and not seat.done:
                raise Fault(f"The agent hung: it made no call in {kind.hung_after_turns} turns, and was ended.")
        await seat.pause(kind.farewell_seconds)

    async def _await_arrival(self, seat: TableSeat, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                while seat.is_absent:
                    await self._signal.wait()
        except TimeoutError:
            raise Fault(f"Nobody took seat {seat.name} within {seconds:g} s. See --join-timeout.") from None

    def _describe(self, error: Exception) -> str:
        """A player's own error may repeat its key, which must not reach the journal."""
        secrets = known_secrets(assignment.spec.api_key_env for assignment in self.header.seats.values())
        message = secrets.sub(HIDDEN, str(error))
        if isinstance(error, Fault):
            return message
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__}: {message[:300]} ({place.filename}, line {place.lineno})"


async def _cancel(*tasks: asyncio.Future[Any]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
