"""The registry. A world is imported when it is first asked for."""

import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import cast

from offworld.core import plugins
from offworld.core.episode import World, options_of
from offworld.core.errors import UsageError, unknown

_MODULES = {name: f"offworld.worlds.{name}" for name in ("castle", "aliencode", "alienlogic", "aliencastle")}
_VERSION = re.compile(r"-v[0-9]+$")
_COMMAND_WORDS = frozenset(
    re.findall(
        r"\w+",
        "world seed seeds player players seats opponents rotate skill repeat repeats token_budget thinking_budget "
        "deadline source out jobs setting settings price max_cost max_worlds scheduler dry_run pilot strict json help "
        "join_timeout port host url depth given form render_mode progress",
    )
)


def names() -> list[str]:
    """The built-in worlds."""
    return list(_MODULES)


def title(name: str) -> str:
    """The name as prose writes it, such as AlienCode."""
    return "".join(word.capitalize() for word in name.replace("alien", "alien_").split("_"))


def load(name: str) -> World:
    """A name means the newest version, and an id such as `castle-v1` that one."""
    bare = _VERSION.sub("", name)
    if bare not in _MODULES and plugins.find(plugins.WORLDS, name, _MODULES):
        bare = name
    known = versions(bare)
    if found := known[-1] if bare == name else next((each for each in known if each.id == name), None):
        return found
    raise UsageError(f"This Offworld has no {name}. It has {', '.join(each.id for each in known)}.")


def versions(name: str) -> Sequence[World]:
    """The oldest first."""
    return import_module(_MODULES[name]).VERSIONS if name in _MODULES else [_plugged_in(name)]


def every_version() -> list[World]:
    """Of the built-in worlds."""
    return [world for name in _MODULES for world in versions(name)]


def known_among(words: Sequence[str]) -> list[str]:
    """Those that are the name or an id of a world. It imports none, and searches the installed packages once."""
    known = {*_MODULES, *plugins.declared(plugins.WORLDS)}
    return [word for word in words if word in known or _VERSION.sub("", word) in known]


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
    if taken := sorted(options_of(world).keys() & _COMMAND_WORDS):
        raise plugins.unusable(entry, f"its option `{taken[0]}` is a flag of Offworld's own commands")
    # The id picks the seeds and pairs the results, so no world may take another's.
    if world.name != name or not re.fullmatch(f"{name}-v[0-9]+", str(world.id)):
        raise plugins.unusable(entry, f"it is {world.name!r} with the id {world.id!r}, not {name!r} with {name}-vN")
    return world
