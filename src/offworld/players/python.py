"""`py:module:Class`: a player that the user wrote."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from importlib import import_module
from pathlib import Path
from typing import Any

from offworld.core.errors import Fault, UsageError
from offworld.core.seat import Player, Seat
from offworld.players.spec import PlayerSpec


class PythonPlayer:
    """Makes one instance of the class for each seat, with the spec's settings and `system_prompt` as keywords."""

    def __init__(self, spec: PlayerSpec) -> None:
        self._keywords = spec.settings
        if spec.system_prompt:
            if "system_prompt" in spec.settings:
                raise UsageError(f"Player {spec.model!r} has a system_prompt, and one in its settings. Keep one.")
            self._keywords = spec.settings | {"system_prompt": spec.system_prompt}
        self._class = _load(spec.model)
        self.can_be_copied = inspect.iscoroutinefunction(getattr(self._class, "play_copy", None))
        try:
            inspect.signature(self._class).bind(**self._keywords)
        except TypeError as error:
            raise UsageError(f"Player {spec.model!r} cannot be made from its settings: {error}.") from None

    async def play(self, seat: Seat) -> None:
        with _exit_as_fault():
            player: Any = self._class(**deepcopy(self._keywords))

            async def play_copy(copy_seat: Seat) -> None:
                with _exit_as_fault():
                    # A player that keeps its seat finds the copy's own seat in that place.
                    await deepcopy(player, {id(seat): copy_seat}).play_copy(copy_seat)

            if self.can_be_copied:
                seat.when_copied(play_copy)
            if seat.resumed and hasattr(player, "resume"):
                seat.go_on_from_here()
                await player.resume(seat)
            await player.play(seat)


def source_of(spec: PlayerSpec) -> str:
    """A hash of the module that the player names, and of the one that defines its class."""
    defining = _load(spec.model).__module__
    source = hashlib.blake2b(digest_size=4)
    for name in sorted({spec.model.split(":")[1].removesuffix(".py"), defining}):
        # A compiled module has no source to compare.
        with suppress(KeyError, OSError, TypeError):
            source.update(inspect.getsource(sys.modules[name]).encode())
    return source.hexdigest()


def is_player(found: object) -> bool:
    return isinstance(found, type) and inspect.iscoroutinefunction(getattr(found, "play", None))


@contextmanager
def _exit_as_fault() -> Iterator[None]:
    try:
        yield
    except SystemExit as request:
        raise Fault(f"The player called exit({request.code!r}).") from None


def _load(text: str) -> type[Player]:
    parts = text.split(":")
    if len(parts) != 3 or not all(parts):
        raise UsageError(f"Player {text!r} must have the form py:module:Class, such as py:my_agent:Agent.")
    _, module_name, class_name = parts
    # An installed command does not look in the current folder, where users keep their agent.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        module = import_module(module_name.removesuffix(".py"))
    except (Exception, SystemExit) as error:
        raise UsageError(f"Player {text!r}: importing {module_name} failed. {type(error).__name__}: {error}") from None
    found: type[Player] | None = getattr(module, class_name, None)
    if found is None or not isinstance(found, type):
        raise UsageError(f"Player {text!r}: {module.__file__ or module_name} has no class {class_name}.")
    if not is_player(found):
        raise UsageError(f"Player {text!r}: the class needs the method `async def play(self, seat)`.")
    return found
