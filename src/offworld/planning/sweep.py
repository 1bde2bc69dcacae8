"""`[sweep]` tables, which make a player of every combination of some values.

A name is made of its own player's values alone, so it stays the same when the grid grows or is reordered.
"""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from offworld.core.errors import UsageError, unknown
from offworld.planning.player_tables import prompt_file, read_prompt
from offworld.planning.spec import RunSpec, split_names
from offworld.planning.tables import read_table, underscored
from offworld.players.kinds import kind_of
from offworld.players.spec import PlayerSpec

MAX_PLAYERS = 100

# In place of a value, it leaves the player as it is.
_UNCHANGED = ""
_MOST_DEPTH = 10
_EFFORTS = ("reasoning_effort", "thinking")
_SHORT_KEYS = {"temperature": "temp", "max_tokens": "max", "context_turns": "context"}
_PLAIN = re.compile(r"[\w.+-]{1,20}")


class _Choice(NamedTuple):
    """A value for the key at `path` of a player's table, and what it adds to the player's name."""

    path: tuple[str, ...]
    value: Any
    label: str = ""


class Swept(NamedTuple):
    """`families` gives, for each named player that was varied, the names of those that took its place."""

    players: dict[str, PlayerSpec]
    families: dict[str, list[str]]

    def played_by(self, run: RunSpec) -> RunSpec:
        """Among a run's `player`, the name of one that was varied stands for all that were made of it."""
        if not (run.player and self.families):
            return run
        listed = split_names([run.player] if isinstance(run.player, str) else run.player)
        names = [each for name in listed for each in self.families.get(name, [name])]
        return msgspec.structs.replace(run, player=names)


def sweep(given: object, named: Mapping[str, PlayerSpec], place: str, folder: Path = Path()) -> Swept:
    """`given` is one table or a list of them. The result also holds those of `named` that no table varies."""
    tables = given if isinstance(given, list) else [given]
    places = [place if len(tables) == 1 else f"{place} number {n}" for n in range(1, len(tables) + 1)]
    grids = [_Grid(table, named, own, folder) for table, own in zip(tables, places, strict=True)]
    if (size := sum(grid.size for grid in grids)) > MAX_PLAYERS:
        raise UsageError(f"{place} makes {size:,} players, and the limit is {MAX_PLAYERS}. Give fewer values.")
    families: dict[str, list[str]] = {base: [] for grid in grids for base in grid.bases if base in named}
    players = {name: spec for name, spec in named.items() if name not in families}
    made: dict[str, PlayerSpec] = {}
    for grid in grids:
        for base, name, spec in grid.players():
            if name in made or name in players:
                raise UsageError(
                    f"{grid.place}: two players would be named {name!r}. Remove a value that is given twice, or give "
                    "the models or prompts names that differ."
                )
            if twin := next((other for other, its in made.items() if its == spec), None):
                raise UsageError(f"{grid.place}: {twin} and {name} would be the same player, paid for twice. Keep one.")
            made[name] = spec
            if base in families:
                families[base].append(name)
    return Swept(players | made, families)


