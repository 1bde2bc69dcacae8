"""Errors, each named after the boundary that it crosses."""

from collections.abc import Iterable
from difflib import get_close_matches


class OffworldError(Exception):
    """An error whose message is written for the user."""


class UsageError(OffworldError):
    """The command, file or setting that the user gave is wrong."""


class JournalError(OffworldError):
    """A journal cannot be read, written or derived again."""


class Malformed(OffworldError):
    """A tool call does not fit its schema. The message goes to the player."""


class Refusal(OffworldError):
    """The server will not do this now, as when a stated limit is reached."""


class Fault(OffworldError):
    """Something other than play went wrong. The episode can be resumed and has no score."""


class ProviderFault(Fault):
    """A model provider kept failing."""


class AccessFault(ProviderFault):
    """A provider refuses the key, the account or the model, so every further request would fail too."""


class Stopped(OffworldError):
    """The run is stopping. The episode stays unfinished and can be resumed."""


def unknown(kind: str, given: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not among `known`, with the nearest one if there is any."""
    names = list(known)
    nearest = get_close_matches(given.lower(), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return UsageError(f"Unknown {kind} {given!r}.{hint} Choose from: {', '.join(names)}.")
