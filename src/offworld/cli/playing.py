"""Plays or rehearses a plan for the person at the terminal: progress, Ctrl-C, and what is left to do."""

import asyncio
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from offworld.cli.messages import count, say
from offworld.cli.progress import ProgressDisplay
from offworld.players.purse import Purse
from offworld.reports.forecast import print_forecast
from offworld.runs.estimate import forecast
from offworld.runs.executor import GRACE_SECONDS, Executor
from offworld.runs.folder import survey, take_folder
from offworld.runs.plan import Plan
from offworld.runs.records import Header
from offworld.runs.results import rows_of, summarize
from offworld.runs.roster import Roster
from offworld.runs.rows import Row, Status

_FAULTS_SHOWN = 5


class Ending(NamedTuple):
    """`rows` are those of the plan's finished episodes."""

    rows: list[Row]
    remaining: int


def rehearse_plan(plan: Plan, folder: Path, max_cost: float | None) -> None:
    backlog = survey(folder, plan)
    forecasts = forecast(backlog.to_play.values())
    print(f"{count(len(backlog.to_play), 'episode')} to play, and {len(backlog.finished):,} finished in {folder}.")
    print_forecast(forecasts, backlog.spent, max_cost)


def play_plan(plan: Plan, folder: Path, jobs: int | None, max_cost: float | None) -> Ending:
    roster = Roster(plan.players, capped=max_cost is not None)
    with take_folder(folder, plan) as backlog:
        if backlog.finished:
            say(f"{count(len(backlog.finished), 'episode')} already finished, {len(backlog.to_play):,} to play.")
        purse = Purse(max_cost, backlog.spent)
        finished = list(backlog.finished)
        faults: list[Path] = []

        def on_end(path: Path, status: Status) -> None:
            if status == "finished":
                finished.append(path)
            elif status == "fault":
                faults.append(path)
                if len(faults) <= _FAULTS_SHOWN and (summary := summarize(path)):
                    say(f"Fault on seed {summary.header.seed}. {summary.fault}")

        total = len(finished) + len(backlog.to_play)
        executor = Executor(roster, purse, jobs, on_end)
        if backlog.to_play:
            with ProgressDisplay(total, lambda: (len(finished), executor.requests, purse.spent)):
                asyncio.run(_execute(executor, backlog.to_play))
    if remaining := total - len(finished):
        say(_what_is_left(remaining, total, len(faults), purse))
    summaries = filter(None, map(summarize, sorted(finished)))
    return Ending([row for summary in summaries for row in rows_of(summary)], remaining)


async def _execute(executor: Executor, backlog: Mapping[Path, Header]) -> None:
    with _stopping_on_signals(executor):
        await executor.run(backlog)


@contextmanager
def _stopping_on_signals(executor: Executor) -> Iterator[None]:
    loop = asyncio.get_running_loop()

    def stop() -> None:
        if executor.awaits_models:
            say(f"Stopping. Replies on their way get {GRACE_SECONDS:.0f} s to arrive; Ctrl-C again drops them.")
        executor.halt()

    def on_signal(number: int, _frame: object) -> None:
        if number in seen[1:]:
            # The third time: the loop is stuck in a player's own code, and the journals are safe to abandon.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        seen.append(number)
        loop.call_soon_threadsafe(executor.halt if seen[1:] else stop)

    seen: list[int] = []
    before = {number: signal.signal(number, on_signal) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _what_is_left(remaining: int, total: int, faults: int, purse: Purse) -> str:
    left = f"{remaining:,} of {count(total, 'episode')} unfinished"
    if purse.exhausted:
        return (
            f"Stopped at the cost limit: ${purse.spent:,.2f} of ${purse.limit:,.2f} is spent, and the next request "
            f"could pass it.\n{left}. Run the same command with a higher --max-cost to resume."
        )
    cause = f", {faults:,} of them by a fault, which is never scored" if faults else ""
    return f"{left}{cause}. Run the same command to resume."
