"""The keyword arguments of an adapter, read as `run` reads its flags."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from offworld import worlds
from offworld.core.errors import UsageError, unknown
from offworld.planning.plan import Series
from offworld.planning.spec import KEYS, RunSpec, parse_run_spec

T = TypeVar("T")


def read_options(given: Mapping[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(given, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"Cannot use these options: {error}.") from None


def read_entry(own: Mapping[str, Any], given: Mapping[str, Any], also: Collection[str]) -> RunSpec:
    """`own` holds the fields that the adapter sets. The user may give a world's options, and those in `also`."""
    if others := sorted(name for name in set(KEYS) - set(also) if given.get(name) is not None):
        raise UsageError(f"{others[0]} is an option of `offworld run` that does not apply here.")
    return parse_run_spec({**given, **own}, "The options", Path())


def refuse_other_opponents(series: Series) -> None:
    """An adapter runs no player but its own and the built-in ones."""
    (lineup,) = series.lineups
    for assignment in lineup.assignments:
        if not assignment.evaluated and not assignment.kind.is_built_in:
            raise unknown("built-in opponent", assignment.player, worlds.load(lineup.conditions.world_id).bots)


def refuse_training_on_one_world(series: Series) -> None:
    conditions = series.lineups[0].conditions
    if conditions.one_world:
        raise UsageError(
            f"The scenario {conditions.options['scenario']} is the same on every seed, so training would be on "
            "what evaluations play. Choose another scenario, or give training=False."
        )
