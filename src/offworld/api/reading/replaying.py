"""Derives a run's results again from its journals."""

from pathlib import Path
from typing import NamedTuple

from offworld.api.reading.kept import forget_verdicts
from offworld.api.reading.loading import PathLike, Results
from offworld.core.errors import JournalError
from offworld.journal.replay import Replayed, replay_journal
from offworld.planning import regrade as regrading
from offworld.planning.inventory import journals_at, without_strays
from offworld.planning.layout import REFERENCES, journal_paths


class Replay(NamedTuple):
    """By journal: those that `agree` in every digest, score and token count, and those that a corrected grader has
    `regraded`. An `unfinished` one was checked up to its last input. `failed` gives the first difference in each other.
    """

    agree: dict[Path, Replayed]
    regraded: dict[Path, Replayed]
    unfinished: list[Path]
    failed: dict[Path, str]

    @property
    def ok(self) -> bool:
        return not self.failed


def replay(results: Results | PathLike) -> Replay:
    """Plays the inputs of a run's journals again, and compares the results with those recorded."""
    # Whoever checks a run wants the next verdict to come from what was checked.
    forget_verdicts()
    path = _path(results)
    references = without_strays(journal_paths(path / REFERENCES)) if (path / REFERENCES).is_dir() else []
    found = Replay({}, {}, [], {})
    for journal in (*journals_at(path), *references):
        try:
            if replayed := replay_journal(journal):
                (found.regraded if replayed.regraded else found.agree)[journal] = replayed
            else:
                found.unfinished.append(journal)
        except JournalError as error:
            found.failed[journal] = str(error)
    return found


def regrade(results: Results | PathLike, out: PathLike) -> regrading.Regrading:
    """Marks stored answers with today's grader, and writes the corrected run to the new folder `out`."""
    return regrading.regrade(_path(results), Path(out).expanduser())


def _path(results: Results | PathLike) -> Path:
    return results.path if isinstance(results, Results) else Path(results).expanduser()
