"""One player's link to its model, shared by all of its seats."""

import asyncio
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any, cast

import httpx2
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.exceptions import ModelEmptyResponseError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage

from offworld.core.seat import Message
from offworld.core.tools import Tool
from offworld.players.model import caching, failures, providers, tokens, wire
from offworld.players.model.address import CHAT, OPENROUTER, Address, read_address
from offworld.players.model.asking import retry_waits
from offworld.players.model.chat_chunks import tidied_usage
from offworld.players.model.chat_transport import RECEIVED
from offworld.players.model.conversation import USAGE_GUESSED, Conversation
from offworld.players.model.fault_kinds import Discarded, Unreachable
from offworld.players.model.keys import KEY_ADVICE, read_key
from offworld.players.model.settings import read_settings
from offworld.players.model.streaming import MOST_CHARACTERS_A_TOKEN, StreamSwitch, silent
from offworld.players.model.tariff import Tariff
from offworld.players.secrets import refuse_keys_in_settings
from offworld.players.spec import PlayerSpec

# Google's SDK passes `timeout` on to the server as a deadline for the whole reply.
_SDK_TIMEOUT_SECONDS = 3600


class Connection:
    """`max_tokens` is the limit that requests really carry. `parses_calls` says that a call has come back as one."""

    def __init__(self, spec: PlayerSpec) -> None:
        address = read_address(spec)
        refuse_keys_in_settings(spec, KEY_ADVICE)
        self.spec = spec
        self.retry_waits = retry_waits()
        self.has_answered = False
        self.parses_calls = False
        self._key = read_key(spec, providers.key_variables(address))
        self._model, self._client = _open(spec, address, self._key)
        self._settings = read_settings(spec.settings, address, self._model)
        retention = _retention(self._model, self._settings)
        self._tariff = Tariff(address, spec.price, self._settings, retention)
        self.priced = self._tariff.worst_case(input_tokens=1) is not None
        # pydantic-ai lowers a limit that is more than the model can write.
        ceiling = cast(int | None, self._model.profile.get("anthropic_max_output_tokens"))
        self.max_tokens = min(self._tariff.max_tokens, ceiling or self._tariff.max_tokens)
        is_anthropic = address.provider == "anthropic"
        self._breakpoint = caching.last_reply_breakpoint(retention, self._settings) if is_anthropic else None
        self._takes_cache_key = self._model.system == "openai" and self._settings.get("cache") is not False
        self._switch = StreamSwitch()

    def worst_case(self, conversation: Conversation, tools: Sequence[Tool]) -> float:
        """The most that the next request can cost."""
        dollars = self._tariff.worst_case(tokens.most_input(conversation, tools))
        return math.inf if dollars is None else dollars

    async def send(self, conversation: Conversation, tools: Sequence[Tool]) -> Message:
        """One attempt, whose response has yet to be screened. Raises `ProviderFault` or `Discarded`."""
        request = partial(self._request, conversation, tools)
        # A client of our own does its streaming beneath the SDK.
        return await (request(False) if self._client else self._switch.run(request))

    async def aclose(self) -> None:
        # Leaving a model's context closes the HTTP client that its provider made.
        async with self._model:
            if self._client:
                await self._client.aclose()

    async def _request(self, conversation: Conversation, tools: Sequence[Tool], streamed: bool) -> Message:
        messages = wire.messages(conversation, self._breakpoint)
        seconds = self._settings["timeout"]
        settings = self._settings | ({"timeout": max(seconds, _SDK_TIMEOUT_SECONDS)} if streamed else {})
        if self._takes_cache_key:
            settings.setdefault("openai_prompt_cache_key", caching.cache_key(conversation))
        options: dict[str, Any] = {
            "model_settings": settings,
            "model_request_parameters": wire.parameters(conversation, tools),
            "instrument": False,
        }
        stream = None
        try:
            if streamed:
                async with (
                    asyncio.timeout(seconds) as deadline,
                    model_request_stream(self._model, messages, **options) as stream,
                ):
                    response = await self._read(stream, deadline, seconds)
            else:
                response = await model_request(self._model, messages, **options)
        # An SDK that meets a body of the wrong shape can raise anything.
        except Exception as error:
            cause = TimeoutError(silent(seconds)) if isinstance(error, TimeoutError) else error
            return self._after(cause, stream, conversation, tools)
        self.has_answered = True
        self._switch.has_streamed |= streamed
        return self._message(response, conversation, tools)

    async def _read(self, stream: StreamedResponse, deadline: asyncio.Timeout, seconds: float) -> ModelResponse:
        """Each piece of output puts the deadline back. Pings and comments raise no event, and so do not."""
        now, events = asyncio.get_running_loop().time, 0
        async for _ in stream:
            deadline.reschedule(now() + seconds)
            events += 1
            if events > MOST_CHARACTERS_A_TOKEN * self.max_tokens:
                return replace(stream.get(), finish_reason="length", state="complete", usage=RequestUsage())
        response = stream.get()
        # pydantic-ai takes a Chat Completions stream that just ends for one that the model ended.
        just_ended = response.finish_reason == "stop" and "finish_reason" not in (response.provider_details or {})
        return replace(response, state="incomplete") if just_ended else response

    def _after(
        self, error: Exception, stream: StreamedResponse | None, conversation: Conversation, tools: Sequence[Tool]
    ) -> Message:
        """The response that the error stands for if it is the model's doing. Otherwise this raises its fault."""
        received, characters = (stream.get(), 0) if stream else _received(error)
        if stand_in := failures.models_doing(error):
            self.has_answered = True
            whole = replace(stand_in, usage=received.usage, model_name=received.model_name)
            return self._message(whole, conversation, tools, characters)
        size = tokens.guess_input(conversation, tools)
        fault = failures.fault_of(error, self.spec.model, self._key, size, self.max_tokens)
        self.has_answered |= not isinstance(fault, Unreachable)
        spoiled = self._message(replace(received, state="incomplete"), conversation, tools, characters)
        raise (Discarded(fault, spoiled) if spoiled.usage and spoiled.usage.total else fault) from None

    def _message(
        self, response: ModelResponse, conversation: Conversation, tools: Sequence[Tool], characters: int = 0
    ) -> Message:
        body = wire.body(response)
        usage = tokens.completed(tokens.disjoint(response.usage), body, conversation, tools, characters)
        unbilled = 0.0 if self.priced else None
        dollars = self._tariff.charge(response, usage, USAGE_GUESSED in body) if usage.total else unbilled
        # A prompt that is blocked unread comes back under the name that was asked for, and no model has served it.
        served = (usage.total and response.model_name) or None
        # Providers state no count for a reply that they broke off, and that alone makes no total unknown.
        guessed = USAGE_GUESSED in body and response.state != "incomplete"
        return Message("response", body, usage, dollars, served, guessed)


