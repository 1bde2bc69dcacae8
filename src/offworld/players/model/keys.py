"""Finds a player's key."""

import os
from collections.abc import Sequence

from offworld.core.errors import UsageError
from offworld.players.spec import PlayerSpec

KEY_ADVICE = " For a model, name that in api_key_env."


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
