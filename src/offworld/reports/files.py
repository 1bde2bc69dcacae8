"""Guards the files that `report` writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from offworld.core.errors import UsageError
from offworld.core.files import replacing


@contextmanager
def writing_report(path: Path, kind: str) -> Iterator[Path]:
    """Gives a draft, which takes the place of `path` unless there is an error. `kind` is its suffix and its flag."""
    if path.suffix in (".jsonl", ".json"):
        raise UsageError(
            f"Cannot write {kind.upper()} to {path}: a run's own files are named so. Give a name ending in .{kind}."
        )
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. Give --{kind} a file in a writable folder."
        ) from error
