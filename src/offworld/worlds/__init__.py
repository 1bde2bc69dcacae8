"""The registry. A world is imported when it is first asked for."""

from importlib import import_module

from offworld.core.episode import World
from offworld.core.errors import unknown

_MODULES = {name: f"offworld.worlds.{name}" for name in ("castle", "aliencode", "alienlogic")}


def names() -> list[str]:
    return list(_MODULES)


def load(name: str) -> World:
    if name not in _MODULES:
        raise unknown("world", name, _MODULES)
    world: World = import_module(_MODULES[name]).WORLD
    return world
