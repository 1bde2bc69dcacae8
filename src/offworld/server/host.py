"""Keeps the outside seats of live tables reachable by their tokens."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic

from offworld.core.episode import Branch
from offworld.core.errors import Fault, OffworldError, UsageError, unknown
from offworld.journal.file import read_journal
from offworld.journal.state import EpisodeState, rebuild_state
from offworld.planning.inventory import summarize
from offworld.planning.layout import EPISODES, LOGS, table_id
from offworld.players.invitation import Invitation, instructions
from offworld.players.kinds import key_variables
from offworld.players.spec import PlayerSpec
from offworld.runner.episode import Play
from offworld.runner.seat import TableSeat
from offworld.runner.table import Table
from offworld.server.guests import CLAIM_TOOL, PAUSED, ClosedGuest, Guest, LiveGuest, Response
from offworld.server.practice import Practice
from offworld.server.rate import RateLimit
from offworld.server.seat_files import SeatFiles
from offworld.server.tokens import Ticket, Tickets

_ENDINGS_KEPT = 512

_log = logging.getLogger(__name__)


class TableHost:
    """Implements `runner.episode.Host`. `on_table` is called with the outside seats of each table that goes live."""

    def __init__(self, folder: Path, join_timeout: float, players: Iterable[PlayerSpec] = ()) -> None:
        """`players` are those of the whole run, whose keys no `cmd:` agent is given."""
        self._players = list(players)
        self.folder = folder
        self.join_timeout = join_timeout
        self.site = ""
        self.tickets = Tickets(folder)
        self.files = SeatFiles(folder)
        self.rate = RateLimit()
        self.practice = Practice()
        # Whether a person's marks on a private seed give its hidden rules and its answers.
        self.show_answers = False
        self.live: dict[str, dict[str, LiveGuest]] = {}
        # When a request last came for each live table.
        self.last_request: dict[str, float] = {}
        self.on_table: Callable[[Mapping[str, LiveGuest]], None] | None = None
        self._endings: dict[Ticket, ClosedGuest] = {}
        # The journals that tokens have been issued for, which spares a search of all tickets for each new table.
        self._ticketed: set[str] = set()

    @property
    def url(self) -> str:
        return f"{self.site}/mcp"

    @contextmanager
    def serving(self) -> Iterator[None]:
        """For the time that this is the folder's one server. The last may have been killed."""
        self.tickets.revoke_orphans()
        self._ticketed = {ticket.journal for ticket in self.tickets.lasting().values()}
        self._clear_files()
        try:
            yield
        finally:
            self._clear_files()

    def begin_anew(self, journal: Path) -> None:
        """Nothing that was handed out for a deleted journal is good for the one that takes its name."""
        if journal.name in self._ticketed:
            self.end_tokens(journal.name)

    def has_tokens(self, journal: str) -> bool:
        return journal in self._ticketed

    def end_tokens(self, journal: str) -> None:
        self.tickets.revoke_table(journal)
        self._ticketed.discard(journal)
        self._endings = {ticket: each for ticket, each in self._endings.items() if ticket.journal != journal}
        for table, seat in self.files.seats():
            if table == table_id(Path(journal)):
                self.files.remove(table, seat)

    def close_table(self, journal: str, reason: str) -> None:
        """A live table stops at a fault, so that it is not scored."""
        self.end_tokens(journal)
        if guests := self.live.get(journal):
            next(iter(guests.values())).seat.fail(Fault(reason))

    @contextmanager
    def hosting(self, table: Table, seats: Mapping[str, TableSeat]) -> Iterator[Mapping[str, Play]]:
        guests = self.live[table.path.name] = {name: LiveGuest(table, seat) for name, seat in seats.items()}
        self.last_request[table.path.name] = monotonic()
        try:
            if self.on_table:
                self.on_table(guests)
            yield {name: partial(self._play, guest) for name, guest in guests.items()}
        finally:
            del self.live[table.path.name], self.last_request[table.path.name]
            if table.finished:
                # Agents call again after the end, and folding the journal for each would hold up the other tables.
                for name, guest in guests.items():
                    guest.drafts.discard()
                    self._closed_guest(Ticket(table.path.name, name), table.state)
                    self.files.remove(table_id(table.path), name)

    def invite(self, guest: LiveGuest, lasting: bool = True, token: str | None = None) -> Invitation:
        seat = guest.seat.name
        token = self.tickets.issue(Ticket(guest.table.path.name, seat), lasting, token)
        self._ticketed.add(guest.table.path.name)
        assignment = guest.table.header.seats[seat]
        url = f"{self.site}/play#{token}" if assignment.kind.is_human else self.url
        return Invitation(seat, assignment.player, url, token, guest.prompt, assignment.kind.is_human)

    def guest(self, ticket: Ticket) -> Guest:
        """Raises `OffworldError` if the table is not live and its journal cannot be read."""
        if guests := self.live.get(ticket.journal):
            self.last_request[ticket.journal] = monotonic()
            return guests[ticket.seat]
        if ending := self._endings.get(ticket):
            return ending
        path = self.folder / EPISODES / ticket.journal
        return self._closed_guest(ticket, rebuild_state(path, read_journal(path)))

    def knows(self, ticket: Ticket) -> bool:
        """Whether the seat can be answered without reading its journal."""
        return ticket.journal in self.live or ticket in self._endings

    def forget_past_tables(self) -> None:
        """What is kept of them is small, but each piece pins a page of the table that it came from."""
        self._endings.clear()
        self.rate = RateLimit()

    def playing(self, table: str, seat: str) -> LiveGuest:
        """The outside seat that the operator names. Raises `UsageError` unless it has more to play."""
        guests = self.live[journal_of(table, self.live)]
        if seat not in guests:
            raise unknown("outside seat", seat, guests)
        if guests[seat].seat.done:
            raise UsageError(f"Seat {seat} has nothing more to play.")
        return guests[seat]

    def invite_anew(self, guest: LiveGuest) -> Invitation:
        """The seat's earlier tokens stop working."""
        if not guest.table.header.seats[guest.seat.name].kind.is_invited:
            raise UsageError(f"Seat {guest.seat.name} belongs to a cmd: agent, whose token ends with its process.")
        self.tickets.revoke_lasting(Ticket(guest.table.path.name, guest.seat.name))
        self.files.remove(table_id(guest.table.path), guest.seat.name)
        return self.invite(guest)

    def restore_files(self, journal: str) -> None:
        """Puts back the files that the last server cleared. Only hashes are kept, so they get a further token."""
        for seat, guest in self.live.get(journal, {}).items():
            table = table_id(guest.table.path)
            if self.files.is_cleared(table, seat) and not guest.seat.done:
                self.files.write(table, self.invite(guest))

    def hand_over(self, guest: LiveGuest, bot: str | None) -> str:
        """Gives the bot's name."""
        world = guest.table.state.world
        bot = bot or world.demo_players[0]
        if bot not in world.bots:
            raise unknown("built-in player", bot, world.bots)
        guest.seat.hand_over(bot)
        guest.saw_the_end.set()
        self.files.remove(table_id(guest.table.path), guest.seat.name)
        return bot

    async def _play(self, guest: LiveGuest, seat: TableSeat) -> None:
        command = guest.table.header.seats[seat.name].kind.command()
        if command is None:
            await seat.until_done()
            await guest.saw_the_end.wait()
            return
        invitation = self.invite(guest, lasting=False)
        log = self.folder / LOGS / f"{guest.table.path.stem}-{seat.name}.log"
        keys = key_variables([*self._players, *(assignment.spec for assignment in guest.table.header.seats.values())])
        try:
            status = await command.run(invitation, self.folder, log, keys)
        finally:
            self.tickets.revoke(invitation.token)
        if status or seat.is_absent:
            how = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            when = "" if seat.done else " before its first call" if seat.is_absent else " in mid-episode"
            raise Fault(f"The agent {how}{when}. See {log}.")
        if not seat.done:
            early = "The agent in seat %s on seed %s exited early. Its remaining turns pass, and it is scored. See %s."
            _log.warning(early, seat.name, guest.table.header.seed, log)

    def _clear_files(self) -> None:
        journals = {table_id(Path(name)): self.folder / EPISODES / name for name in self._ticketed}
        for table, seat in self.files.seats():
            goes_on = table in journals and not _is_over(journals[table])
            (self.files.clear if goes_on else self.files.remove)(table, seat)

    def _closed_guest(self, ticket: Ticket, state: EpisodeState) -> ClosedGuest:
        branch = Branch(ticket.seat)
        prompt = instructions(state.episode.briefing(ticket.seat), state.header.deadline)
        tools = [*state.episode.tools(ticket.seat), CLAIM_TOOL]
        is_human = state.header.seats[ticket.seat].kind.is_human
        if not state.is_done(branch):
            return ClosedGuest(prompt, tools, is_human, Response(PAUSED, True))
        if len(self._endings) >= _ENDINGS_KEPT:
            del self._endings[next(iter(self._endings))]
        self._endings[ticket] = ClosedGuest(prompt, tools, is_human, Response(state.observe(branch)))
        return self._endings[ticket]


def journal_of(table: str, journals: Iterable[str]) -> str:
    """The one that has the id which the operator knows."""
    for journal in journals:
        if table_id(Path(journal)) == table:
            return journal
    raise UsageError(f"No table {table!r} is open.")


def _is_over(journal: Path) -> bool:
    try:
        summary = summarize(journal)
    except OffworldError:
        return not journal.exists()
    return summary is None or summary.result is not None
