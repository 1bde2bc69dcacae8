"""The form that opens a table. What it offers for a world is what that world turns out to accept."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from offworld.core.episode import World, facts_of, options_of
from offworld.core.errors import OffworldError, UsageError, unknown
from offworld.core.options import Option
from offworld.planning.spec import RunSpec, parse_run_spec, split_names
from offworld.server.lobby import table_header
from offworld.server.pages.forms import Field, Form, Mistakes

DEFAULTS = {"world": "castle", "seeds": "1", "player": "human"}
_COMMON = (
    Field("seeds", "Seed", "Which instance of the world.", numeric=True),
    Field("player", "Players", "human or mcp, with an optional :LABEL. A list such as human,mcp shares one match."),
    Field(
        "deadline", "Deadline", "Seconds for a move; 0 for none. Blank is 300, or none for a person alone.", {}, True
    ),
)

# What a field that is refused should hold, where the library would answer in the words of a command or a file.
_WANTED = {
    "seeds": "Give one whole number, such as 7.",
    "deadline": "Give a number of seconds, such as 120, or 0 for no deadline.",
}
_FLAG = re.compile(r"--([a-z-]+)")
_DEFAULT = re.compile(r"\[default: (.*)\]")
_FOR_A_TERMINAL = re.compile(r"See `[^`]*`\.|\[default: .*\]|`")


class TableForm:
    def __init__(self, listed: Iterable[World]) -> None:
        self._worlds = {world.name: world for world in listed}
        self.common = [Field("world", "World", "", {name: name for name in self._worlds}), *_COMMON]
        self.options = {name: _fields_for(world) for name, world in self._worlds.items()}

    def read(self, form: Form) -> RunSpec:
        """Raises `Mistakes`. The fields are added one by one, and a refusal belongs to the one that brought it."""
        if (name := form.get("world", "")) not in self._worlds:
            raise Mistakes({"world": str(unknown("world", name, self._worlds))})
        world, mistakes = self._worlds[name], {}
        given: dict[str, str] = {}
        for field in (*_COMMON, *self.options[name]):
            key, value = field.name.removeprefix(f"{name}."), form.get(field.name, "")
            if not (value or key in DEFAULTS):
                continue
            try:
                _check(key, value, given)
                table_header(_spec(world, given | {key: value}))
                given[key] = value
            except OffworldError as error:
                mistakes[field.name] = _WANTED.get(key) or _reworded(str(error), key, field.label)
        if mistakes:
            raise Mistakes(mistakes)
        return _spec(world, given)


def _fields_for(world: World) -> list[Field]:
    """Each is named after its world, since the page holds those of every world."""
    fields = [field for option in options_of(world).values() if (field := _field(world, option))]
    if _accepts(world, {"opponents": world.demo_players[0]}):
        usual = ", ".join(world.default_opponents) or "none"
        fields.append(Field("opponents", "Opponents", f"Who fills the table for one player. Blank is {usual}."))
    # Which values the other options may have often depends on the level.
    fields.sort(key=lambda field: field.name != "level")
    return [field._replace(name=f"{world.name}.{field.name}") for field in fields]


def _check(key: str, value: str, given: dict[str, str]) -> None:
    if key == "player" and not split_names(value):
        raise UsageError("Name a player, such as human.")
    if key == "opponents" and len(split_names(given.get("player", ""))) > 1:
        raise UsageError("Players lists everyone at this table. Leave this blank, or name one player there.")


def _spec(world: World, given: dict[str, Any]) -> RunSpec:
    """It has the world's id, since a bare name may mean an older version that the folder holds."""
    entry = DEFAULTS | given | {"world": world.id}
    # A list of names is a shared match, and one name plays the opponents.
    if len(split_names(entry["player"])) > 1:
        entry["seats"] = entry.pop("player")
    return parse_run_spec(entry, "The form")


def _accepts(world: World, given: dict[str, Any]) -> bool:
    try:
        table_header(_spec(world, given))
    except UsageError:
        return False
    return True


def _field(world: World, option: Option) -> Field | None:
    """None if the option leaves a table's players nothing to choose."""
    described: Any = {"scenario": world.scenarios, "level": facts_of(world).levels}.get(option.name)
    values = list(described or (("true", "false") if option.kind is bool else option.choices))
    samples = values or [option.least or 0, option.most or 2]
    if len(set(_outcomes(world, option, samples, copies=False))) == 1 < len(set(_outcomes(world, option, samples))):
        return None
    label, hint = option.name.replace("_", " ").capitalize(), _hint(option)
    if not values:
        blank = [
            f"Blank is {usual}." for usual in _DEFAULT.findall(option.help) or [option.default] if usual is not None
        ]
        return Field(option.name, label, " ".join([hint, *blank]), numeric=option.kind is int)
    accepted = [value for value in values if _accepts(world, {option.name: value})]
    if len(accepted) < 2:
        return None
    usual = world.resolve({}, False).get(option.name, option.default)
    choices = {str(value): f"{value}: {described[value]}" if described else value for value in accepted}
    return Field(option.name, label, hint, {"": "default" if usual is None else f"default ({usual})"} | choices)


def _outcomes(world: World, option: Option, samples: list[Any], copies: bool = True) -> Iterator[str]:
    """What the options resolve to without this one, and with each sample that the world takes."""
    for value in (None, *samples):
        try:
            yield repr(world.resolve({option.name: value}, copies))
        except UsageError:
            continue


def _hint(option: Option) -> str:
    text = _FOR_A_TERMINAL.sub("", option.help)
    # The server reads no file that a form names.
    return " ".join([*text.split(), *["Write them out, as name = value."] * option.file])


def _reworded(message: str, key: str, label: str) -> str:
    message = label + message.removeprefix(key) if message.startswith(f"{key} ") else message
    return _FLAG.sub(lambda found: found[1].replace("-", " ").capitalize(), message).replace("`", "")
