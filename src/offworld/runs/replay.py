"""Derives a journal's digest, scores and costs again from its inputs."""

from pathlib import Path
from typing import Any

import msgspec

from offworld.core.errors import JournalError
from offworld.runs.fold import Fold, at_line, refold
from offworld.runs.journal import read_journal
from offworld.runs.records import Result


def replay(path: Path) -> Result | None:
    """The result, or None if the episode is unfinished. Raises `JournalError` at the first difference."""
    records = read_journal(path)
    if not records:
        return None
    fold, last = refold(path, records), records[-1]
    if not isinstance(last, Result):
        return None
    with at_line(path, len(records)):
        check_result(fold, last)
    return last


def check_result(fold: Fold, recorded: Result) -> None:
    if fold.episode.waiting():
        raise JournalError("the result comes before the episode is over")
    _compare(_as_stored(recorded), _as_stored(fold.result()), "")


def _as_stored(result: Result) -> Any:
    return msgspec.json.decode(msgspec.json.encode(result))


def _compare(recorded: Any, derived: Any, place: str) -> None:
    if isinstance(recorded, dict) and isinstance(derived, dict):
        for name in recorded | derived:
            _compare(recorded.get(name), derived.get(name), f"{place}.{name}" if place else name)
    elif recorded != derived:
        raise JournalError(f"{place} is recorded as {recorded!r}, and the inputs give {derived!r}")
