"""One episode, played by the model player of `run` and suspended wherever that would ask its model.

With only built-in opponents and copies that play in turn, the player waits for nothing else. So its coroutine is
stepped by hand, and needs no thread and no event loop.
"""

import io
import os
import types
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from offworld.core.episode import Branch
from offworld.core.errors import Stopped
from offworld.core.seat import Message, RecordingSeat
from offworld.core.tools import Tool
from offworld.journal.file import Journal
from offworld.journal.records import Header
from offworld.planning.folder import writing
from offworld.planning.layout import EPISODES, episode_path
from offworld.players.model.conversation import Conversation
from offworld.players.model.fault_kinds import Overflow
from offworld.players.model.player import Speaker
from offworld.players.model.policy import ContextPolicy
from offworld.players.model.repairs import with_sound_calls
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import Table, open_table


class Request(NamedTuple):
    branch: Branch
    conversation: Conversation


class Rollout:
    """`request` is what the policy has to answer, and once the episode `is_over` the main line as it ended."""

    table: Table
    policy: ContextPolicy
    tools: Sequence[Tool]
    request: Request

    def __init__(self, header: Header, folder: Path | None) -> None:
        (self.seat,) = (seat for seat, assignment in header.seats.items() if assignment.evaluated)
        self.is_over = False
        self._play = self._played(header, folder)
        self._resume(None)

    def answer(self, response: Message) -> None:
        self._resume(with_sound_calls(response, self.request.conversation, self.tools))

    def restart(self) -> None:
        self._resume(Overflow("The trainer says so."))

    def leave(self) -> None:
        """All the seat's remaining turns pass, those of its copies too."""
        self.table.retire(self.request.branch, "left")
        self._resume(None)

    def seen_score(self, otherwise: float) -> float:
        """The score so far, in a world whose view shows one."""
        return float(getattr(self.table.episode.view(Branch(self.seat)), "score", otherwise))

    def close(self) -> None:
        self._play.close()

    def _resume(self, given: Message | Overflow | None) -> None:
        try:
            self.request = self._play.throw(given) if isinstance(given, Overflow) else self._play.send(given)
        except StopIteration as end:
            self.request, self.is_over = end.value, True

    async def _played(self, header: Header, folder: Path | None) -> Request:
        with _table_for(header, folder) as self.table:
            spec, signal = header.seats[self.seat].spec, TableSignal()
            self.table.advance()
            seat = TableSeat(self.table, signal, Branch(self.seat))
            seat.copies_side_by_side = False
            self.policy = ContextPolicy.of(spec, seat.observations_stand_alone)
            self.tools = self.policy.tools(seat.tools)
            try:
                conversation = await Speaker(spec, _ask, seat).speak(Conversation())
            except Stopped as stopped:
                # A copy hands its error to the table, and its parent is only told to stop.
                raise signal.failure[1] if signal.failure else stopped from None
            self.table.finish()
            return Request(seat.branch, conversation)


@types.coroutine
def _ask(
    seat: RecordingSeat, conversation: Conversation, tools: Sequence[Tool]
) -> Generator[Request, Message | None, Message | None]:
    assert isinstance(seat, TableSeat)
    return (yield Request(seat.branch, conversation))


def _table_for(header: Header, folder: Path | None) -> AbstractContextManager[Table]:
    """A journal takes the seed's first repeat that is free, whichever processes share the folder."""
    if folder is None:
        return nullcontext(Table(Journal(Path(os.devnull), io.BytesIO(), ""), [header]))
    with writing(folder):
        (folder / EPISODES).mkdir(parents=True, exist_ok=True)
        for repeat in count(1):
            header = replace(header, repeat=repeat)
            try:
                (path := episode_path(folder, header)).touch(exist_ok=False)
                break
            except FileExistsError:
                continue
    return open_table(path, header)
