"""How far a run has got, and what has become of an episode that has no result."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from offworld.api.reading.loading import Results
from offworld.journal.file import is_being_written

_STOPPED = (
    "Nobody is playing this episode. It was stopped before its end, and has no score. The command that began it, or "
    "a seat's link, takes it up again."
)


def halt_sentence(fault: str | None, is_stopped: bool) -> str | None:
    """Why an episode does not go on, or None if it does or has finished."""
    if fault is not None:
        return f"This episode ended in a fault, and has no score. {fault}"
    return _STOPPED if is_stopped else None


class Progress(NamedTuple):
    """It counts episodes. `open` holds the journals that have neither a result nor a fault."""

    finished: int
    faulted: int
    open: list[str]
    unstarted: int

    @property
    def total(self) -> int:
        return self.finished + self.faulted + len(self.open) + self.unstarted

    def playing(self) -> list[str]:
        """Asked anew each time, since a killed run leaves no mark in its files."""
        return [journal for journal in self.open if is_being_written(Path(journal))]


def progress_of(results: Results) -> Progress:
    statuses = {row.journal: row.status for row in results.episodes}
    counts = Counter(statuses.values())
    unfinished = [journal for journal, status in statuses.items() if status == "unfinished"]
    return Progress(counts["finished"], counts["fault"], unfinished, results.unstarted)
