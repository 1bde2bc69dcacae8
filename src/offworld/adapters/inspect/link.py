"""Lets Offworld's model player speak through Inspect's model."""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from functools import partial

from inspect_ai.model import GenerateConfig, Model, ModelOutput
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.model._stream import NoStreamDataError
from inspect_ai.tool import ToolInfo, ToolParams
from msgspec.structs import replace
from tenacity import RetryError

from offworld.adapters.inspect.messages import chat_messages, response, stand_in
from offworld.core.errors import ProviderFault
from offworld.core.seat import Message, Usage
from offworld.core.tools import Tool
from offworld.players.model import failures, tokens
from offworld.players.model.asking import retry_waits
from offworld.players.model.caching import cache_key
from offworld.players.model.conversation import Conversation
from offworld.players.model.fault_kinds import Discarded, EmptyStream, Overflow
from offworld.players.model.streaming import SILENCE_SECONDS, StreamSwitch
from offworld.players.model.tokens import MAX_TOKENS
from offworld.players.spec import PlayerSpec

# These settings do not change what a model says. Headers can hold keys, which no journal may.
_NOT_THE_PLAYER = {
    "max_retries",
    "timeout",
    "attempt_timeout",
    "stream_idle_timeout",
    "max_connections",
    "adaptive_connections",
    "cache",
    "cache_prompt",
    "batch",
    "extra_headers",
}
# The setting that stands for Inspect's -M arguments, except those that change nothing that a model says.
MODEL_ARGUMENTS = "model_args"
_NOT_THE_MODEL = re.compile(r"key$|(?<!max_)token$|secret|credential|header|timeout|retries|^stream", re.IGNORECASE)
# Inspect takes a Gemini stream that just ends for a whole reply, and garbles OpenRouter's streamed, signed reasoning.
_NOT_STREAMED = ("google/", "openrouter/")
_QUOTED_CHARACTERS = 300


def spec_of(model: Model, context_turns: int | None) -> PlayerSpec:
    """It holds the settings, so that a folder refuses to resume with others."""
    settings = _config_of(model).model_dump(mode="json", exclude_none=True, exclude=_NOT_THE_PLAYER)
    arguments = {name: value for name, value in model.model_args.items() if not _NOT_THE_MODEL.search(name)}
    # Any of them might hold a key. An object's text would differ from one process to the next.
    written = json.dumps(arguments, sort_keys=True, default=lambda value: type(value).__name__)
    settings[MODEL_ARGUMENTS] = f"digest {hashlib.sha256(written.encode()).hexdigest()[:8]}"
    # A URL's user and query can hold a key.
    url = re.sub(r"(?<=//)[^/]*@|\?.*", "", model.api.base_url or "") or None
    return PlayerSpec(f"inspect:{model}", base_url=url, settings=settings, context_turns=context_turns)


def _config_of(model: Model) -> GenerateConfig:
    return model.config.merge(active_generate_config())


class InspectLink:
    """Implements `players.model.asking.Link`. Inspect retries failed requests itself."""

    has_answered = True

    def __init__(self, model: Model, spec: PlayerSpec) -> None:
        self.spec = spec
        self.retry_waits = retry_waits()
        self.parses_calls = False
        self._model = model
        self._config = config = _config_of(model)
        # With no limit set, a reply is held to the one that `offworld run` would have given it.
        self.max_tokens = (
            config.max_tokens or model.api.max_tokens_for_config(config) or model.api.max_tokens() or MAX_TOKENS
        )
        self._switch = StreamSwitch()

    def worst_case(self, conversation: Conversation, tools: Sequence[Tool]) -> float:
        return math.inf

    async def send(self, conversation: Conversation, tools: Sequence[Tool]) -> Message:
        request = partial(self._request, conversation, tools)
        message = await (request(False) if str(self._model).startswith(_NOT_STREAMED) else self._switch.run(request))
        return replace(message, usage=tokens.completed(message.usage or Usage(), message.body, conversation, tools))

    async def _request(self, conversation: Conversation, tools: Sequence[Tool], streamed: bool) -> Message:
        # Inspect would ask for ever, and pay each time, if a server answered a request for a stream with a plain body.
        on_trial = streamed and not self._switch.has_streamed
        try:
            output = await self._generate(conversation, tools, streamed, max_retries=0 if on_trial else None)
        # Each provider raises its SDK's errors. Inspect's limits come here too, and must not end in a score.
        except Exception as error:
            if on_trial and isinstance(error.__cause__, NoStreamDataError):
                raise EmptyStream(self._quote(str(error.__cause__))) from None
            if on_trial and isinstance(error, RetryError) and not failures.unparsed(str(error.__cause__)):
                return await self._request(conversation, tools, streamed=False)
            return self._after(error, conversation, tools)
        self._switch.has_streamed |= streamed
        if output.empty:
            return response(output)
        if output.stop_reason == "model_length":
            raise Discarded(Overflow(self._quote(output.completion)), response(output))
        if output.error and output.stop_reason != "content_filter":
            raise ProviderFault(self._quote(output.error))
        if _is_blocked_account(output):
            raise ProviderFault(self._quote(output.completion))
        return response(output)

    async def _generate(
        self, conversation: Conversation, tools: Sequence[Tool], streamed: bool, max_retries: int | None
    ) -> ModelOutput:
        infos = [
            ToolInfo(
                name=tool.name, description=tool.description, parameters=ToolParams.model_validate(tool.parameters)
            )
            for tool in tools
        ]
        config = GenerateConfig(max_retries=max_retries)
        if streamed:
            # A limit on silence is how Inspect is asked to stream.
            config.stream_idle_timeout = self._config.stream_idle_timeout or SILENCE_SECONDS
        if str(self._model).startswith("openai/") and self._config.cache_prompt is not False:
            config.extra_body = {"prompt_cache_key": cache_key(conversation), **(self._config.extra_body or {})}
        return await self._model.generate(
            chat_messages(conversation.system, conversation.context), infos, config=config
        )

    def _after(self, error: Exception, conversation: Conversation, tools: Sequence[Tool]) -> Message:
        """The response that the error stands for if it is the model's doing. Otherwise this raises its fault."""
        cause = error.__cause__ or error
        words = failures.message_in(getattr(cause, "body", None) or getattr(cause, "details", None)) or str(cause)
        said = self._quote(f"{type(cause).__name__}: {cause}")
        if reply := failures.unparsed(str(cause)):
            return stand_in(reply)
        status = getattr(cause, "status_code", None) or getattr(cause, "code", None)
        if failures.is_overflow(words, status, tokens.guess_input(conversation, tools), self.max_tokens):
            raise Overflow(said) from None
        raise ProviderFault(said) from None

    def _quote(self, said: str) -> str:
        key = self._model.api.api_key
        return " ".join((said.replace(key, "[key]") if key else said).split())[:_QUOTED_CHARACTERS]


def _is_blocked_account(output: ModelOutput) -> bool:
    """Inspect turns any rejected request whose error says "blocked" into the model's refusal, which would be scored."""
    rejected = output.stop_reason == "content_filter" and not (output.usage and output.usage.total_tokens)
    return rejected and "blocked" in output.completion and not failures.FILTERED.search(output.completion)
