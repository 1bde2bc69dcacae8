"""Sends a backlog to a cluster in batches, no more at a time than its workers can play."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Mapping
from itertools import count, islice, takewhile
from pathlib import Path

from offworld.core.errors import OffworldError, UsageError
from offworld.journal.records import Header
from offworld.planning.layout import journal_paths
from offworld.planning.plan import Plan
from offworld.players.cost_limit import CostLimit
from offworld.players.kinds import kind_of
from offworld.runner.cluster.allowances import Allowance, Allowances
from offworld.runner.cluster.batch import Batch, Spending, Terms, spending_of
from offworld.runner.cluster.lease import Lease, batch_lock
from offworld.runner.cluster.link import Link, connect, read_address
from offworld.runner.cluster.runner import EXIT_SECONDS
from offworld.runner.estimate import dollars_per_episode
from offworld.runner.executor import GRACE_SECONDS, MAX_JOBS, Listener, kinds_in, usual_jobs

# Quick episodes go in batches that take about this long, beside which a task's own cost is small.
BATCH_SECONDS = 2.0
MAX_BATCH = 200
_CENSUS_SECONDS = 1.0

_log = logging.getLogger(__name__)


def check_plan(address: str, plan: Plan) -> None:
    """Raises `UsageError` for what is wrong before any cluster is asked."""
    read_address(address)
    for name, spec in plan.players.items():
        if kind_of(spec).is_outside:
            raise UsageError(
                f"{name!r} reaches its seat through this command's own server, so it cannot play on a cluster. "
                "Leave out --scheduler."
            )


class Dispatcher:
    """Stands in for an `Executor`, and is stopped and watched like one."""

    def __init__(self, address: str, folder: Path, cost_limit: CostLimit, jobs: int | None, on_end: Listener) -> None:
        self._address = read_address(address)
        self._folder = folder
        self._cost_limit = cost_limit
        self._jobs = jobs
        self._on_end = on_end
        self._has_models = False
        self._usual_jobs: int | None = None
        self._queue: deque[tuple[Path, Header]] = deque()
        self._numbers = count(1)
        self._in_play: dict[int, Batch] = {}
        self._changed = asyncio.Event()
        self._threads = 0
        self._batch_size = 1
        self._error: OffworldError | None = None
        self.requests = 0
        self.halted = False
        self.closed = False

    @property
    def awaits_models(self) -> bool:
        return self._has_models and bool(self._in_play)

    async def run(self, backlog: Mapping[Path, Header]) -> None:
        """Raises the first error that concerns the whole run, once everything has stopped."""
        self._queue.extend((path.absolute(), header) for path, header in backlog.items())
        begun = journal_paths(self._folder)
        self._spending = spending_of((path.absolute(), backlog[path]) for path in begun if path in backlog)
        kinds = kinds_in(backlog.values())
        self._has_models = any(kind.is_billed for kind in kinds)
        self._usual_jobs = usual_jobs(kinds)
        capped = self._cost_limit.limit is not None and self._has_models
        self._allowances = Allowances(self._cost_limit, dollars_per_episode(list(backlog.values())) if capped else 0.0)
        self._lease = Lease(self._folder)
        players = {each.player: each.spec for header in backlog.values() for each in header.seats.values()}
        played = (header.conditions for header in backlog.values())
        conditions = list({(each.world_id, each.key): each for each in played}.values())
        sources = {name: source for name, spec in players.items() if (source := kind_of(spec).source_hash())}
        self._work = asyncio.create_task(
            self._dispatch(Terms(self._lease.path, Path.cwd(), players, conditions, capped, sources))
        )
        try:
            await asyncio.wait([self._work])
        finally:
            self._lease.remove()
        if not self._work.cancelled():
            self._work.result()
        if self._error:
            raise self._error

    def halt(self) -> None:
        """Tells the workers to stop. Called again, or after their grace period, it waits for them no longer."""
        self._lease.end()
        if self.halted or not (self._in_play and self._threads):
            self._work.cancel()
        self.halted = True
        patience = 2 * EXIT_SECONDS + (GRACE_SECONDS if self.awaits_models else 0)
        asyncio.get_running_loop().call_later(patience, self._work.cancel)

    async def _dispatch(self, terms: Terms) -> None:
        async with connect(self._address, terms) as link:
            await link.check_workers()
            self._threads = await link.threads()
            async with asyncio.TaskGroup() as tasks:
                census = tasks.create_task(self._count_threads(link))
                while self._in_play or self._has_more:
                    while self._has_more and (next_up := self._next_batch()):
                        tasks.create_task(self._play(link, *next_up))
                    await self._changed.wait()
                    self._changed.clear()
                census.cancel()

    @property
    def _has_more(self) -> bool:
        return bool(self._queue) and not (self.halted or self.closed or self._cost_limit.exhausted)

    def _next_batch(self) -> tuple[Batch, Allowance] | None:
        playing = sum(batch.jobs for batch in self._in_play.values())
        usual = self._usual_jobs or self._threads
        at_once = min(self._jobs or usual, playing + len(self._queue))
        idle = self._threads - len(self._in_play)
        if idle <= 0 or at_once <= playing:
            return None
        size, jobs = self._shape(min(MAX_JOBS, math.ceil((at_once - playing) / idle)))
        if not (allowance := self._allowances.grant(size, at_once)):
            return None
        episodes = dict(self._queue.popleft() for _ in range(allowance.episodes))
        batch = Batch(next(self._numbers), episodes, min(jobs, len(episodes)), None)
        self._in_play[batch.number] = batch
        return batch, allowance

    def _shape(self, jobs: int) -> tuple[int, int]:
        """How many episodes the next batch takes, and how many of them it plays at once, which is at most `jobs`."""
        # A bot never waits, so a thread gains nothing by playing two at once.
        in_turn = (
            all(kind.is_built_in or (jobs == 1 and not kind.is_billed) for kind in header.kinds)
            for _, header in self._queue
        )
        ahead = sum(takewhile(bool, islice(in_turn, max(jobs, self._batch_size))))
        if ahead < jobs:
            return jobs, jobs
        # The last batches are smaller, so that the workers end together.
        return min(ahead, self._batch_size, math.ceil(len(self._queue) / (2 * self._threads))), 1

    async def _play(self, link: Link, batch: Batch, allowance: Allowance) -> None:
        try:
            before = self._spent_on(batch)
            limit = None if allowance.dollars is None else before.dollars + allowance.dollars
            report = await link.play(batch._replace(limit=limit))
            batch_lock(self._lease.path, batch.number).unlink(missing_ok=True)
            self._spending |= report.spending
            after = self._spent_on(batch)
            self.requests += after.requests - before.requests
            self._allowances.settle(allowance, after.dollars - before.dollars, report.in_doubt, report.out_of_money)
            if report.seconds and not after.requests:
                fitting = int(BATCH_SECONDS * len(batch.episodes) / report.seconds)
                self._batch_size = max(1, min(fitting, 4 * self._batch_size, MAX_BATCH))
            if report.out_of_money:
                left = [each for each in batch.episodes.items() if report.statuses.get(each[0]) in (None, "unfinished")]
                self._queue.extendleft(reversed(left))
            for path, status in report.statuses.items():
                self._on_end(self._folder / path.relative_to(self._folder.absolute()), status)
            if report.error:
                raise report.error
        except OffworldError as error:
            self._fail(error)
        finally:
            del self._in_play[batch.number]
            self._changed.set()

    def _spent_on(self, batch: Batch) -> Spending:
        known = [self._spending[path] for path in batch.episodes if path in self._spending]
        return Spending(sum(each.requests for each in known), sum(each.dollars for each in known))

    async def _count_threads(self, link: Link) -> None:
        """Workers come and go."""
        try:
            while True:
                await asyncio.sleep(_CENSUS_SECONDS)
                before, self._threads = self._threads, await link.threads()
                if before and not self._threads:
                    _log.warning("The scheduler has no workers left. Waiting for one; Ctrl-C stops.")
                self._changed.set()
        except OffworldError as error:
            self._threads = 0
            self._fail(error)

    def _fail(self, error: OffworldError) -> None:
        # A worker that is told to stop may fail for that reason alone.
        if not self.halted:
            self._error = error
            self.halt()
