"""A player as the user names it."""

from typing import Annotated, Any

import msgspec

Rate = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Dollars per million tokens. Unless they are given, `cached` is `input`, and `cache_write` follows from it."""

    input: Rate
    output: Rate
    cached: Rate | None = None
    cache_write: Rate | None = None


class PlayerSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One `[players.NAME]` table. It is written to journals, so it never holds a key.

    `model` is the text of `--player`: a built-in name, `py:module:Class`, `PROVIDER:MODEL`, `chat:MODEL@URL`,
    `cmd:COMMAND`, or `mcp` or `human` with an optional `:LABEL`. `system_prompt` is the text itself, never a file.
    """

    model: str
    api_key_env: str | None = None
    base_url: str | None = None
    settings: dict[str, Any] = {}
    price: Price | None = None
    context_turns: Annotated[int, msgspec.Meta(ge=1)] | None = None
    system_prompt: str | None = None
