"""Reads the text that a command is given to run or check."""

import sys
from pathlib import Path

from offworld.core.errors import UsageError


def read_source(file: Path) -> str:
    """`-` is standard input."""
    try:
        return (sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()).decode()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