def rehearse(spec: PlayerSpec) -> Tariff:
    """Checks the provider and the settings, which needs no key."""
    address = read_address(spec)
    # A provider with no key variable may go looking for cloud credentials as soon as it is built.
    buildable = address.provider == CHAT or providers.key_variables(address)
    model = _open(spec, address, key="unused")[0] if buildable else None
    settings = read_settings(spec.settings, address, model)
    return Tariff(address, spec.price, settings, _retention(model, settings))


def _retention(model: Model | None, settings: dict[str, Any]) -> timedelta | None:
    return model.resolve_cache_retention(cast(ModelSettings, settings)) if model else None


def _received(error: Exception) -> tuple[ModelResponse, int]:
    """What a Chat Completions server had sent with or before an error, and how many characters of output."""
    if header := (getattr(error, "headers", None) or {}).get(RECEIVED):
        sent = json.loads(header)
    else:
        sent = error.body if isinstance(error, ModelEmptyResponseError) and isinstance(error.body, dict) else {}
    usage = RequestUsage()
    if counts := tidied_usage(sent.get("usage")):
        usage = RequestUsage.extract(
            {"usage": counts, "model": ""},
            provider="openai",
            provider_url="",
            provider_fallback="openai",
            api_flavor="chat",
        )
    return ModelResponse([], usage=usage, model_name=sent.get("model")), sent.get("characters", 0)


def _open(spec: PlayerSpec, address: Address, key: str | None) -> tuple[Model, httpx2.AsyncClient | None]:
    """The model, and its HTTP client if that is ours."""
    if address.provider == CHAT:
        headers = spec.settings.get("extra_headers")
        client = providers.chat_client(key, headers if isinstance(headers, dict) else ())
        return providers.chat_model(address, client), client
    if address.provider == OPENROUTER:
        client = providers.openrouter_client()
        return providers.named_model(address, key, client), client
    return providers.named_model(address, key), None
