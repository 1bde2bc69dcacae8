"""Plays or rehearses a plan for the person at the terminal: progress, Ctrl-C, and what is left to do."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from offworld.analysis.pilot import detectable_gaps
from offworld.analysis.sources import read_sources
from offworld.analysis.wording import counted
from offworld.cli import flags
from offworld.cli.messages import say, say_all
from offworld.cli.play_flags import PlayFlags
from offworld.cli.progress import ProgressDisplay
from offworld.cli.references import MakeExecutor, play_references
from offworld.cli.signals import on_interrupt
from offworld.core.extras import needing_extra
from offworld.players.purse import Purse
from offworld.reports.forecast import print_forecast
from offworld.reports.pilot import print_detectable
from offworld.runs.estimate import forecast
from offworld.runs.executor import GRACE_SECONDS, Executor
from offworld.runs.folder import survey, take_folder
from offworld.runs.inventory import Summary, first_few, summarize
from offworld.runs.plan import Plan
from offworld.runs.records import Header
from offworld.runs.results import missing_references, rows_with_skill
from offworld.runs.roster import Roster
from offworld.runs.rows import Row, Status
from offworld.runs.setups import told_apart
from offworld.runs.tracks import track_name, track_of

if TYPE_CHECKING:
    from offworld.runs.cluster.dispatcher import Dispatcher

_FAULTS_SHOWN = 5


class Ending(NamedTuple):
    """`rows` are those of the plan's finished episodes."""

    rows: list[Row]
    remaining: int


class Serving(NamedTuple):
    """How outside seats are served, if the plan has any."""

    port: int | None = None
    interface: str = flags.LOOPBACK
    url: str | None = None
    join_timeout: float = flags.JOIN_TIMEOUT

    @classmethod
    def of(cls, play: PlayFlags) -> Self:
        return cls(play.port, play.interface, play.url, play.join_timeout)


class Umpire(Protocol):
    """Watches a plan that may end before all of it is played."""

    @property
    def decided(self) -> bool:
        """Whether nothing more is needed, not even of the episodes in play."""

    def begin(self) -> None:
        """Called once the folder holds the plan."""

    def note(self, journal: Path) -> None:
        """Called for each episode that finishes."""


def rehearse_plan(plan: Plan, folder: Path, max_cost: float | None, pilot: Path | None = None) -> None:
    backlog = survey(folder, plan)
    say_all(backlog.notes)
    forecasts = forecast(backlog.to_play.values())
    prices = {each.player: each.dollars and each.dollars / each.episodes for each in forecasts}
    gaps = detectable_gaps(plan, read_sources([pilot])[0], prices, max_cost) if pilot else []
    print(f"{counted(len(backlog.to_play), 'episode')} to play, and {len(backlog.finished):,} finished in {folder}.")
    print_forecast(forecasts, backlog.spent, max_cost)
    print_detectable(gaps)


