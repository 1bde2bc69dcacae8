"""Derives a journal's digest, scores and costs again from its inputs, and tells a regrading from an edit."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from offworld.core.errors import JournalError
from offworld.journal.file import read_journal
from offworld.journal.records import Header, Record, Result
from offworld.journal.state import EpisodeState, at_line, rebuild_state

# An entry of these that a result lacks is a measure which came after it. So is a field that is `msgspec.UNSET`.
_GROWING = ("axes", "curves")


class Replayed(NamedTuple):
    """`derived` is today's result. It is `regraded` if a corrected grader makes it differ from the `recorded` one."""

    header: Header
    recorded: Result
    derived: Result
    regraded: bool


def replay_journal(path: Path) -> Replayed | None:
    """None if the episode is unfinished. Raises `JournalError` at the first difference that no regrading explains."""
    return replay_records(path, read_journal(path))


def replay_records(path: Path, records: list[Record]) -> Replayed | None:
    if not records:
        return None
    state, last = rebuild_state(path, records), records[-1]
    if not isinstance(last, Result):
        return None
    with at_line(path, len(records)):
        return check_result(state, last)


def check_result(state: EpisodeState, recorded: Result) -> Replayed:
    if state.episode.waiting():
        raise JournalError("the result comes before the episode is over")
    derived = state.result()
    if recorded.grader > derived.grader:
        raise JournalError(f"grader {recorded.grader} marked it, and this Offworld has {derived.grader}. Upgrade it")
    expected = replace(derived, grader=recorded.grader)
    difference = _first_difference(recorded, expected)
    regraded = False
    if difference and state.examined and recorded.grader < derived.grader:
        outcome = state.examined.as_graded_earlier(recorded.outcome, same_marks=recorded.digest == derived.digest)
        if regraded := outcome is not None:
            scores = {seat: outcome.seats[seat].score for seat in derived.scores}
            earlier = replace(expected, scores=scores, digest=recorded.digest, outcome=outcome)
            difference = _first_difference(recorded, earlier)
    if difference:
        raise JournalError(difference)
    return Replayed(state.header, recorded, derived, regraded)


def _first_difference(recorded: Result, derived: Result) -> str | None:
    as_stored = msgspec.json.decode(msgspec.json.encode(derived), type=Result)
    return next(_differences(recorded, as_stored, "", growing=False), None)


def _differences(recorded: object, derived: object, place: str, growing: bool) -> Iterator[str]:
    is_struct = isinstance(recorded, msgspec.Struct)
    if isinstance(recorded, msgspec.Struct) and isinstance(derived, msgspec.Struct):
        recorded, derived = asdict(recorded), asdict(derived)
    if isinstance(recorded, dict) and isinstance(derived, dict):
        for name in recorded if growing else recorded | derived:
            inner = growing or (is_struct and name in _GROWING)
            yield from _differences(recorded.get(name), derived.get(name), f"{place}.{name}" if place else name, inner)
    elif recorded is not msgspec.UNSET and recorded != derived:
        was, now = (None if each is msgspec.UNSET else msgspec.to_builtins(each) for each in (recorded, derived))
        yield f"{place} is recorded as {was!r}, and the inputs give {now!r}"
