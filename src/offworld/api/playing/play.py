"""Plays a plan in a folder: its episodes, and then the reference episodes that skill needs."""

import asyncio
import dataclasses
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from offworld.analysis.results.reading import missing_references
from offworld.analysis.wording import counted
from offworld.api.playing.jobs import Job, Players, Seeds, read_request
from offworld.api.playing.progress import OnProgress, Progress
from offworld.api.playing.waiting import await_stopping, wait_for
from offworld.api.reading.loading import PathLike, Results, load
from offworld.core.errors import UsageError
from offworld.core.extras import check_version, needing_extra
from offworld.journal.file import discard
from offworld.journal.records import Header, Status
from offworld.planning.folder import Backlog, add_plan, locked, writing
from offworld.planning.inventory import Summary, first_few, summarize, take_inventory
from offworld.planning.layout import journal_paths
from offworld.planning.plan import Plan
from offworld.planning.seed_history import lineup_name, lineup_of
from offworld.players.cost_limit import CostLimit
from offworld.players.invitation import Invitation
from offworld.players.kinds import kind_of
from offworld.runner.executor import GRACE_SECONDS, Executor, Listener, kinds_in
from offworld.runner.roster import Roster

if TYPE_CHECKING:
    from offworld.runner.cluster.dispatcher import Dispatcher

MakeExecutor = Callable[[CostLimit, int | None, Listener], "Executor | Dispatcher"]

_FAULTS_SHOWN = 5
_PROGRESS_SECONDS = 0.5
# Up to this many reference episodes are over before worker processes would have started.
_FEW = 8


def run(
    world: PathLike,
    players: Players | None = None,
    *,
    seeds: Seeds | None = None,
    out: PathLike | None = None,
    max_cost: float | None = None,
    progress: OnProgress | None = None,
    **terms: Any,
) -> Results:
    """Plays episodes, and returns all that the folder then holds. The same call resumes.

    `world` is a world's name or id, or an experiment file. `terms` are the other flags of `offworld run`, and the
    world's options. After Ctrl-C the run stops in good order, and then `KeyboardInterrupt` is raised.
    """
    playing = Playing(
        read_request(world, players, {"seeds": seeds, "out": out, "max_cost": max_cost} | terms).job(), progress
    )
    return wait_for(playing.play(), playing.halt)


async def run_async(
    world: PathLike, players: Players | None = None, *, progress: OnProgress | None = None, **terms: Any
) -> Results:
    """`run` on the caller's event loop."""
    playing = Playing(read_request(world, players, terms).job(), progress)
    return await await_stopping(playing.play(), playing.halt)


def add_skill(path: PathLike, progress: OnProgress | None = None) -> int:
    """Plays the reference episodes that a run's scores lack. Returns how many of them are left unfinished."""
    folder = Path(path)
    playing = Playing(Job(Plan([]), folder), progress)
    missing = missing_references(folder, take_inventory(journal_paths(folder)).summaries)
    return wait_for(playing.play_references(missing), playing.halt)


def clear_for_references(paths: Iterable[Path]) -> None:
    """Built-in players play alike every time, so nothing is lost with a journal that is unfinished or damaged."""
    for path in paths:
        with writing(path.parent):
            path.parent.mkdir(exist_ok=True)
            if path.exists():
                discard(path)


class StopRule(Protocol):
    """Watches a plan that may end before all of it is played. It takes seeds in order, so a fault ends the run."""

    @property
    def decided(self) -> bool:
        """Whether nothing more is needed, not even of the episodes in play."""

    def begin(self, say: Callable[[str], None]) -> None:
        """Called once the folder holds the plan."""

    def note(self, episode: Summary) -> None:
        """Called for each episode that finishes."""


