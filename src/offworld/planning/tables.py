"""Reads the files and the tables of values that users write."""

import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from offworld.core.errors import UsageError, unknown
from offworld.players.spec import Price

MAX_BYTES = 1_000_000

Changes = str | dict[str, Any] | None
T = TypeVar("T", bound=msgspec.Struct)

_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*?)`(?: - at `\$\.(price)`)?", re.DOTALL)


def read_text(path: Path, kind: str, limit: int = MAX_BYTES) -> str:
    try:
        if path.stat().st_size > limit:
            raise UsageError(f"{path} is too large for {kind}. The limit is {limit:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise UsageError(f"Cannot read {str(path)!r}: {error}.") from None


def read_toml(path: Path, kind: str) -> dict[str, Any]:
    text = read_text(path, kind)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None


def read_changes(given: Changes, folder: Path = Path()) -> Changes:
    """The changes to a world's rules, from the file that `given` names unless it spells them out, as `reach = 3`."""
    if not isinstance(given, str) or ("=" in given and not given.lower().endswith(".toml")):
        return given
    return read_toml(folder / given, "a rules file")


def read_table(table: object, kind: type[T], place: str) -> T:
    """Checks a table of the user's values. Keys may be spelt as flags are, and numbers may be in quotes."""
    try:
        return msgspec.convert(underscored(table) if isinstance(table, dict) else table, kind, strict=False)
    except msgspec.ValidationError as error:
        if found := _UNKNOWN_FIELD.fullmatch(str(error)):
            valid = (Price if found[2] else kind).__struct_encode_fields__
            raise UsageError(f"{place}: {unknown('key', found[1], valid)}") from None
        raise UsageError(f"{place}: {str(error).replace('`$.', '`').replace(' | null', '')}.") from None


def underscored(table: dict[str, Any]) -> dict[str, Any]:
    renamed = {key.replace("-", "_"): value for key, value in table.items()}
    if len(renamed) < len(table):
        raise UsageError("A key is given twice, once with '-' and once with '_'. Keep one.")
    return renamed