class _Grid:
    def __init__(self, table: object, named: Mapping[str, PlayerSpec], place: str, folder: Path) -> None:
        self.place, self._named, self._folder = place, named, folder
        if not isinstance(table, Mapping):
            raise UsageError(f"{place} must be a table with a model and lists of values.")
        table = underscored({str(key): value for key, value in table.items()})
        for key in table:
            if key not in PlayerSpec.__struct_fields__:
                raise UsageError(
                    f"{place}: {unknown('key', key, PlayerSpec.__struct_fields__)}\nA setting is written as "
                    "settings.temperature = [0.2, 1.0], and a world's options go in [[runs]]."
                )
        models = table.pop("model", [])
        self.bases: list[str] = list(models) if _is_list(models) else [models]
        if not (self.bases and all(isinstance(base, str) for base in self.bases)):
            raise UsageError(f"{place} needs a model, or a list of them. Each may be the name of a [players] table.")
        self._prompts = self._prompt_choices(table.pop("system_prompt", _UNCHANGED))
        # The effort comes first in a name, and the prompt last.
        self._axes = sorted(self._axes_in(table, ()), key=lambda axis: (axis[0].path[-1] not in _EFFORTS, axis[0].path))
        self.size = len(self.bases) * math.prod(map(len, [self._prompts, *self._axes]))

    def players(self) -> Iterator[tuple[str, str, PlayerSpec]]:
        """Each with the model as it was given, and its own name."""
        prompts = [self._read(choice) for choice in self._prompts]
        for base in self.bases:
            stem, start = self._start(base)
            for choices in product(*self._axes, prompts):
                name = "-".join([stem, *(choice.label for choice in choices if choice.label)])
                table = deepcopy(msgspec.structs.asdict(start) | {"price": msgspec.to_builtins(start.price)})
                for choice in choices:
                    _set(table, choice)
                spec = read_table(table, PlayerSpec, self.place)
                # Before any message can quote the name, which is made of the values.
                kind_of(spec).refuse_written_keys()
                yield base, name, spec

    def _start(self, base: str) -> tuple[str, PlayerSpec]:
        if base in self._named:
            return base, self._named[base]
        spec = PlayerSpec(base)
        kind_of(spec).refuse_written_keys()
        if ":" not in base:
            choices = [*self._named, "PROVIDER:MODEL", "chat:MODEL@URL"]
            raise UsageError(f"{self.place}: {unknown('model', base, choices)}")
        if kind_of(spec).is_outside:
            raise UsageError(f"{self.place}: give an agent a [players.NAME] table, and write that NAME as the model.")
        model = re.split("@https?://", base.partition(":")[2])[0]
        return _slug(model.rpartition("/" if kind_of(spec).is_billed else ":")[2]), spec

    def _axes_in(self, value: object, path: tuple[str, ...]) -> Iterator[list[_Choice]]:
        """Each list is an axis, however deep it lies. Any other value is the same for all, and so in no name."""
        if len(path) > _MOST_DEPTH:
            raise UsageError(f"{self.place} is nested too deeply. The limit is {_MOST_DEPTH} levels.")
        if isinstance(value, Mapping):
            for key, inner in value.items():
                yield from self._axes_in(inner, (*path, str(key)))
        elif isinstance(value, list | tuple | range):
            if not value:
                raise UsageError(f"{self.place}: {'.'.join(path)} has no values. Give some, or leave it out.")
            yield [_Choice(path, each, _label(path[-1], each)) for each in value]
        else:
            yield [_Choice(path, value)]

    def _prompt_choices(self, given: Any) -> list[_Choice]:
        path = ("system_prompt",)
        if isinstance(given, Mapping) and "file" not in given:
            choices = [_Choice(path, each, _slug(str(name))) for name, each in given.items()]
        elif _is_list(given):
            choices = [_Choice(path, each, _prompt_label(each)) for each in given]
        else:
            choices = [_Choice(path, given)]
        if not choices:
            raise UsageError(f"{self.place}: system_prompt has no values. Give some, or leave it out.")
        return choices

    def _read(self, prompt: _Choice) -> _Choice:
        return prompt._replace(value=read_prompt(prompt.value, self.place, self._folder) or _UNCHANGED)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _set(table: dict[str, Any], choice: _Choice) -> None:
    if choice.value == _UNCHANGED:
        return
    *outer, key = choice.path
    for name in outer:
        if not isinstance(table.get(name), dict):
            table[name] = {}
        table = table[name]
    both_tables = isinstance(table.get(key), dict) and isinstance(choice.value, dict)
    table[key] = table[key] | choice.value if both_tables else choice.value


def _label(key: str, value: object) -> str:
    if value == _UNCHANGED:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    text = text if _PLAIN.fullmatch(text) else _digest(text)
    return text if key in _EFFORTS and value == text else f"{_SHORT_KEYS.get(key, _slug(key))}={text}"


def _prompt_label(given: object) -> str:
    """No word of a prompt goes into a name, since names are shown where prompts are withheld."""
    if file := prompt_file(given):
        return _slug(file.stem)
    text = " ".join(str(given or "").split())
    return text and f"prompt={_digest(text)}"


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=3).hexdigest()


def _slug(text: str) -> str:
    """Needs no quotes in a shell, and holds no comma or '#', which have a meaning in a list of players."""
    return re.sub(r"[^\w.+-]+", "-", text).strip("-") or _digest(text)
