"""Importing the libraries that come with an optional extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from offworld.core.errors import UsageError


class MissingExtra(UsageError, ImportError):
    """A command reports it as a wrong call, and a program can catch it as a failed import."""


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Goes around the imports of an extra's libraries, and names the install command if one is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs Offworld's {extra!r} extra: {error}.\n"
            f'In a clone of Offworld, run: pip install ".[{extra}]" (or: uv sync --extra {extra})'
        ) from None
