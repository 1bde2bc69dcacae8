"""The tables that `serve` opens, takes up again, and plays."""

import asyncio
import logging
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offworld.core.errors import Fault, OffworldError, Refusal, UsageError
from offworld.core.keys import current_key
from offworld.journal.records import Header
from offworld.planning.inventory import summarize, take_inventory
from offworld.planning.layout import EPISODES, episode_path, journal_paths, table_id
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec
from offworld.players.cost_limit import CostLimit
from offworld.players.invitation import Invitation
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import EpisodeRunner
from offworld.runner.executor import GRACE_SECONDS
from offworld.runner.roster import Roster
from offworld.runner.table import open_table
from offworld.server.host import TableHost
from offworld.server.memory import release_memory
from offworld.server.open_files import SPARE_FILES, allow_open_files, files_of

_IDLE_SECONDS = 1.0

_log = logging.getLogger(__name__)


class _Playing(NamedTuple):
    runner: EpisodeRunner
    task: asyncio.Task[None]
    files: int


class Lobby:
    def __init__(self, host: TableHost, max_tables: int, max_cost: float | None) -> None:
        self._host = host
        self._max_tables = max_tables
        self._cost_limit = CostLimit(max_cost)
        self._max_files = allow_open_files()
        self._playing: dict[str, _Playing] = {}
        # Tables that would stop again at once. A refused key or a spent cost limit lasts as long as this process.
        self._shelved: set[str] = set()
        self._invited: list[str] = []
        self._tidying: asyncio.TimerHandle | None = None
        self._closing = False

    async def open(self, entry: RunSpec) -> tuple[Path, list[Invitation]]:
        """Opens one new table. A world that the same players have sat at before gets the next repeat."""
        (series,) = make_plan([entry], {}, current_key(), self._host.folder).series
        if series.size != 1:
            raise UsageError("A table is one episode. Give one seed, and one --player or the --seats.")
        first = next(series.episodes())
        if not _suits_lobby(first):
            raise UsageError(
                "A table needs an mcp or human seat, and its other seats take built-in players and models. "
                "For cmd: and py: players, use `offworld run`."
            )
        headers = (replace(first, repeat=repeat) for repeat in count(1))
        placed = ((episode_path(self._host.folder, each), each) for each in headers)
        # A table plays on even if its journal has been deleted.
        path, header = next(each for each in placed if not (each[0].exists() or each[0].name in self._playing))
        self._host.begin_anew(path)
        await self._sit(path, header)
        if path.name not in self._host.live:
            raise Fault("The table stopped as it opened. The server's output says why.")
        return path, [self._host.invite(guest) for guest in self._host.live[path.name].values()]

    def survey(self) -> None:
        """Reads the folder. It comes before any table opens, since the cost limit counts all that was spent."""
        invited = {ticket.journal for ticket in self._host.tickets.lasting().values()}
        inventory = take_inventory(journal_paths(self._host.folder / EPISODES))
        for note in inventory.notes:
            _log.warning("%s", note)
        self._cost_limit.spent += inventory.spent
        # Nobody can reach a table with no token, such as one of `stdio`, and holding it would lock its owner out.
        self._invited = [
            each.path.name for each in inventory.summaries if not each.result and each.path.name in invited
        ]

    async def take_up_all(self) -> int:
        """Gives the number of unfinished tables that are open again."""
        for journal in self._invited:
            try:
                await self.take_up(journal)
            except OffworldError as error:
                _log.warning("%s is left as it is: %s", journal, error)
        return len(self._playing)

    async def take_up_table(self, table: str) -> None:
        """`take_up`, by the id that the operator knows."""
        for path in journal_paths(self._host.folder / EPISODES):
            if table_id(path) == table:
                await self.take_up(path.name)

    async def take_up(self, journal: str) -> None:
        """Does nothing for a table that is open, finished, or not for this lobby."""
        path = self._host.folder / EPISODES / journal
        if journal in self._playing:
            # Another call may have just taken it up, and its seats are reachable after its task's first step.
            await asyncio.sleep(0)
            return
        if self._closing or journal in self._shelved:
            return
        summary = summarize(path)
        if summary and not summary.result and _suits_lobby(summary.header):
            await self._sit(path, summary.header)
            self._host.restore_files(journal)

    async def close(self) -> None:
        self._closing = True
        for each in self._playing.values():
            each.runner.halt()
        if tasks := [each.task for each in self._playing.values()]:
            for task in (await asyncio.wait(tasks, timeout=GRACE_SECONDS))[1]:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _sit(self, path: Path, header: Header) -> None:
        self._check_room(header)
        roster = Roster({each.player: each.spec for each in header.seats.values()}, self._cost_limit.limit is not None)
        with ExitStack() as stack:
            table = stack.enter_context(open_table(path, header))
            runner = EpisodeRunner(table, roster.players(header, self._cost_limit), self._host)
            task = asyncio.create_task(self._play(path, runner, roster, stack.pop_all()))
        self._playing[path.name] = _Playing(runner, task, files_of(header))
        # The task's first step makes the seats reachable.
        await asyncio.sleep(0)

    def _check_room(self, header: Header) -> None:
        if self._closing:
            raise Refusal("The server is stopping.")
        if len(self._playing) >= self._max_tables:
            raise Refusal(f"The limit on open tables is {self._max_tables}, and is reached. See `serve --max-tables`.")
        files = SPARE_FILES + files_of(header) + sum(each.files for each in self._playing.values())
        if files > self._max_files:
            raise Refusal(f"The server may open {self._max_files:,} files, too few for another table. See `ulimit -n`.")

    async def _play(self, path: Path, runner: EpisodeRunner, roster: Roster, journal: ExitStack) -> None:
        try:
            with journal:
                status = await runner.play()
            if status == "fault" and (summary := summarize(path)):
                _log.warning("Table %s has a fault. %s", table_id(path), summary.fault)
            elif status == "finished":
                _log.info("Table %s is finished.", table_id(path))
            elif self._cost_limit.exhausted:
                self._shelved.add(path.name)
                _log.warning("Table %s is paused at the cost limit.", table_id(path))
        except Exception as error:
            self._shelved.add(path.name)
            message = "Table %s is stopped until the server starts again. %s"
            _log.error(message, table_id(path), error, exc_info=not isinstance(error, OffworldError))
        finally:
            del self._playing[path.name]
            if self._tidying:
                self._tidying.cancel()
            if not self._playing:
                self._tidying = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._tidy_up)
            await roster.aclose()

    def _tidy_up(self) -> None:
        self._host.forget_past_tables()
        release_memory()


def _suits_lobby(header: Header) -> bool:
    """Serving a folder must not run the commands or code, or send a key to a URL, that its journals name."""
    plain = all(not kind.runs_named_code and kind.spec == PlayerSpec(kind.spec.model) for kind in header.kinds)
    return plain and any(kind.is_invited for kind in header.kinds)
