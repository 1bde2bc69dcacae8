"""Builds pydantic-ai's model for an address. Only that provider's SDK is imported."""

import inspect
import os
import re
from collections.abc import Iterable
from typing import Any, get_args

import httpx2
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import (
    Model,
    OpenAIChatCompatibleProvider,
    OpenAIResponsesCompatibleProvider,
    create_async_httpx2_client,
    infer_model,
)
from pydantic_ai.providers import Provider, infer_provider, infer_provider_class

from offworld.core.errors import UsageError, unknown
from offworld.core.extras import check_version, needing_extra
from offworld.core.secrets import is_secret_variable
from offworld.players.model.address import CHAT, Address
from offworld.players.model.caching import mark_last_reply
from offworld.players.model.chat_transport import ChatTransport

_BEST_KNOWN = ("anthropic", "openai", "google", "openrouter", CHAT, "deepseek", "azure", "together", "fireworks", "py")
_ON_OPENAI_SDK = {
    *get_args(OpenAIChatCompatibleProvider.__value__),
    *get_args(OpenAIResponsesCompatibleProvider.__value__),
}
# Where a provider's variables do not begin with its name.
_PREFIXES = {"bedrock": "AWS", "gateway": "PYDANTIC_AI_GATEWAY"}
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")


def key_variables(address: Address) -> tuple[str, ...]:
    """Empty for a provider that needs no key, or that finds credentials in a way of its own."""
    return () if address.provider == CHAT else _provider_class(address).credential_env_vars


def possible_key_variables(address: Address) -> list[str]:
    """Some providers declare no variable, and an SDK may know more than its provider declares."""
    family = re.split(r"[-/]", address.provider)[0]
    prefix = f"{_PREFIXES.get(family, family.upper())}_"
    alike = (name for name in os.environ if name.startswith(prefix) and is_secret_variable(name))
    return [*key_variables(address), *alike]


def named_model(address: Address, key: str | None, client: httpx2.AsyncClient | None = None) -> Model:
    provider_class = _provider_class(address)
    given: dict[str, Any] = {name: value for name, value in [("api_key", key), ("base_url", address.url)] if value}
    if unsupported := given.keys() - inspect.signature(provider_class).parameters.keys():
        field = "base_url" if "base_url" in unsupported else "api_key_env"
        raise UsageError(f"The provider {address.provider!r} takes no {field}. Remove it, or use chat:MODEL@URL.")
    if client:
        given["http_client"] = client
    try:
        provider = provider_class(**given) if given else infer_provider(address.provider)
        model = infer_model(f"{address.provider}:{address.model}", lambda _: provider)
        # The profile is worked out on first use, and that is where a provider checks the model's name.
        _ = model.profile
    except (UserError, ImportError) as error:
        raise UsageError(f"{address.provider}:{address.model} cannot be used. {error}") from None
    return model


def chat_client(key: str | None, own_headers: Iterable[str]) -> httpx2.AsyncClient:
    """OpenAI's SDK adds headers from OPENAI_* variables. This client sends only what the player's spec names."""
    allowed = {*_PLAIN_HEADERS, *(name.lower() for name in own_headers)}

    async def keep_own_headers(request: httpx2.Request) -> None:
        for name in request.headers.keys() - allowed:
            del request.headers[name]
        if key:
            request.headers["authorization"] = f"Bearer {key}"

    client = create_async_httpx2_client()
    client.event_hooks["request"].append(keep_own_headers)
    return httpx2.AsyncClient(transport=ChatTransport(client), headers=client.headers)


def openrouter_client() -> httpx2.AsyncClient:
    client = create_async_httpx2_client()
    return httpx2.AsyncClient(transport=ChatTransport(client, mark_last_reply), headers=client.headers)


def chat_model(address: Address, client: httpx2.AsyncClient) -> Model:
    with needing_extra("openai"):
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.profiles.openai import OpenAIModelProfile
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    assert address.url
    profile = OpenAIModelProfile(
        # Every server knows `max_tokens`, and some silently ignore its successor.
        openai_chat_supports_max_completion_tokens=False,
        # This applies only where a server's total exceeds its prompt and completion tokens.
        openai_chat_completion_tokens_omit_reasoning=True,
        supports_thinking=True,
    )
    provider = OpenAICompatibleProvider(CHAT, base_url=address.url, http_client=client, profile=profile)
    return OpenAIChatModel(address.model, provider=provider)


def _provider_class(address: Address) -> type[Provider[Any]]:
    if address.provider in _ON_OPENAI_SDK or "openai" in address.provider:
        check_version("openai")
    try:
        return infer_provider_class(address.provider)
    except (ValueError, UserError):
        mistake = unknown("provider", address.provider, _BEST_KNOWN)
        raise UsageError(f"{mistake}\nGemini is google:MODEL. Other providers go by pydantic-ai's names.") from None
    except ImportError as error:
        raise UsageError(f"The provider {address.provider!r} is not installed. {error}") from None
