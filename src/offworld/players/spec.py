"""A player as the user names it."""

from typing import Annotated, Any, Literal

import msgspec

# An invited player is handed a token, and comes by itself: an MCP agent, or a person.
Kind = Literal["bot", "python", "model", "command", "invited"]
Rate = Annotated[float, msgspec.Meta(ge=0, le=1e6)]

_PREFIXES: dict[str, Kind] = {"py": "python", "cmd": "command"}


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Dollars per million tokens. Unless they are given, `cached` is `input`, and `cache_write` follows from it."""

    input: Rate
    output: Rate
    cached: Rate | None = None
    cache_write: Rate | None = None


class PlayerSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One `[players.NAME]` table. It is written to journals, so it never holds a key.

    `model` is the text of `--player`: a built-in name, `py:module:Class`, `PROVIDER:MODEL`, `chat:MODEL@URL`,
    `cmd:COMMAND`, or `mcp` or `human` with an optional `:LABEL`.
    """

    model: str
    api_key_env: str | None = None
    base_url: str | None = None
    settings: dict[str, Any] = {}
    price: Price | None = None
    context_turns: Annotated[int, msgspec.Meta(ge=1)] | None = None

    @property
    def kind(self) -> Kind:
        prefix, colon, _ = self.model.partition(":")
        if prefix in ("mcp", "human"):
            return "invited"
        return _PREFIXES.get(prefix, "model") if colon else "bot"

    @property
    def is_outside(self) -> bool:
        """Whether the player reaches its seat through the server."""
        return self.kind in ("command", "invited")

    @property
    def is_human(self) -> bool:
        return self.model.partition(":")[0] == "human"
