"""The language-model player. `docs/models.md` is its manual.

pydantic-ai and a provider's SDK take seconds to import, so the modules that need them load on first use.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from offworld.core.collection import without_collection
from offworld.core.extras import check_version
from offworld.core.tools import Tool
from offworld.players.model.address import CHAT, read_address
from offworld.players.model.asking import retry_waits
from offworld.players.model.forecast import ESTIMATE_BASIS, Estimate, Sight, forecast
from offworld.players.model.keys import KEY_ADVICE
from offworld.players.model.player import ModelPlayer
from offworld.players.model.policy import CONTEXT_POLICY, ContextPolicy
from offworld.players.model.tariff import Tariff
from offworld.players.model.tokens import MAX_TOKENS
from offworld.players.secrets import refuse_keys_in_settings
from offworld.players.spec import PlayerSpec

if TYPE_CHECKING:
    from offworld.players.model.connection import Connection

__all__ = [
    "CONTEXT_POLICY",
    "ESTIMATE_BASIS",
    "Connection",
    "Estimate",
    "ModelPlayer",
    "Sight",
    "check",
    "connect",
    "estimate",
    "key_variables",
]


@without_collection()
def connect(spec: PlayerSpec) -> "Connection":
    """Sends nothing. Raises `UsageError`."""
    from offworld.players.model.connection import Connection

    return Connection(spec)


def check(spec: PlayerSpec) -> None:
    """Raises the `UsageError` that `connect` would, except for a missing key."""
    _rehearse(spec)


@without_collection()
def key_variables(spec: PlayerSpec) -> list[str]:
    """The variables in which its provider may look for a key."""
    if (address := read_address(spec)).provider == CHAT:
        return []
    from offworld.players.model import providers

    return providers.possible_key_variables(address)


def estimate(
    spec: PlayerSpec,
    briefing: str,
    rulebook: Sequence[str],
    tools: Sequence[Tool],
    observations: Sequence[Sight],
    stand_alone: bool,
) -> Estimate:
    """What one seat takes to play through these observations. Needs no key."""
    policy = ContextPolicy.of(spec, stand_alone)
    return forecast(
        policy, policy.system_prompt(briefing, rulebook), policy.tools(tools), observations, _rehearse(spec)
    )


@without_collection()
def _rehearse(spec: PlayerSpec) -> Tariff:
    address = read_address(spec)
    refuse_keys_in_settings(spec, KEY_ADVICE)
    retry_waits()
    if address.provider == CHAT and not spec.settings:
        # pydantic-ai has nothing to say about a server of one's own but whether its settings are valid.
        check_version("openai")
        return Tariff(address, spec.price, {"max_tokens": MAX_TOKENS}, None)
    from offworld.players.model.connection import rehearse

    return rehearse(spec)
