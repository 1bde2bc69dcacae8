"""Guided first matches. They are played outside the run's folder, so that no result can count them."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from offworld import worlds
from offworld.core.episode import Branch, facts_of
from offworld.core.streams import Key
from offworld.planning.layout import episode_path
from offworld.planning.resolving import make_plan
from offworld.planning.spec import TRAINING_SEEDS, RunSpec
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import open_table
from offworld.server.guests import LiveGuest
from offworld.server.tokens import new_token

MAX_PRACTICES = 32

Owner = tuple[str, ...]


class PracticeGuest(LiveGuest):
    """Only built-in players sit with it, and there is no clock, so its own calls are all that moves the table."""


class _Match(NamedTuple):
    token: str
    guest: PracticeGuest
    files: ExitStack


class Practice:
    """Each owner has one match at a time, and the oldest gives way once there are too many."""

    def __init__(self) -> None:
        self._matches: dict[Owner, _Match] = {}

    def open(self, world: str, level: int | None = None, owner: Owner = ()) -> str:
        """Gives the path of the seat's page. The key is the public one, so a private seed cannot be met here."""
        options = {**facts_of(worlds.load(world)).practice, **({"level": level} if level else {})}
        plan = make_plan([RunSpec(world, 1, "human:practice", options=options)], {}, Key())
        header = replace(next(plan.episodes()), seed=TRAINING_SEEDS[0])
        with ExitStack() as stack:
            path = episode_path(Path(stack.enter_context(TemporaryDirectory(prefix="offworld-practice-"))), header)
            path.parent.mkdir()
            table = stack.enter_context(open_table(path, header))
            table.advance()
            (seat,) = table.absent
            guest = PracticeGuest(table, TableSeat(table, TableSignal(), Branch(seat)))
            self._end(owner)
            if len(self._matches) >= MAX_PRACTICES:
                self._end(next(iter(self._matches)))
            match = self._matches[owner] = _Match(new_token(), guest, stack.pop_all())
        return f"/play#{match.token}"

    def find(self, token: str) -> PracticeGuest | None:
        return {each.token: each.guest for each in self._matches.values()}.get(token)

    def is_finished(self, owner: Owner) -> bool:
        return owner in self._matches and self._matches[owner].guest.seat.done

    def close(self, *beginning: str) -> None:
        """Ends the matches of all the owners whose names begin so."""
        for owner in [owner for owner in self._matches if owner[: len(beginning)] == beginning]:
            self._end(owner)

    def _end(self, owner: Owner) -> None:
        if match := self._matches.pop(owner, None):
            match.guest.seat.halt()
            match.files.close()
