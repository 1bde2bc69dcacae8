"""Writes an export whole or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from offworld.core.errors import UsageError
from offworld.core.files import replacing
from offworld.planning.layout import EPISODES


@contextmanager
def exporting(out: Path, suffix: str, journals: Sequence[Path] = ()) -> Iterator[Path]:
    """Gives a draft, which takes the place of `out` unless there is an error."""
    if out.suffix.lower() != suffix:
        raise UsageError(f"--out must be a file whose name ends in {suffix}, not {out}.")
    target = out.resolve()
    if target.parent.name == EPISODES or target in {journal.resolve() for journal in journals}:
        raise UsageError(f"{out} would be taken for a journal, or replace one. Give --out a file in another folder.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(out) as draft:
            yield draft
    except OSError as error:
        raise UsageError(f"Cannot write {out}: {error.strerror}. Give --out a file in a writable folder.") from None


def write_lines(rows: Iterable[object], path: Path) -> int:
    """How many were written."""
    count = 0
    with path.open("wb") as file:
        for row in rows:
            file.writelines((msgspec.json.encode(row), b"\n"))
            count += 1
    return count
