"""What other packages declare by entry point. Nothing of theirs is imported until it is asked for."""

import re
import sys
from collections.abc import Collection
from contextlib import redirect_stdout
from importlib.metadata import EntryPoint, entry_points

from offworld.core.errors import UsageError

WORLDS = "offworld.worlds"
PLAYERS = "offworld.players"

# A name goes into file names, addresses and comma-separated flags.
NAME = "[a-z][a-z0-9_-]{0,39}"


def declared(group: str) -> list[str]:
    return sorted(entry_points(group=group).names)


def find(group: str, name: str, built_in: Collection[str] = ()) -> EntryPoint | None:
    """Raises `UsageError` if the name is not one package's alone, since the order of packages must decide nothing."""
    found = sorted(entry_points(group=group, name=name), key=package_of)
    if not found:
        return None
    if name in built_in:
        raise unusable(found[0], "that name is built in, so the package must choose another")
    if len(found) > 1:
        raise unusable(found[0], f"{package_of(found[1])} declares it too. Uninstall one of them")
    if not re.fullmatch(NAME, name):
        raise unusable(found[0], "a name is up to 40 of a-z, 0-9, _ and -, and starts with a letter")
    return found[0]


def load(entry: EntryPoint) -> object:
    try:
        # Standard output may be carrying JSON or MCP.
        with redirect_stdout(sys.stderr):
            return entry.load()
    except UsageError as error:
        raise unusable(entry, str(error)) from None
    except (Exception, SystemExit) as error:
        raise unusable(entry, f"loading {entry.value} failed with {type(error).__name__}: {error}") from None


def package_of(entry: EntryPoint) -> str:
    return f"{entry.dist.name} {entry.dist.version}" if entry.dist else entry.value


def unusable(entry: EntryPoint, reason: str) -> UsageError:
    kind = "world" if entry.group == WORLDS else "player"
    return UsageError(f"The {kind} {entry.name!r} of {package_of(entry)} cannot be used: {reason.rstrip('.')}.")
