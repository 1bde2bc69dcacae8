"""A journal as a sequence of pictures, with what each player said and got wrong on the way to each."""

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


def playback(path: Path, seat: str | None, since: float) -> Playback:
    """Through one seat's eyes, or the operator's. It has the frames from moment `since` on, and every note."""
    records = read_journal(path)
    state = begin_state(path, records)
    if not isinstance(state.episode, Pictured):
        raise UsageError(f"{state.world.name} has no pictures. Its journal can be read as text.")
    if seat is not None and seat not in state.header.seats:
        raise unknown("seat", seat, state.header.seats)
    pictured: Pictured = state.episode

    def draw() -> Picture:
        return pictured.whole_picture() if seat is None else pictured.picture(seat)

    frames: list[Frame] = []

    def keep_frame() -> None:
        if pictured.moment >= (frames[-1].moment + 1 if frames else since):
            frames.append(Frame(pictured.moment, draw()))

    if isinstance(pictured, RunsAhead):
        pictured.before_each_moment(keep_frame)
    notes = []
    for number, record in enumerate(records, 1):
        moment = pictured.moment
        with at_line(path, number):
            reply = state.apply(record)
        notes += [Note(moment, *note) for note in _notes(record, reply) if seat in (None, note[0])]
        keep_frame()
    waiting = list(dict.fromkeys(branch.seat for branch in state.episode.waiting()))
    result = records[-1] if isinstance(records[-1], Result) else None
    is_earlier = result and state.examined and result.grader < state.examined.grader and not waiting
    regraded = bool(result and is_earlier and result.digest != state.result().digest)
    return Playback(state.header, frames, notes, draw(), waiting, result is not None, regraded)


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