def play_plan(
    plan: Plan,
    folder: Path,
    jobs: int | None,
    max_cost: float | None,
    serving: Serving,
    umpire: Umpire | None = None,
    scheduler: str | None = None,
) -> Ending:
    """An `umpire` takes worlds in order, so after a fault no further episode is started."""
    make_executor = _prepare(plan, folder, max_cost is not None, scheduler)
    with take_folder(folder, plan) as backlog:
        say_all(backlog.notes)
        if umpire:
            umpire.begin()
            if umpire.decided:
                return Ending([], 0)
        if backlog.finished:
            say(f"{counted(len(backlog.finished), 'episode')} already finished, {len(backlog.to_play):,} to play.")
        purse = Purse(max_cost, backlog.spent)
        finished = list(backlog.finished)
        faults: list[Path] = []

        def on_end(path: Path, status: Status) -> None:
            if status == "finished":
                finished.extend(filter(None, [summarize(path)]))
                if umpire and not umpire.decided:
                    umpire.note(path)
                    if umpire.decided and not executor.halted:
                        executor.halt()
            elif status == "fault":
                faults.append(path)
                executor.closed = umpire is not None
                if len(faults) <= _FAULTS_SHOWN and (summary := summarize(path)):
                    say(f"Fault on seed {summary.header.seed}. {summary.fault}")

        total = len(finished) + len(backlog.to_play) + len(backlog.blocked)
        executor = make_executor(purse, jobs, on_end)
        if backlog.to_play:
            with ProgressDisplay(total, lambda: (len(finished), executor.requests, purse.spent)):
                asyncio.run(_execute(executor, backlog.to_play, folder, serving))
        decided = umpire is not None and umpire.decided
        elsewhere = make_executor if scheduler else None
        references_left = _add_skill(plan, folder, finished, jobs, elsewhere) if decided or not executor.halted else 0
    remaining = 0 if decided else total - len(finished)
    if remaining > len(backlog.blocked):
        say(_what_is_left(remaining, total, len(faults), purse))
    if remaining:
        advice = "Restore {}, or move it out of the folder to play that episode again."
        say_all(first_few([advice.format(path) for path in backlog.blocked]))
    rows, notes = told_apart(rows_with_skill(folder, sorted(finished, key=lambda summary: summary.path)))
    say_all(notes)
    return Ending(rows, remaining + references_left)


def _add_skill(
    plan: Plan, folder: Path, finished: list[Summary], jobs: int | None, elsewhere: MakeExecutor | None
) -> int:
    """Returns how many reference episodes are left unfinished."""
    lineups = (lineup for series in plan.series if series.skill for lineup in series.lineups)
    tracks = {track_name(lineup.conditions, lineup.sitters) for lineup in lineups}

    def is_wanted(header: Header) -> bool:
        return track_of(header) in tracks

    return play_references(missing_references(folder, finished, is_wanted), jobs, elsewhere) if tracks else 0


def _prepare(plan: Plan, folder: Path, capped: bool, scheduler: str | None) -> MakeExecutor:
    """Raises `UsageError` before the folder is touched. On a cluster, it is the workers that need the keys."""
    if scheduler is None:
        return partial(Executor, Roster(plan.players, capped))
    with needing_extra("cluster"):
        from offworld.runs.cluster.dispatcher import Dispatcher, check_plan
    check_plan(scheduler, plan)
    return partial(Dispatcher, scheduler, folder)


async def _execute(
    executor: "Executor | Dispatcher", backlog: Mapping[Path, Header], folder: Path, serving: Serving
) -> None:
    def stop() -> None:
        if executor.awaits_models and not executor.halted:
            say(f"Stopping. Replies on their way get {GRACE_SECONDS:.0f} s to arrive; Ctrl-C again ends the wait.")
        executor.halt()

    with on_interrupt(stop):
        if not isinstance(executor, Executor):
            await executor.run(backlog)
            return
        async with aclosing(executor.roster):
            await _play_here(executor, backlog, folder, serving)


async def _play_here(executor: Executor, backlog: Mapping[Path, Header], folder: Path, serving: Serving) -> None:
    if not any(sitter.spec.is_outside for header in backlog.values() for sitter in header.seats.values()):
        await executor.run(backlog)
        return
    # The server's libraries take a second to import.
    from offworld.cli.hosting import own_server
    from offworld.server.listener import Listening

    where = Listening(serving.port, serving.interface, serving.url)
    async with own_server(folder, serving.join_timeout, where) as host:
        await executor.run(backlog, host)


def _what_is_left(remaining: int, total: int, faults: int, purse: Purse) -> str:
    left = f"{remaining:,} of {counted(total, 'episode')} unfinished"
    if purse.exhausted:
        return (
            f"Stopped at the cost limit: ${purse.spent:,.2f} of ${purse.limit:,.2f} is spent, and the next request "
            f"could pass it.\n{left}. Run the same command with a higher --max-cost to resume."
        )
    cause = f", {faults:,} of them by a fault, which is never scored" if faults else ""
    return f"{left}{cause}. Run the same command to resume."
