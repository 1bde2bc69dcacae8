"""Words for the person at the terminal."""

import logging
import sys


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """Control characters in a name or a provider's message are shown, not obeyed."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


class Sayer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def say_log() -> None:
    """Shows what the package logs, and the warnings of its libraries."""
    logging.basicConfig(format="%(message)s", handlers=[Sayer()])
    logging.getLogger("offworld").setLevel(logging.INFO)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
