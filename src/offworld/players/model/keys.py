"""Finds a player's key, and keeps keys out of what is journalled."""

import os
import re
from collections.abc import Sequence

from offworld.core.errors import UsageError
from offworld.players.model.address import KEEP_KEYS_OUT
from offworld.players.spec import PlayerSpec

_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_SECRET_NAME = re.compile(r"authori[sz]ation|api.?key|secret|password|cookie|credential|(access|auth).?token", re.I)
_SECRET_HEADER = re.compile(r"key|token|auth", re.I)
_SECRET_VALUE = re.compile(r"(Bearer |sk-)\S{8,}")


def refuse_written_keys(spec: PlayerSpec) -> None:
    variable = spec.api_key_env
    if variable is not None and not _VARIABLE.fullmatch(variable) and variable not in os.environ:
        raise UsageError("api_key_env must be the name of an environment variable, such as LAB_KEY, and not the key.")
    _refuse_within(spec.settings, "settings")


def read_key(spec: PlayerSpec, usual_variables: Sequence[str]) -> str | None:
    """None if no variable is named for it, as for a server of one's own."""
    variables = [spec.api_key_env] if spec.api_key_env else usual_variables
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise UsageError(f"{variable} holds characters that no key has. Set it again.")
            return key
    if variables:
        raise UsageError(f"{spec.model} needs a key. Set the environment variable {' or '.join(variables)}.")
    return None


def _refuse_within(value: object, path: str) -> None:
    if isinstance(value, dict):
        for name, inner in value.items():
            if _SECRET_NAME.search(name) or (path.endswith("headers") and _SECRET_HEADER.search(name)):
                raise UsageError(f"{path}.{name} looks like a credential.\n{KEEP_KEYS_OUT}")
            _refuse_within(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            _refuse_within(inner, path)
    elif isinstance(value, str) and _SECRET_VALUE.match(value):
        raise UsageError(f"{path} looks like a credential.\n{KEEP_KEYS_OUT}")
