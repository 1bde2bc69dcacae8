"""Reads the TOML files that users write."""

import tomllib
from pathlib import Path
from typing import Any

from offworld.core.errors import UsageError

MAX_BYTES = 1_000_000

Changes = str | dict[str, Any] | None


def read_toml(path: Path, kind: str) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is too large for {kind}. The limit is {MAX_BYTES:,} bytes.")
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None


def read_changes(given: Changes, folder: Path = Path()) -> Changes:
    """The changes to a world's rules, from the file that `given` names unless it spells them out, as `reach = 3`."""
    if not isinstance(given, str) or ("=" in given and not given.lower().endswith(".toml")):
        return given
    return read_toml(folder / given, "a rules file")