class Playing:
    def __init__(self, job: Job, progress: OnProgress | None, stop_rule: StopRule | None = None) -> None:
        """Raises `UsageError` before the folder is touched. On a cluster, it is the workers that need the keys."""
        self._job, self._progress, self._stop_rule = job, progress, stop_rule
        self._executor: Executor | Dispatcher | None = None
        self._stopped = False
        self._cost_limit = CostLimit(job.max_cost)
        self._stage, self._total = "episodes", 0
        self._finished: list[Summary] = []
        self._faults = 0
        self._stops_at_fault = stop_rule is not None
        self._past_requests = 0
        self._roster: Roster | None = None
        if progress is None and any(kind_of(spec).is_invited for spec in job.plan.players.values()):
            raise UsageError("An mcp or human seat needs `progress`, which is handed its invitation.")
        self._make_executor: MakeExecutor
        if job.scheduler is None:
            if any(kind_of(spec).is_outside for spec in job.plan.players.values()):
                check_version("mcp")
            self._roster = Roster(job.plan.players, job.max_cost is not None)
            self._make_executor = partial(Executor, self._roster)
        else:
            with needing_extra("cluster"):
                from offworld.runner.cluster import dispatcher
            dispatcher.check_plan(job.scheduler, job.plan)
            self._make_executor = partial(dispatcher.Dispatcher, job.scheduler, job.out)

    def halt(self) -> None:
        """Starts nothing more. Called again, it drops the replies that are on their way."""
        self._stopped = True
        if executor := self._executor:
            if executor.awaits_models and not executor.halted:
                self._say(
                    f"Stopping. Replies on their way get {GRACE_SECONDS:.0f} s to arrive; Ctrl-C again ends the wait."
                )
            executor.halt()

    @asynccontextmanager
    async def holding_folder(self) -> AsyncIterator[None]:
        """The players' connections are closed at its end."""
        try:
            with locked(self._job.out):
                yield
        finally:
            if self._roster:
                await self._roster.aclose()

    async def play(self) -> Results:
        async with self.holding_folder():
            backlog = add_plan(self._job.out, self._job.plan)
            remaining = await self._play_episodes(backlog)
            known = {summary.path: summary for summary in self._finished}
            if not self._stopped:
                remaining += await self.play_references(self._missing_references())
        if not (known or take_inventory(journal_paths(self._job.out)).episodes):
            return Results(self._job.out, [], remaining, plan=backlog.plan, remaining=remaining)
        results = load(self._job.out, summarize=lambda path: known.get(path) or summarize(path))
        for note in results.notes:
            if note not in backlog.notes:
                self._say(note)
        return dataclasses.replace(results, remaining=remaining)

    async def play_references(self, missing: Mapping[Path, Header]) -> int:
        """Returns how many are left unfinished."""
        if not missing:
            return 0
        clear_for_references(missing)
        self._stage, self._total, self._finished = "references", len(missing), []
        self._cost_limit, self._stop_rule, self._executor = CostLimit(None), None, None
        self._stops_at_fault, self._past_requests = False, 0
        self._say(f"Playing {counted(len(missing), 'reference episode')} for skill. They use built-in players only.")
        few = len(missing) <= _FEW
        make = self._make_executor if self._job.scheduler and not few else partial(Executor, Roster({}, capped=False))
        await self._execute(make(self._cost_limit, 1 if few else self._job.jobs, self._on_end), missing)
        if remaining := len(missing) - len(self._finished):
            self._say(f"{counted(remaining, 'reference episode')} unfinished. Run the same command to resume.")
        return remaining

    @property
    def _decided(self) -> bool:
        return self._stop_rule is not None and self._stop_rule.decided

    async def _play_episodes(self, backlog: Backlog) -> int:
        """Returns how many are left unfinished."""
        self._take(backlog)
        for note in backlog.notes:
            self._say(note)
        if self._stop_rule:
            self._stop_rule.begin(self._say)
        if self._decided:
            return 0
        if backlog.finished:
            self._say(
                f"{counted(len(backlog.finished), 'episode')} already finished, {len(backlog.to_play):,} to play."
            )
        if backlog.to_play:
            await self._execute(self._make_executor(self._cost_limit, self._job.jobs, self._on_end), backlog.to_play)
        remaining = 0 if self._decided else self._total - len(self._finished)
        self._say_what_is_left(remaining, backlog)
        return remaining

    def _take(self, backlog: Backlog) -> None:
        self._finished, self._cost_limit.spent = list(backlog.finished), backlog.spent
        self._total = len(backlog.finished) + len(backlog.to_play) + len(backlog.blocked)

    def _say_what_is_left(self, remaining: int, backlog: Backlog) -> None:
        if remaining > len(backlog.blocked):
            self._say(self._what_is_left(remaining))
        advice = "Restore {}, or move it out of the folder to play that episode again."
        for note in first_few([advice.format(path) for path in backlog.blocked if remaining]):
            self._say(note)

    def _missing_references(self) -> dict[Path, Header]:
        lineups = (lineup for series in self._job.plan.series if series.skill for lineup in series.lineups)
        wanted = {lineup_name(lineup.conditions, lineup.assignments) for lineup in lineups}
        return (
            missing_references(self._job.out, self._finished, lambda each: lineup_of(each) in wanted) if wanted else {}
        )

    async def _execute(self, executor: "Executor | Dispatcher", episodes: Mapping[Path, Header]) -> None:
        self._past_requests += self._executor.requests if self._executor else 0
        self._executor = executor
        if self._stopped:
            executor.halt()
        self._say(None)
        reporting = asyncio.create_task(self._report())
        try:
            if not (isinstance(executor, Executor) and any(kind.is_outside for kind in kinds_in(episodes.values()))):
                await executor.run(episodes)
                return
            # The server's libraries take a second to import.
            from offworld.api.playing.hosting import own_server

            async with own_server(self._job, self._say) as host:
                await executor.run(episodes, host)
        finally:
            reporting.cancel()
            self._say(None)

    async def _report(self) -> None:
        while self._progress:
            await asyncio.sleep(_PROGRESS_SECONDS)
            self._say(None)

    def _on_end(self, path: Path, status: Status) -> None:
        executor, summary = self._executor, summarize(path) if status != "unfinished" else None
        if not (executor and summary):
            return
        if status == "finished":
            self._finished.append(summary)
            self._say(None)
            if self._stop_rule and not self._decided:
                self._stop_rule.note(summary)
                if self._decided and not executor.halted:
                    executor.halt()
        else:
            self._faults += 1
            executor.closed = self._stops_at_fault
            if self._faults <= _FAULTS_SHOWN:
                self._say(f"Fault on seed {summary.header.seed}. {summary.fault}")

    def _say(self, message: str | None, invitation: Invitation | None = None) -> None:
        if self._progress:
            requests = self._past_requests + (self._executor.requests if self._executor else 0)
            counts = len(self._finished), self._total, requests
            self._progress(Progress(self._stage, *counts, self._cost_limit.spent, message, invitation))

    def _what_is_left(self, remaining: int) -> str:
        left, money = f"{remaining:,} of {counted(self._total, 'episode')} unfinished", self._cost_limit
        if money.exhausted:
            return (
                f"Stopped at the cost limit: ${money.spent:,.2f} of ${money.limit:,.2f} is spent, and "
                f"the next request could pass it.\n{left}. "
                "Run the same command with a higher --max-cost to resume."
            )
        cause = f", {self._faults:,} of them by a fault, which is never scored" if self._faults else ""
        return f"{left}{cause}. Run the same command to resume."
