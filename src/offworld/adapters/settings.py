"""The keyword arguments of an adapter, read as `run` reads its flags."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import msgspec

from offworld import worlds
from offworld.core.errors import UsageError, unknown
from offworld.runs.plan import Series
from offworld.runs.planning import Entry
from offworld.runs.toml_files import read_changes

T = TypeVar("T")


def read_options(given: Mapping[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"Cannot use these options: {error}.") from None


def read_entry(own: Mapping[str, Any], given: Mapping[str, Any], also: Collection[str]) -> Entry:
    """`own` holds the fields that the adapter sets. The user may give a world's options, and those in `also`."""
    given = {name: value for name, value in given.items() if value is not None}
    if isinstance(given.get("rules"), str):
        given["rules"] = read_changes(given["rules"])
    entry = read_options({**given, **own}, Entry)
    if others := sorted(given.keys() - entry.world_options().keys() - set(also)):
        raise UsageError(f"{others[0]} is an option of `offworld run` that does not apply here.")
    return entry


def refuse_other_opponents(series: Series) -> None:
    """An adapter runs no player but its own and the built-in ones."""
    (lineup,) = series.lineups
    for sitter in lineup.sitters:
        if not sitter.evaluated and sitter.spec.kind != "bot":
            raise unknown("built-in opponent", sitter.player, worlds.load(lineup.conditions.world).bots)
