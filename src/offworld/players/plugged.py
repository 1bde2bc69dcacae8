"""Players from other packages. Each is a short name for a `py:` player, which is what journals and workers see."""

from collections.abc import Collection

from offworld.core import plugins
from offworld.core.errors import UsageError
from offworld.players.python import is_player
from offworld.players.spec import PlayerSpec


def plugged_in(name: str, built_in: Collection[str] = ()) -> PlayerSpec | None:
    entry = plugins.find(plugins.PLAYERS, name, built_in)
    if entry is None:
        return None
    if not is_player(plugins.load(entry)) or "." in entry.attr:
        raise plugins.unusable(entry, f"{entry.value} is no top-level class with `async def play(self, seat)`")
    return PlayerSpec(f"py:{entry.module}:{entry.attr}")


def installed(bots: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """What each name stands for, and for each that cannot be used the reason."""
    usable, problems = {}, []
    for name in plugins.declared(plugins.PLAYERS):
        try:
            if spec := plugged_in(name, {*bots, "mcp", "human"}):
                usable[name] = spec.model
        except UsageError as error:
            problems.append(str(error))
    return usable, problems
