"""Marks a run's stored answers with today's grader, and writes the corrected run to a new folder."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from offworld.core.errors import JournalError, UsageError
from offworld.journal.file import open_journal, read_journal
from offworld.journal.records import Header
from offworld.journal.replay import Replayed, replay_records
from offworld.planning.inventory import journals_at, without_strays
from offworld.planning.layout import EPISODES, PLAN, REFERENCES, TRACKS, journal_paths, run_folder


class Regrading(NamedTuple):
    """The run's `finished` episodes by their old paths. The `unfinished` ones are copied as they stand."""

    finished: dict[Path, Replayed]
    unfinished: int


def regrade(path: Path, out: Path) -> Regrading:
    """`path` is a run's folder or one journal. Nothing is written unless every journal replays."""
    journals = journals_at(path)
    references = run_folder(path) / REFERENCES
    if out.resolve().is_relative_to(journals[0].parent.resolve()) and journals[0].parent.name == EPISODES:
        raise UsageError(f"{out} lies among the run's journals. Give --out a folder beside the run.")
    with _new_folder(out) as draft:
        replayed = {journal: _rewrite(journal, draft / EPISODES) for journal in journals}
        for journal in without_strays(journal_paths(references)) if references.is_dir() else ():
            _rewrite(journal, draft / REFERENCES)
        for name in () if path.is_file() else (PLAN, TRACKS):
            if (stored := run_folder(path) / name).is_file():
                shutil.copyfile(stored, draft / name)
    finished = {journal: each for journal, each in replayed.items() if each}
    return Regrading(finished, len(replayed) - len(finished))


def _rewrite(path: Path, folder: Path) -> Replayed | None:
    """Every input stays as it is, and only the result is new."""
    try:
        records = read_journal(path)
        replayed = replay_records(path, records)
    except JournalError as error:
        raise JournalError(f"{error}\nNothing was written. Restore that journal, or move it out of the run.") from None
    folder.mkdir(exist_ok=True)
    target = folder / f"{path.stem}.jsonl"
    target.touch()
    if records:
        header, *inputs = [*records[:-1], replayed.derived] if replayed else records
        assert isinstance(header, Header)
        with open_journal(target, header) as (journal, _):
            for record in inputs:
                journal.append(record)
    return replayed


@contextmanager
def _new_folder(out: Path) -> Iterator[Path]:
    """Gives a draft, which becomes `out` in one step unless there is an error."""
    target = out.resolve()
    draft = target.parent / f".offworld-{secrets.token_hex(8)}.tmp"
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise UsageError(f"{out} is in use, and regrade replaces nothing. Give --out a new folder.")
        draft.mkdir(parents=True)
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            with file.open("r+b") as written:
                os.fsync(written.fileno())
        if target.exists():
            target.rmdir()
        draft.rename(target)
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}. Give --out a new folder in a writable one.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
