"""One player's link to its model, shared by all of its seats."""

import math
from collections.abc import Sequence
from typing import cast

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from offworld.core.seat import Message, Usage
from offworld.core.tools import Tool
from offworld.players.model import failures, providers, tokens, wire
from offworld.players.model.address import CHAT, Address, read_address
from offworld.players.model.asking import Transient, Unreachable, retry_waits
from offworld.players.model.conversation import Conversation
from offworld.players.model.keys import read_key
from offworld.players.model.settings import read_settings
from offworld.players.model.tariff import Tariff
from offworld.players.secrets import refuse_written_keys
from offworld.players.spec import PlayerSpec


class Connection:
    def __init__(self, spec: PlayerSpec) -> None:
        address = read_address(spec)
        refuse_written_keys(spec)
        self.spec = spec
        self.retry_waits = retry_waits()
        self.has_answered = False
        self._key = read_key(spec, providers.key_variables(address))
        self._model, self._client = _open(spec, address, self._key)
        self._settings = read_settings(spec.settings, address, self._model)
        self._tariff = Tariff(address, spec.price, self._settings)
        self.priced = self._tariff.worst_case(input_tokens=1) is not None

    def worst_case(self, conversation: Conversation, tools: Sequence[Tool]) -> float:
        """The most that the next request can cost."""
        dollars = self._tariff.worst_case(tokens.most_input(conversation, tools))
        return math.inf if dollars is None else dollars

    async def send(self, conversation: Conversation, tools: Sequence[Tool]) -> Message:
        """One attempt. Raises `Transient`, `Overflow`, `AccessFault` or `ProviderFault`."""
        response = await self._request(conversation, tools)
        if failures.is_broken(response):
            raise Transient(
                f"{self.spec.model} sent a response that is broken off or holds no reply.", maybe_billed=True
            )
        body = wire.body(response)
        usage = tokens.disjoint(response.usage)
        blocked_unread = response.finish_reason == "content_filter" and not response.parts
        if not usage.all_input and not blocked_unread:
            usage = Usage(input=tokens.guess_input(conversation, tools), output=tokens.guess(body["parts"]))
            body["usage_guessed"] = True
        unbilled = 0.0 if self.priced else None
        dollars = self._tariff.charge(response, usage) if usage.total else unbilled
        return Message("response", body, usage, dollars, response.model_name)

    async def aclose(self) -> None:
        # Leaving a model's context closes the HTTP client that its provider made.
        async with self._model:
            if self._client:
                await self._client.aclose()

    async def _request(self, conversation: Conversation, tools: Sequence[Tool]) -> ModelResponse:
        messages, parameters = wire.messages(conversation), wire.parameters(conversation, tools)
        settings = cast(ModelSettings, self._settings)
        try:
            response = await model_request(
                self._model, messages, model_settings=settings, model_request_parameters=parameters, instrument=False
            )
        # An SDK that meets a body of the wrong shape can raise anything.
        except Exception as error:
            if stand_in := failures.models_doing(error):
                return stand_in
            fault = failures.fault_of(error, self.spec.model, self._key)
            self.has_answered |= not isinstance(fault, Unreachable)
            raise fault from None
        self.has_answered = True
        return response


def rehearse(spec: PlayerSpec) -> Tariff:
    """Checks all that can be checked without a key."""
    address = read_address(spec)
    refuse_written_keys(spec)
    retry_waits()
    # A provider with no key variable may go looking for cloud credentials as soon as it is built.
    buildable = address.provider == CHAT or providers.key_variables(address)
    model = _open(spec, address, key="unused")[0] if buildable else None
    return Tariff(address, spec.price, read_settings(spec.settings, address, model))


def _open(spec: PlayerSpec, address: Address, key: str | None) -> tuple[Model, httpx2.AsyncClient | None]:
    """The model, and its HTTP client if that is ours to close."""
    if address.provider != CHAT:
        return providers.named_model(address, key), None
    headers = spec.settings.get("extra_headers")
    client = providers.chat_client(key, headers if isinstance(headers, dict) else ())
    return providers.chat_model(address, client), client
