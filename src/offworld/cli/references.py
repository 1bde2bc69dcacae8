"""Plays the reference episodes that skill needs, for the person at the terminal."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

from offworld.analysis.wording import counted
from offworld.cli.messages import say
from offworld.cli.progress import ProgressDisplay
from offworld.cli.signals import on_interrupt
from offworld.players.purse import Purse
from offworld.runs.executor import Executor
from offworld.runs.folder import writing
from offworld.runs.records import Header
from offworld.runs.roster import Roster
from offworld.runs.rows import Status

# Up to this many are over before worker processes would have started.
_FEW = 8


def play_references(backlog: Mapping[Path, Header], jobs: int | None = None) -> int:
    """Returns how many are left unfinished."""
    if not backlog:
        return 0
    folder = next(iter(backlog)).parent
    with writing(folder):
        folder.mkdir(exist_ok=True)
    say(f"Playing {counted(len(backlog), 'reference episode')} for skill. They use built-in players only.")
    ended: list[Status] = []
    jobs = 1 if len(backlog) <= _FEW else jobs
    executor = Executor(Roster({}, capped=False), Purse(None, 0.0), jobs, lambda _, status: ended.append(status))

    async def play() -> None:
        with on_interrupt(executor.halt):
            await executor.run(backlog)

    with ProgressDisplay(len(backlog), lambda: (ended.count("finished"), 0, 0.0)):
        asyncio.run(play())
    if remaining := len(backlog) - ended.count("finished"):
        say(f"{counted(remaining, 'reference episode')} unfinished. Run the same command to resume.")
    return remaining
