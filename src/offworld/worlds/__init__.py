"""The registry. A world is imported when it is first asked for."""

import re
from functools import cache
from importlib import import_module
from typing import cast

from offworld.core import plugins
from offworld.core.episode import World
from offworld.core.errors import UsageError, unknown

_MODULES = {name: f"offworld.worlds.{name}" for name in ("castle", "aliencode", "alienlogic", "aliencastle")}


def names() -> list[str]:
    """The built-in worlds."""
    return list(_MODULES)


def title(name: str) -> str:
    """The name as prose writes it, such as AlienCode."""
    return "".join(word.capitalize() for word in name.replace("alien", "alien_").split("_"))


def load(name: str) -> World:
    if name not in _MODULES:
        return _plugged_in(name)
    world: World = import_module(_MODULES[name]).WORLD
    return world


def installed() -> tuple[list[World], list[str]]:
    """The built-in worlds and those of other packages, and for each that cannot be used the reason."""
    usable, problems = [load(name) for name in _MODULES], []
    for name in plugins.declared(plugins.WORLDS):
        try:
            usable.append(_plugged_in(name))
        except UsageError as error:
            problems.append(str(error))
    return usable, problems


@cache
def _plugged_in(name: str) -> World:
    entry = plugins.find(plugins.WORLDS, name, _MODULES)
    if entry is None:
        raise unknown("world", name, dict.fromkeys([*_MODULES, *plugins.declared(plugins.WORLDS)]))
    world = cast(World, plugins.load(entry))
    missing = [member for member in vars(World) if not member.startswith("_") and not hasattr(world, member)]
    if missing or isinstance(world, type):
        lack = f"has no `{missing[-1]}`" if missing else "is a class"
        raise plugins.unusable(entry, f"{entry.value} {lack}. It must be an instance of a World")
    # The id picks the seeds and pairs the results, so no world may take another's.
    if world.name != name or not re.fullmatch(f"{name}-v[0-9]+", str(world.id)):
        raise plugins.unusable(entry, f"it is {world.name!r} with the id {world.id!r}, not {name!r} with {name}-vN")
    return world
