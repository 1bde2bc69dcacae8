"""Plays a backlog of episodes, several at a time, until it is done or has to stop."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from offworld.core.errors import OffworldError
from offworld.journal.records import Header, Status
from offworld.players.cost_limit import CostLimit
from offworld.players.kinds import Kind
from offworld.runner.episode import EpisodeRunner, Host
from offworld.runner.estimate import dollars_per_episode
from offworld.runner.roster import Roster
from offworld.runner.table import open_table
from offworld.runner.workers import Workers

MAX_JOBS = 512
MAX_WORKERS = 32
# How long a stopping run waits for replies that are already paid for.
GRACE_SECONDS = 10.0

Listener = Callable[[Path, Status], None]


class Executor:
    """Models share one cost limit and outside seats one host, so they play in this process. The rest go to workers."""

    def __init__(
        self, roster: Roster, cost_limit: CostLimit, jobs: int | None, on_end: Listener, known_to_fit: bool = False
    ) -> None:
        """Unless the episodes are `known_to_fit` under the cost limit, an estimate decides how many start at once."""
        self._known_to_fit = known_to_fit
        self._episode_dollars = 0.0
        self._door = asyncio.Lock()
        self._table_closed = asyncio.Event()
        self.roster = roster
        self._cost_limit = cost_limit
        self._jobs = jobs
        self._on_end = on_end
        self._runners: set[EpisodeRunner] = set()
        self._workers: Workers | None = None
        self._host: Host | None = None
        self._lanes: list[asyncio.Task[None]] = []
        self._past_requests = 0
        self.halted = False
        # Once it is set, no episode starts, and those in play go on to their end.
        self.closed = False
        self._error: OffworldError | None = None

    @property
    def requests(self) -> int:
        """The model requests answered so far in the episodes that this run has taken up."""
        return self._past_requests + sum(runner.requests for runner in tuple(self._runners))

    @property
    def awaits_models(self) -> bool:
        return any(runner.header.is_billed for runner in self._runners)

    async def run(self, backlog: Mapping[Path, Header], host: Host | None = None) -> None:
        """Raises the first error that concerns the whole run, once everything has stopped. The roster stays open."""
        self._host = host
        local = sum(_suits_worker(header) for header in backlog.values())
        cores = os.cpu_count() or 1
        kinds = kinds_in(backlog.values())
        usual = usual_jobs(kinds) or cores
        jobs = min(self._jobs or usual, len(backlog), MAX_JOBS)
        if jobs > 1 and local:
            # A Python player may spend its time waiting, and a bot never does.
            may_wait = any(kind.plays_in_worker and not kind.is_built_in for kind in kinds)
            self._workers = Workers(min(self._jobs or cores, local, MAX_WORKERS if may_wait else cores))
        if self._cost_limit.limit is not None and not self._known_to_fit and any(kind.is_billed for kind in kinds):
            self._episode_dollars = dollars_per_episode(list(backlog.values()))
        queue = iter(backlog.items())
        self._lanes = [asyncio.create_task(self._lane(queue)) for _ in range(jobs)]
        try:
            endings = await asyncio.gather(*self._lanes, return_exceptions=True)
        except BaseException:
            self.halt()
            raise
        finally:
            if self._workers:
                self._workers.close()
        for ending in endings:
            if isinstance(ending, Exception):
                raise ending
        if self._error:
            raise self._error

    def halt(self) -> None:
        """Starts nothing more. Called again, or after the grace period, it drops the replies still on their way."""
        if self.halted:
            for lane in self._lanes:
                lane.cancel()
            return
        self.halted = True
        asyncio.get_running_loop().call_later(GRACE_SECONDS, self.halt)
        for runner in self._runners:
            runner.halt()
        if self._workers:
            self._workers.halt()

    async def _lane(self, queue: Iterator[tuple[Path, Header]]) -> None:
        for path, header in queue:
            # A match of bots never waits, and would otherwise keep Ctrl-C from being seen.
            await asyncio.sleep(0)
            async with self._door:
                while not self._has_room():
                    self._table_closed.clear()
                    await self._table_closed.wait()
            if self.halted or self.closed or self._cost_limit.exhausted:
                return
            try:
                self._on_end(path, await self._play(path, header))
            except Exception as error:
                if not self.halted:
                    self.halt()
                if not isinstance(error, OffworldError):
                    raise
                self._error = self._error or error

    def _has_room(self) -> bool:
        """Whether the money left should finish one more episode beside those in play. Half-played ones buy nothing."""
        if self._cost_limit.limit is None or not self._runners:
            return True
        spent = [runner.dollars for runner in self._runners]
        each = max(self._episode_dollars, *spent)
        return each * (len(spent) + 1) - sum(spent) <= self._cost_limit.limit - self._cost_limit.spent

    async def _play(self, path: Path, header: Header) -> Status:
        if self._workers and _suits_worker(header):
            return await self._workers.play(path, header)
        with open_table(path, header) as table:
            runner = EpisodeRunner(table, self.roster.players(header, self._cost_limit), self._host)
            self._runners.add(runner)
            try:
                return await runner.play()
            finally:
                self._runners.remove(runner)
                self._past_requests += runner.requests
                self._episode_dollars = max(self._episode_dollars, runner.dollars)
                self._table_closed.set()


def kinds_in(headers: Iterable[Header]) -> list[Kind]:
    """One for each player, however many episodes it plays."""
    distinct = {each.spec.model: each for header in headers for each in header.seats.values()}
    return [each.kind for each in distinct.values()]


def usual_jobs(kinds: Iterable[Kind]) -> int | None:
    return min((kind.usual_jobs for kind in kinds if kind.usual_jobs), default=None)


def _suits_worker(header: Header) -> bool:
    return all(kind.plays_in_worker for kind in header.kinds)
