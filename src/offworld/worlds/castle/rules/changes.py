"""Lays a user's changes over the rules.

Changes come as nested tables, or as one line of TOML such as `costs.wall.stone = 4, reach = 3`. An episode's options
hold that line, sorted and without what changes nothing, so that equal rules are always spelt alike.
"""

import json
import reprlib
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, ValidationError, convert, structs

from offworld.core.errors import UsageError, unknown
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.rules.limits import conflicts, further_keys, is_fixed, range_of, replaced_keys

_MOST_CHOICES = 10


class Changed(NamedTuple):
    """`line` is empty if the rules are as they were."""

    rules: Rules
    line: str


def change_rules(rules: Rules, changes: object) -> Changed:
    """Raises `UsageError`, naming the key at fault."""
    made: dict[str, object] = {}
    given = _read_line(changes) if isinstance(changes, str) else changes
    for key, table in replaced_keys(rules).items():
        if _names(given, key):
            raise UsageError(f"Rules: {key} does nothing in this version. Set [{table}], or play castle-v1.")
    changed = _lay_over(rules, given, "", made)
    for conflict in conflicts(changed):
        raise UsageError(f"Rules: {conflict}")
    return Changed(changed, ", ".join(f"{key} = {json.dumps(value)}" for key, value in sorted(made.items())))


def _names(changes: object, key: str) -> bool:
    name, _, rest = key.partition(".")
    return isinstance(changes, Mapping) and name in changes and (not rest or _names(changes[name], rest))


def _read_line(line: str) -> dict[str, Any]:
    try:
        (changes,) = tomllib.loads(f"changes = {{{line}}}").values()
    except (ValueError, RecursionError):
        raise UsageError(f"Cannot read the rules {reprlib.repr(line)}. Write them as 'reach = 3, store = 9'.") from None
    return dict(changes)


def _lay_over(old: Any, new: object, key: str, made: dict[str, object]) -> Any:
    """Returns the changed value, and notes in `made` each number or list that differs."""
    if is_fixed(key) or old is None or (old == {} and not further_keys(key)):
        raise UsageError(f"Rules: {key} cannot be changed.")
    if isinstance(old, Struct):
        return structs.replace(old, **_table(structs.asdict(old), new, key, made))
    if isinstance(old, Mapping):
        return _table(old, new, key, made)
    value = _list(old, new, key) if isinstance(old, tuple) else _number(new, key)
    if value != old:
        made[key] = value
    return value


def _table(old: Mapping[str, Any], new: object, key: str, made: dict[str, object]) -> dict[str, Any]:
    prefix = f"{key}." if key else ""
    names = list(dict.fromkeys([*old, *further_keys(key)]))
    offered = [name for name in names if not is_fixed(prefix + name)]
    if not isinstance(new, Mapping):
        raise _mistake(key or "the whole", f"a table with keys among {', '.join(offered)}", new)
    for name in new:
        if name not in names:
            raise UsageError(f"Rules{f', [{key}]' if key else ''}: {unknown('key', name[:60], offered)}")
    laid = dict(old)
    # In the rules' own order, because that is the rulebook's.
    for name in names:
        if name in new and ((value := _lay_over(old.get(name, 0), new[name], prefix + name, made)) or name in old):
            laid[name] = value
    return laid


def _list(old: tuple[Any, ...], new: object, key: str) -> tuple[Any, ...]:
    if key == "staffing":
        if not isinstance(new, list) or sorted(new, key=str) != sorted(old):
            raise _mistake(key, f"a list of {', '.join(old)} in any order", new)
        return tuple(new)
    shortest, longest = (1, _MOST_CHOICES) if key == "terrain.procedural_turns" else (len(old), len(old))
    wanted = f"a list of {f'{shortest} to ' if shortest < longest else ''}{longest} numbers"
    items = _convert(new, Annotated[list[Any], Meta(min_length=shortest, max_length=longest)], key, wanted)
    return tuple(_number(each, key) for each in items)


def _number(new: object, key: str) -> Any:
    low, high = range_of(key)
    return _convert(new, Annotated[int, Meta(ge=low, le=high)], key, f"a whole number from {low} to {high}")


def _convert(new: object, annotation: Any, key: str, wanted: str) -> Any:
    """A number may be in quotes, as in an experiment file."""
    try:
        return convert(new, annotation, strict=False)
    except ValidationError:
        raise _mistake(key, wanted, new) from None


def _mistake(key: str, wanted: str, given: object) -> UsageError:
    try:
        shown = reprlib.repr(given)
    except ValueError:  # Python refuses to print a number of thousands of digits, which TOML can write in hexadecimal.
        shown = "that"
    return UsageError(f"Rules: {key} must be {wanted}, not {shown}.")
