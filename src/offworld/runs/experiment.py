"""Experiment files: a plan with named players, in TOML."""

import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec.structs import replace

from offworld.core.errors import UsageError, unknown
from offworld.players.spec import PlayerSpec, Price
from offworld.runs.planning import Entry
from offworld.runs.toml_files import read_changes, read_toml

T = TypeVar("T", bound=msgspec.Struct)

_UNKNOWN_FIELD = re.compile(r"Object contains unknown field `(.*?)`(?: - at `\$\.(price)`)?", re.DOTALL)


class Experiment(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    runs: Annotated[list[Entry], msgspec.Meta(min_length=1)]
    players: dict[str, PlayerSpec] = {}
    out: str | None = None
    max_cost: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None
    jobs: Annotated[int, msgspec.Meta(ge=1)] | None = None


def read_experiment(path: Path) -> Experiment:
    document = _underscored(read_toml(path, "an experiment file"))
    # Each table is read on its own, so that a message can say which one is wrong.
    if isinstance(players := document.get("players"), dict):
        document["players"] = {
            name: read_table(table, PlayerSpec, f"{path}, [players.{name}]") for name, table in players.items()
        }
    runs = document.get("runs")
    if not isinstance(runs, list):
        raise UsageError(f"{path} needs a [[runs]] table, in double brackets, with a world and seeds.")
    entries = (read_table(table, Entry, f"{path}, [[runs]] number {n}") for n, table in enumerate(runs, 1))
    document["runs"] = [replace(entry, rules=read_changes(entry.rules, path.parent)) for entry in entries]
    return read_table(document, Experiment, str(path))


def read_table(table: object, kind: type[T], place: str) -> T:
    """Checks a table of the user's values. Keys may be spelt as flags are, and numbers may be in quotes."""
    try:
        return msgspec.convert(_underscored(table) if isinstance(table, dict) else table, kind, strict=False)
    except msgspec.ValidationError as error:
        if found := _UNKNOWN_FIELD.fullmatch(str(error)):
            valid = (Price if found[2] else kind).__struct_encode_fields__
            raise UsageError(f"{place}: {unknown('key', found[1], valid)}") from None
        raise UsageError(f"{place}: {str(error).replace('`$.', '`').replace(' | null', '')}.") from None


def _underscored(table: dict[str, Any]) -> dict[str, Any]:
    renamed = {key.replace("-", "_"): value for key, value in table.items()}
    if len(renamed) < len(table):
        raise UsageError("A key is given twice, once with '-' and once with '_'. Keep one.")
    return renamed
