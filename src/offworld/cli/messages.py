"""Words for the person at the terminal."""

import logging
import sys
from collections.abc import Iterable

from offworld.analysis import wording


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def say_all(notes: Iterable[str]) -> None:
    for note in notes:
        say(note)


def printable(text: str) -> str:
    """Control characters in a name or a provider's message are shown, not obeyed."""
    return "\n".join(map(wording.printable, text.split("\n")))


class Sayer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


_SAYER = Sayer()


def say_log() -> None:
    """Shows what the package logs, and the warnings of its libraries."""
    logging.getLogger().addHandler(_SAYER)
    logging.getLogger("offworld").setLevel(logging.INFO)
