"""A journal as a sequence of pictures, with what each player said and got wrong on the way to each."""

from pathlib import Path

import msgspec

from offworld.core.episode import MAIN, Effect, Reply
from offworld.core.errors import UsageError, unknown
from offworld.core.picture import Picture, Pictured
from offworld.players.model.conversation import remarks
from offworld.runs.fold import at_line, begin_fold
from offworld.runs.journal import read_journal
from offworld.runs.records import Call, Faulted, Handover, Header, Record, Result, Retire, Said, Skip


class Note(msgspec.Struct):
    """`moment` is that of the picture which the player had before it."""

    moment: int
    seat: str
    kind: str
    text: str


class Frame(msgspec.Struct):
    moment: int
    picture: Picture


class Film(msgspec.Struct):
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


def film(path: Path, seat: str | None, since: float) -> Film:
    """Through one seat's eyes, or the operator's. It has the frames from moment `since` on, and every note."""
    records = read_journal(path)
    fold = begin_fold(path, records)
    if not isinstance(fold.episode, Pictured):
        raise UsageError(f"{fold.world.name} has no pictures. Its journal can be read as text.")
    if seat is not None and seat not in fold.header.seats:
        raise unknown("seat", seat, fold.header.seats)
    pictured: Pictured = fold.episode

    def draw() -> Picture:
        return pictured.whole_picture() if seat is None else pictured.picture(seat)

    frames, notes, moment = [], [], -1
    for number, record in enumerate(records, 1):
        with at_line(path, number):
            reply = fold.apply(record)
        notes += [Note(moment, *note) for note in _notes(record, reply) if seat in (None, note[0])]
        if pictured.moment != moment:
            moment = pictured.moment
            if moment >= since:
                frames.append(Frame(moment, draw()))
    waiting = list(dict.fromkeys(branch.seat for branch in fold.episode.waiting()))
    result = records[-1] if isinstance(records[-1], Result) else None
    is_earlier = result and fold.examined and result.grader < fold.examined.grader and not waiting
    regraded = bool(result and is_earlier and result.digest != fold.result().digest)
    return Film(fold.header, frames, notes, draw(), waiting, result is not None, regraded)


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
