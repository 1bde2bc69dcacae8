"""Guards the files that `report` writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from offworld.core.errors import UsageError


@contextmanager
def writing_report(path: Path, kind: str) -> Iterator[None]:
    """`kind` is both the suffix and the flag, such as `csv`."""
    if path.suffix in (".jsonl", ".json"):
        raise UsageError(
            f"Cannot write {kind.upper()} to {path}: a run's own files are named so. Give a name ending in .{kind}."
        )
    try:
        yield
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. Give --{kind} a file in a writable folder."
        ) from error
