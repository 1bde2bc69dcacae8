"""The tables that `serve` opens, takes up again, and plays."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from msgspec.structs import replace

from offworld.core.errors import Fault, OffworldError, Refusal, UsageError
from offworld.core.keys import current_key, key_for
from offworld.journal.file import open_journal
from offworld.journal.records import Faulted, Header
from offworld.planning.inventory import Summary, summarize, take_inventory
from offworld.planning.layout import EPISODES, episode_path, journal_paths, table_id
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec
from offworld.players.cost_limit import CostLimit
from offworld.players.invitation import Invitation
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import EpisodeRunner
from offworld.runner.executor import GRACE_SECONDS
from offworld.runner.roster import Roster
from offworld.runner.table import Table, open_table
from offworld.server.guests import LiveGuest
from offworld.server.host import TableHost
from offworld.server.memory import release_memory
from offworld.server.open_files import SPARE_FILES, allow_open_files, files_of

_IDLE_SECONDS = 1.0
# An open page asks several times a minute.
_LEFT_SECONDS = 300.0

_log = logging.getLogger(__name__)


class _Playing(NamedTuple):
    runner: EpisodeRunner
    task: asyncio.Task[None]
    files: int


class Paused(NamedTuple):
    """An unfinished table that is not being played, and whose tokens are still good."""

    header: Header
    reason: str


class Lobby:
    def __init__(self, host: TableHost, max_tables: int, max_cost: float | None) -> None:
        self._host = host
        self._max_tables = max_tables
        self._cost_limit = CostLimit(max_cost)
        self._max_files = allow_open_files()
        self._playing: dict[str, _Playing] = {}
        # Tables that would stop again at once. A refused key or a spent cost limit lasts as long as this process.
        self._shelved: set[str] = set()
        self.paused: dict[str, Paused] = {}
        self._tidying: asyncio.TimerHandle | None = None
        self._closing = False

    async def open(self, entry: RunSpec) -> tuple[Path, list[Invitation]]:
        """Opens one new table. A world that the same players have sat at before gets the next repeat."""
        first = table_header(entry, self._host.folder)
        headers = (replace(first, repeat=repeat) for repeat in count(1))
        placed = ((episode_path(self._host.folder, each), each) for each in headers)
        # A table plays on even if its journal has been deleted.
        path, header = next(each for each in placed if not (each[0].exists() or each[0].name in self._playing))
        return path, [self._host.invite(guest) for guest in await self.seats_of(header)]

    async def seats_of(self, header: Header) -> list[LiveGuest]:
        """The outside seats of just this episode, which is begun or taken up if it is not in play."""
        path = episode_path(self._host.folder, header)
        if path.name in self._playing or (path.exists() and summarize(path)):
            await self.take_up(path.name)
        elif _suits_lobby(header):
            key_for(header.conditions.key)
            self._host.begin_anew(path)
            await self._sit(path, header)
        if path.name not in self._host.live:
            raise Fault("The table stopped as it opened. The server's output says why.")
        return list(self._host.live[path.name].values())

    async def close_table(self, journal: str, reason: str) -> None:
        """Ends the table's tokens. What was played stays in the journal, which ends in `reason` as a fault."""
        self._host.close_table(journal, reason)
        if playing := self._playing.get(journal):
            # A model's reply that is on its way has been paid for, and is journalled first.
            await asyncio.wait([playing.task], timeout=GRACE_SECONDS)
            return
        self.paused.pop(journal, None)
        path = self._host.folder / EPISODES / journal
        if path.exists() and (summary := summarize(path)) and not (summary.result or summary.damage):
            seats = summary.header.seats
            with open_journal(path, summary.header) as (file, _):
                file.append(Faulted(next(seat for seat in seats if seats[seat].kind.is_invited), reason))

    def survey(self) -> None:
        """Reads the folder. It comes before any table opens, since the cost limit counts all that was spent."""
        inventory = take_inventory(journal_paths(self._host.folder / EPISODES))
        for note in inventory.notes:
            _log.warning("%s", note)
        self._cost_limit.spent += inventory.spent
        for summary in inventory.summaries:
            self._note_if_paused(summary)

    async def take_up_all(self) -> int:
        """Gives the number of unfinished tables that are open again."""
        for journal, (header, _) in list(self.paused.items()):
            try:
                if not _can_wait(header):
                    await self.take_up(journal)
            except OffworldError as error:
                self.paused[journal] = Paused(header, str(error))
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
        else:
            self.paused.pop(journal, None)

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
            task = asyncio.create_task(self._play(table, runner, roster, stack.pop_all()))
        self._playing[path.name] = _Playing(runner, task, files_of(header))
        self.paused.pop(path.name, None)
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

    async def _play(self, table: Table, runner: EpisodeRunner, roster: Roster, journal: ExitStack) -> None:
        path, reason = table.path, None
        watching = asyncio.create_task(self._pause_when_left(table, runner))
        try:
            with journal:
                status = await runner.play()
            if status == "fault" and (summary := summarize(path)):
                _log.warning("Table %s has a fault. %s", table_id(path), summary.fault)
            elif status == "finished":
                _log.info("Table %s is finished.", table_id(path))
            elif self._cost_limit.exhausted:
                self._shelved.add(path.name)
                reason = "The cost limit is reached."
                _log.warning("Table %s is paused at the cost limit.", table_id(path))
        except Exception as error:
            self._shelved.add(path.name)
            reason = f"It is stopped until the server starts again. {error}"
            message = "Table %s is stopped until the server starts again. %s"
            _log.error(message, table_id(path), error, exc_info=not isinstance(error, OffworldError))
        finally:
            watching.cancel()
            del self._playing[path.name]
            with suppress(OffworldError):
                if not table.finished and (summary := summarize(path)):
                    self._note_if_paused(summary, reason)
            if self._tidying:
                self._tidying.cancel()
            if not self._playing:
                self._tidying = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._tidy_up)
            await roster.aclose()

    async def _pause_when_left(self, table: Table, runner: EpisodeRunner) -> None:
        """The days for which a person stays away are no thinking time, and should take no table's place."""
        while _can_wait(table.header):
            await asyncio.sleep(_LEFT_SECONDS / 10)
            if not table.absent and monotonic() - self._host.last_request[table.path.name] > _LEFT_SECONDS:
                runner.halt()

    def _note_if_paused(self, summary: Summary, reason: str | None = None) -> None:
        # Nobody can reach a table with no token, such as one of `stdio`, and holding it would lock its owner out.
        if not summary.result and self._host.has_tokens(summary.path.name) and _suits_lobby(summary.header):
            self.paused[summary.path.name] = Paused(summary.header, reason or summary.fault or "Nobody is at it.")

    def _tidy_up(self) -> None:
        self._host.forget_past_tables()
        release_memory()


def table_header(entry: RunSpec, folder: Path | None = None) -> Header:
    """Raises `UsageError` unless the entry is one episode that a lobby can seat."""
    (series,) = make_plan([entry], {}, current_key(), folder).series
    if series.size != 1:
        raise UsageError("A table is one episode. Give one seed, and one --player or the --seats.")
    if not _suits_lobby(header := next(series.episodes())):
        raise UsageError(
            "A table needs an mcp or human seat, and its other seats take built-in players and models. "
            "For cmd: and py: players, use `offworld run`."
        )
    return header


def _can_wait(header: Header) -> bool:
    """Whether only people and built-in players sit at the table, with no limit on their time."""
    is_timed = header.deadline or header.conditions.thinking_budget
    return not is_timed and all(kind.is_human or kind.is_built_in for kind in header.kinds)


def _suits_lobby(header: Header) -> bool:
    """Serving a folder must not run the commands or code, or send a key to a URL, that its journals name."""
    plain = all(not kind.runs_named_code and kind.spec == PlayerSpec(kind.spec.model) for kind in header.kinds)
    return plain and any(kind.is_invited for kind in header.kinds)
