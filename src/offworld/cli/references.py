"""Plays the reference episodes that skill needs, for the person at the terminal."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from offworld.analysis.wording import counted
from offworld.cli.messages import say
from offworld.cli.progress import ProgressDisplay
from offworld.cli.signals import on_interrupt
from offworld.players.purse import Purse
from offworld.runs.executor import Executor, Listener
from offworld.runs.folder import writing
from offworld.runs.journal import discard
from offworld.runs.records import Header
from offworld.runs.roster import Roster
from offworld.runs.rows import Status

if TYPE_CHECKING:
    from offworld.runs.cluster.dispatcher import Dispatcher

MakeExecutor = Callable[[Purse, int | None, Listener], "Executor | Dispatcher"]

# Up to this many are over before worker processes would have started.
_FEW = 8


def play_references(
    backlog: Mapping[Path, Header], jobs: int | None = None, elsewhere: MakeExecutor | None = None
) -> int:
    """Returns how many are left unfinished. More than a few are played `elsewhere`, if that is given."""
    if not backlog:
        return 0
    folder = next(iter(backlog)).parent
    with writing(folder):
        folder.mkdir(exist_ok=True)
        # Built-in players play alike every time, so nothing is lost with a journal that is unfinished or damaged.
        for path in filter(Path.exists, backlog):
            discard(path)
    say(f"Playing {counted(len(backlog), 'reference episode')} for skill. They use built-in players only.")
    ended: list[Status] = []
    if len(backlog) <= _FEW:
        jobs, elsewhere = 1, None
    make_executor: MakeExecutor = elsewhere or partial(Executor, Roster({}, capped=False))
    executor = make_executor(Purse(None, 0.0), jobs, lambda _, status: ended.append(status))

    async def play() -> None:
        with on_interrupt(executor.halt):
            await executor.run(backlog)

    with ProgressDisplay(len(backlog), lambda: (ended.count("finished"), 0, 0.0)):
        asyncio.run(play())
    if remaining := len(backlog) - ended.count("finished"):
        say(f"{counted(remaining, 'reference episode')} unfinished. Run the same command to resume.")
    return remaining
