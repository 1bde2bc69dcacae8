"""A benchmark for long-term planning and rule discovery in AI agents. `docs/python.md` shows how to use it."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from offworld.core.errors import OffworldError as OffworldError
    from offworld.core.errors import UsageError as UsageError
    from offworld.results.loading import Results as Results
    from offworld.results.loading import load as load
    from offworld.results.replaying import regrade as regrade
    from offworld.results.replaying import replay as replay
    from offworld.results.verdicts import compare as compare
    from offworld.results.verdicts import noise as noise
    from offworld.results.verdicts import rank as rank
    from offworld.running.duels import duel as duel
    from offworld.running.estimates import estimate as estimate
    from offworld.running.inspection import audit as audit
    from offworld.running.inspection import certify as certify
    from offworld.running.inspection import show as show
    from offworld.running.play import run as run
    from offworld.running.play import run_async as run_async
    from offworld.running.progress import Progress as Progress

# Each is imported when it is first used, so that the command's help is quick.
_MODULES = {
    "core.errors": ("OffworldError", "UsageError"),
    "results.loading": ("Results", "load"),
    "results.replaying": ("regrade", "replay"),
    "results.verdicts": ("compare", "noise", "rank"),
    "running.duels": ("duel",),
    "running.estimates": ("estimate",),
    "running.inspection": ("audit", "certify", "show"),
    "running.play": ("run", "run_async"),
    "running.progress": ("Progress",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}

logging.getLogger(__name__).addHandler(logging.NullHandler())

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
