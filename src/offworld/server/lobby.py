"""The tables that `serve` opens, takes up again, and plays."""

import asyncio
import logging
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from offworld.core.errors import OffworldError, Refusal, UsageError
from offworld.core.keys import current_key
from offworld.players.invitation import Invitation
from offworld.players.purse import Purse
from offworld.players.spec import PlayerSpec
from offworld.runs.executor import GRACE_SECONDS
from offworld.runs.layout import EPISODES, episode_path, journal_paths, table_id
from offworld.runs.plan import Entry, make_plan
from offworld.runs.records import Header
from offworld.runs.results import summarize
from offworld.runs.roster import Roster
from offworld.runs.sitting import Sitting
from offworld.runs.table import open_table
from offworld.server.host import TableHost

_log = logging.getLogger(__name__)


class Lobby:
    def __init__(self, host: TableHost, max_tables: int, max_cost: float | None) -> None:
        self._host = host
        self._max_tables = max_tables
        self._purse = Purse(max_cost)
        self._playing: dict[str, tuple[Sitting, asyncio.Task[None]]] = {}
        self._closing = False

    async def open(self, entry: Entry) -> tuple[Path, list[Invitation]]:
        """Opens one new table. A world that the same players have sat at before gets the next repeat."""
        (series,) = make_plan([entry], {}, current_key()).series
        if series.size != 1:
            raise UsageError("A table is one episode. Give one seed, and one --player or the --seats.")
        first = next(series.episodes())
        if not _suits_lobby(first):
            raise UsageError(
                "A table needs an mcp seat, and its other seats take built-in players and models. "
                "For cmd: and py: players, use `offworld run`."
            )
        headers = (replace(first, repeat=repeat) for repeat in count(1))
        header = next(each for each in headers if not episode_path(self._host.folder, each).exists())
        path = episode_path(self._host.folder, header)
        await self._sit(path, header)
        return path, [self._host.invite(guest) for guest in self._host.live[path.name].values()]

    async def take_up_all(self) -> int:
        """Gives the number of unfinished tables that are open again."""
        for path in journal_paths(self._host.folder / EPISODES):
            try:
                if summary := summarize(path):
                    self._purse.spent += summary.dollars
                await self.take_up(path.name)
            except OffworldError as error:
                _log.warning("%s is left as it is: %s", path.name, error)
        return len(self._playing)

    async def take_up(self, journal: str) -> None:
        """Does nothing for a table that is open, finished, or not for this lobby."""
        path = self._host.folder / EPISODES / journal
        if journal in self._playing or self._closing:
            return
        summary = summarize(path)
        if summary and not summary.result and _suits_lobby(summary.header):
            await self._sit(path, summary.header)

    async def close(self) -> None:
        self._closing = True
        for sitting, _ in self._playing.values():
            sitting.halt()
        if tasks := [task for _, task in self._playing.values()]:
            for task in (await asyncio.wait(tasks, timeout=GRACE_SECONDS))[1]:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _sit(self, path: Path, header: Header) -> None:
        if len(self._playing) >= self._max_tables:
            raise Refusal(f"{self._max_tables} tables are open, which is the limit. See `serve --max-tables`.")
        roster = Roster({each.player: each.spec for each in header.seats.values()}, self._purse.limit is not None)
        with ExitStack() as stack:
            table = stack.enter_context(open_table(path, header))
            sitting = Sitting(table, roster.players(header, self._purse), self._host)
            task = asyncio.create_task(self._play(path, sitting, roster, stack.pop_all()))
        self._playing[path.name] = sitting, task
        # The task's first step makes the seats reachable.
        await asyncio.sleep(0)

    async def _play(self, path: Path, sitting: Sitting, roster: Roster, journal: ExitStack) -> None:
        try:
            with journal:
                status = await sitting.play()
            if status == "fault" and (summary := summarize(path)):
                _log.warning("Table %s has a fault. %s", table_id(path), summary.fault)
            elif status == "finished":
                _log.info("Table %s is finished.", table_id(path))
            elif self._purse.exhausted:
                _log.warning("Table %s is paused at the cost limit.", table_id(path))
        except OffworldError as error:
            _log.error("Table %s stopped. %s", table_id(path), error)
        finally:
            del self._playing[path.name]
            await roster.aclose()


def _suits_lobby(header: Header) -> bool:
    """Serving a folder must not run the commands or code, or send keys to the URLs, that its journals name."""
    specs = [sitter.spec for sitter in header.seats.values()]
    plain = all(spec.kind in ("bot", "model", "mcp") and spec == PlayerSpec(spec.model) for spec in specs)
    return plain and any(spec.kind == "mcp" for spec in specs)
