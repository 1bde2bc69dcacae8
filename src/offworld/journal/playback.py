"""A journal as a sequence of pictures, with what each player said and got wrong on the way to each."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from offworld.core.episode import MAIN, Effect, Reply
from offworld.core.errors import UsageError, unknown
from offworld.core.picture import Picture, Pictured, RunsAhead
from offworld.journal.file import read_journal
from offworld.journal.records import Call, Faulted, Handover, Header, Record, Result, Retire, Said, Skip
from offworld.journal.state import at_line, begin_state
from offworld.players.model.conversation import remarks


class Note(msgspec.Struct):
    """`moment` is that of the picture which the player had before it."""

    moment: int
    seat: str
    kind: str
    text: str


class Frame(msgspec.Struct):
    moment: int
    picture: Picture


class Playback(msgspec.Struct):
    """`last` is the picture as the journal stands, which may be between two frames.

    If it is `regraded`, the pictures have today's marks, and the recorded result rests on others.
    """

    header: Header
    frames: list[Frame]
    notes: list[Note]
    last: Picture
    waiting: list[str]
    finished: bool
    regraded: bool


class Viewer:
    """Turns a journal's lines into frames and notes, through one seat's eyes or the operator's.

    `records` must begin with the header, and are not yet shown. It draws the frames from moment `since` on.
    """

    def __init__(self, path: Path, records: list[Record], seat: str | None, since: float = 0) -> None:
        self._path, self._seat, self._since = path, seat, since
        self.state = begin_state(path, records)
        if not isinstance(self.state.episode, Pictured):
            raise UsageError(f"{self.state.world.name} has no pictures. Its journal can be read as text.")
        if seat is not None and seat not in self.state.header.seats:
            raise unknown("seat", seat, self.state.header.seats)
        self._pictured: Pictured = self.state.episode
        self._frames: list[Frame] = []
        self.lines = 0
        self.result: Result | None = None
        self.fault: Faulted | None = None
        if isinstance(self._pictured, RunsAhead):
            self._pictured.before_each_moment(self._keep_frame)

    @property
    def waiting(self) -> list[str]:
        return list(dict.fromkeys(branch.seat for branch in self.state.episode.waiting()))

    def show(self, records: Iterable[Record]) -> tuple[list[Frame], list[Note]]:
        """What the next lines add."""
        notes = []
        for record in records:
            moment = self._pictured.moment
            self.lines += 1
            with at_line(self._path, self.lines):
                reply = self.state.apply(record)
            notes += [Note(moment, *note) for note in _notes(record, reply) if self._seat in (None, note[0])]
            self._keep_frame()
            self.result = record if isinstance(record, Result) else None
            self.fault = record if isinstance(record, Faulted) else None
        frames, self._frames = self._frames, []
        return frames, notes

    def draw(self) -> Picture:
        return self._pictured.whole_picture() if self._seat is None else self._pictured.picture(self._seat)

    def _keep_frame(self) -> None:
        if (moment := self._pictured.moment) >= self._since:
            self._frames.append(Frame(moment, self.draw()))
            self._since = moment + 1


def playback(path: Path, seat: str | None, since: float) -> Playback:
    """Through one seat's eyes, or the operator's. It has the frames from moment `since` on, and every note."""
    records = read_journal(path)
    viewer = Viewer(path, records, seat, since)
    frames, notes = viewer.show(records)
    state, result, waiting = viewer.state, viewer.result, viewer.waiting
    is_earlier = result and state.examined and result.grader < state.examined.grader and not waiting
    regraded = bool(result and is_earlier and result.digest != state.result().digest)
    return Playback(state.header, frames, notes, viewer.draw(), waiting, result is not None, regraded)


def _notes(record: Record, reply: Reply | None) -> list[tuple[str, str, str]]:
    """Each as its seat, kind and text."""
    match record:
        case Said(branch=branch, message=message) if branch == MAIN and message.role == "response":
            return [(record.seat, kind, text) for kind, text in remarks(message)]
        case Call(effect=Effect.MALFORMED | Effect.REFUSED) if record.branch == MAIN and reply and reply.text:
            return [(record.seat, "mistake", reply.text)]
        case Skip(reason=reason) if record.branch == MAIN:
            return [(record.seat, "mistake", f"The move was passed: {reason}.")]
        case Retire(reason=reason):
            return [(record.seat, "mistake", f"All further moves are passed: {reason.replace('_', ' ')}.")]
        case Handover(bot=bot):
            return [(record.seat, "mistake", f"The seat was handed to {bot}.")]
        case Faulted(message=message):
            return [(record.seat, "fault", message)]
    return []
