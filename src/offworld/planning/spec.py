"""One `run` command line, one `[[runs]]` table or one call of `offworld.run`, as the user gave it."""

import re
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any

import msgspec

from offworld import worlds
from offworld.core.episode import World, options_of
from offworld.core.errors import UsageError, unknown
from offworld.planning.tables import read_changes, read_table, underscored

DEADLINE_SECONDS = 300.0
MAX_SEEDS = 100_000
# An evaluation's seeds have at most 15 digits. These end under 2**53, so that any reader of JSON keeps them exact.
TRAINING_SEEDS = range(10**15, 9 * 10**15)

_NAME = re.compile(r"""(?:[^,'"]|"[^"]*"|'[^']*'|['"])+""")
_RANGE = re.compile(r"([0-9]{1,15})(?:\s*[-\N{EN DASH}]\s*([0-9]{1,15}))?")

Names = str | list[str]


class RunSpec(msgspec.Struct, frozen=True):
    """`options` are the world's own."""

    world: str
    seeds: str | int | list[int]
    player: Names | None = None
    seats: Names | None = None
    opponents: Names | None = None
    rotate: bool | None = None
    skill: bool | None = None
    repeats: Annotated[int, msgspec.Meta(ge=1)] | None = None
    token_budget: Annotated[int, msgspec.Meta(ge=1)] | None = None
    thinking_budget: Annotated[float, msgspec.Meta(gt=0, le=1e9)] | None = None
    deadline: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None
    source: str | None = msgspec.field(default=None, name="from")
    options: dict[str, Any] = {}


KEYS = tuple(key for key in RunSpec.__struct_encode_fields__ if key != "options")


def parse_run_spec(table: object, place: str, folder: Path | None = None) -> RunSpec:
    """Takes the keys of a run and the world's options side by side. `place` begins any message.

    A file that an option names is read from `folder`. With none, as for a table that came over the network, no file is.
    """
    if not isinstance(table, dict):
        raise UsageError(f"{place} must be a table with a world and seeds.")
    given = {key: value for key, value in underscored(table).items() if value is not None}
    options = {key: value for key, value in given.items() if key not in KEYS}
    if isinstance(name := given.get("world"), str):
        declared = options_of(worlds.load(name))
        for key in options:
            if key in declared:
                continue
            if any(key in options_of(each) for each in worlds.installed()[0]):
                raise UsageError(f"{place}: {key} does not apply to {name}. Its options are {', '.join(declared)}.")
            raise UsageError(f"{place}: {unknown('key', key, [*declared, *KEYS])}")
    spec = read_table({key: given[key] for key in KEYS if key in given}, RunSpec, place)
    return msgspec.structs.replace(spec, options=with_files(worlds.load(spec.world), options, folder))


def with_files(world: World, options: Mapping[str, Any], folder: Path | None = Path()) -> dict[str, Any]:
    """The options, with the contents of each file that one of them names."""
    files = [name for name, option in options_of(world).items() if option.file and name in options and folder]
    return {**options, **{name: read_changes(options[name], folder or Path()) for name in files}}


def split_names(names: Names) -> list[str]:
    """A comma inside quotes is part of a name, as in a `cmd:` player's arguments."""
    listed = _NAME.findall(names) if isinstance(names, str) else names
    return [name.strip() for name in listed if name.strip()]


def parse_seeds(given: str | int | list[int]) -> list[int]:
    """Reads `7`, `1-20`, `1,5,9` or a mix of them. A number that is named twice is played once."""
    text = ",".join(map(str, given)) if isinstance(given, list) else str(given)
    seeds: dict[int, None] = {}
    for part in text.strip().removesuffix(",").split(","):
        found = _RANGE.fullmatch(part.strip())
        if not found:
            raise UsageError(f"Cannot read the seeds {text[:60]!r}. Give whole numbers, such as 7, 1-20 or 1,5,9.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise UsageError(f"The seed range {part.strip()} runs backwards. Write {last}-{first}.")
        if len(seeds) + last - first >= MAX_SEEDS:
            raise UsageError(f"The seeds {text[:60]!r} are too many. The limit is {MAX_SEEDS:,}.")
        seeds.update(dict.fromkeys(range(first, last + 1)))
    return list(seeds)


def training_seed(number: object) -> int:
    """The seed that a trainer's `number` stands for. No evaluation can play it, and it stands for itself."""
    seed = whole_seed(number)
    return seed if seed in TRAINING_SEEDS else TRAINING_SEEDS[seed % len(TRAINING_SEEDS)]


def whole_seed(given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, Integral) or int(given) < 0:
        raise UsageError(f"A seed is a whole number, and cannot be negative. Got {given!r}.")
    return int(given)
