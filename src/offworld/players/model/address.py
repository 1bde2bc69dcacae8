"""Where a player's model is. No message here repeats text that may hold a key."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from offworld.core.errors import UsageError
from offworld.players.spec import PlayerSpec

CHAT = "chat"
OPENROUTER = "openrouter"
KEEP_KEYS_OUT = "Journals record it, so put the key in an environment variable and name that in api_key_env."

_MODEL_AT_URL = re.compile(r"(.+?)@(https?://.*)", re.IGNORECASE)


class Address(NamedTuple):
    provider: str
    model: str
    url: str | None


def read_address(spec: PlayerSpec) -> Address:
    provider, _, model = spec.model.partition(":")
    located = _MODEL_AT_URL.fullmatch(model)
    if provider == CHAT:
        if located and spec.base_url:
            raise UsageError("A chat: player has its URL twice. Keep the one after '@', and remove base_url.")
        if located:
            return Address(CHAT, located[1], _checked(located[2]).rstrip("/").removesuffix("/chat/completions"))
        if not (spec.base_url and model):
            raise UsageError("A chat: player is written chat:MODEL@URL, such as chat:qwen@http://127.0.0.1:8000/v1.")
    elif located:
        raise UsageError("Only a chat: player takes @URL. Write chat:MODEL@URL, or set base_url in an experiment file.")
    if not model.strip():
        raise UsageError(f"{spec.model!r} names no model. Write {provider}:MODEL.")
    return Address(provider, model, None if spec.base_url is None else _checked(spec.base_url))


def _checked(url: str) -> str:
    if "@" in url or "?" in url or "#" in url:
        raise UsageError(f"A model's URL must not hold a user, a password or a query.\n{KEEP_KEYS_OUT}")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise UsageError(f"{url!r} is not a valid URL. Write one such as http://127.0.0.1:8000/v1.")
    return url
