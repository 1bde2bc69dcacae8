"""Keeps keys out of what is journalled: a player's text, settings and system prompt."""

import os
import re

from offworld.core.errors import UsageError
from offworld.core.redaction import KEY_SHAPE
from offworld.core.secrets import known_secrets
from offworld.players.spec import PlayerSpec

_VARIABLE = re.compile(r"[A-Z_][A-Z0-9_]*")
_SECRET_NAME = re.compile(r"authori[sz]ation|api.?key|secret|password|cookie|credential|(access|auth).?token", re.I)
_SECRET_HEADER = re.compile(r"key|token|auth", re.I)
_SECRET_VALUE = re.compile(r"(Bearer |sk-)\S{8,}")
# A flag or variable named like a secret, with a value that is no placeholder, variable or path; or a key's own shape.
_SECRET_IN_COMMAND = re.compile(
    r"""(?:--[\w-]*(?:key|token|secret|password)[= ]|\b[A-Z_]*(?:KEY|TOKEN|SECRET|PASSWORD)=|Bearer )['"]?[\w+-]{8,}"""
    r"|\bsk-[\w-]{8,}"
)
# In prose, "Bearer" may be followed by a plain word.
_SECRET_IN_PROMPT = re.compile(rf"{KEY_SHAPE}|Bearer (?=\S{{0,64}}\d)\S{{8}}")
_PASSWORD_IN_URL = re.compile(r"://[^\s/@:]+:[^\s/@{$]+@")
_FROM_THE_ENVIRONMENT = "A player is written to its journals. Let it read the key from an environment variable."


def refuse_keys_in_command(text: str) -> None:
    if _SECRET_IN_COMMAND.search(text) or _holds_secret(text):
        raise UsageError(f"The cmd: player holds what looks like a credential.\n{_FROM_THE_ENVIRONMENT}")


def refuse_keys_in_settings(spec: PlayerSpec, advice: str = "") -> None:
    variable = spec.api_key_env
    if variable is not None and not _VARIABLE.fullmatch(variable) and variable not in os.environ:
        raise UsageError("api_key_env must be the name of an environment variable, such as LAB_KEY, and not the key.")
    if path := _secret_within(spec.settings, "settings"):
        raise UsageError(f"{path} looks like a credential.\n{_FROM_THE_ENVIRONMENT}{advice}")
    prompt = spec.system_prompt
    if prompt and (_SECRET_IN_PROMPT.search(prompt) or _holds_secret(prompt, variable)):
        raise UsageError("system_prompt holds what looks like a credential. It is written to journals, so take it out.")


def _secret_within(value: object, path: str) -> str | None:
    if isinstance(value, dict):
        for name, inner in value.items():
            # A name that ends so says where the key is kept.
            named = _SECRET_NAME.search(name) and not name.endswith(("_env", "_file"))
            if named or (path.endswith("headers") and _SECRET_HEADER.search(name)):
                return f"{path}.{name}"
            if found := _secret_within(inner, f"{path}.{name}"):
                return found
    elif isinstance(value, list):
        return next(filter(None, (_secret_within(inner, path) for inner in value)), None)
    return path if isinstance(value, str) and (_SECRET_VALUE.match(value) or _holds_secret(value)) else None


def _holds_secret(text: str, variable: str | None = None) -> bool:
    """As when the user's shell has expanded a variable that was meant for the agent."""
    return bool(known_secrets([variable]).search(text) or _PASSWORD_IN_URL.search(text))
