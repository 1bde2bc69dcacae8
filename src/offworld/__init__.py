"""A benchmark for long-term planning and rule discovery in AI agents. `docs/python.md` shows how to use it."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from offworld.adapters.chat.curriculum import Curriculum as Curriculum
    from offworld.adapters.chat.env import chat_env as chat_env
    from offworld.api.playing.benches import bench as bench
    from offworld.api.playing.benches import bench_outlook as bench_outlook
    from offworld.api.playing.duels import duel as duel
    from offworld.api.playing.estimates import estimate as estimate
    from offworld.api.playing.inspection import audit as audit
    from offworld.api.playing.inspection import certify as certify
    from offworld.api.playing.inspection import show as show
    from offworld.api.playing.play import run as run
    from offworld.api.playing.play import run_async as run_async
    from offworld.api.playing.progress import Progress as Progress
    from offworld.api.playing.tournaments import tournament as tournament
    from offworld.api.reading.explaining import explain as explain
    from offworld.api.reading.loading import Results as Results
    from offworld.api.reading.loading import load as load
    from offworld.api.reading.replaying import regrade as regrade
    from offworld.api.reading.replaying import replay as replay
    from offworld.api.reading.verdicts import compare as compare
    from offworld.api.reading.verdicts import noise as noise
    from offworld.api.reading.verdicts import rank as rank
    from offworld.core.errors import OffworldError as OffworldError
    from offworld.core.errors import UsageError as UsageError

# Each is imported when it is first used, so that the command's help is quick.
_MODULES = {
    "core.errors": ("OffworldError", "UsageError"),
    "api.reading.explaining": ("explain",),
    "api.reading.loading": ("Results", "load"),
    "api.reading.replaying": ("regrade", "replay"),
    "api.reading.verdicts": ("compare", "noise", "rank"),
    "adapters.chat.curriculum": ("Curriculum",),
    "adapters.chat.env": ("chat_env",),
    "api.playing.benches": ("bench", "bench_outlook"),
    "api.playing.duels": ("duel",),
    "api.playing.estimates": ("estimate",),
    "api.playing.inspection": ("audit", "certify", "show"),
    "api.playing.play": ("run", "run_async"),
    "api.playing.progress": ("Progress",),
    "api.playing.tournaments": ("tournament",),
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
