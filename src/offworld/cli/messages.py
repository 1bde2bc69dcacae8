"""Words for the person at the terminal."""

import sys


def say(text: str) -> None:
    """Writes to standard error. Control characters in a name or a provider's message are shown, not obeyed."""
    shown = "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)
    print(shown, file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
