"""Lets Offworld's model player speak through Inspect's model."""

import math
import re
from collections.abc import Sequence

from inspect_ai.model import Model, ModelOutput
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.tool import ToolInfo, ToolParams

from offworld.adapters.inspect.messages import chat_messages, response
from offworld.core.errors import ProviderFault
from offworld.core.seat import Message
from offworld.core.tools import Tool
from offworld.players.model.asking import Overflow, Transient, retry_waits
from offworld.players.model.conversation import Conversation
from offworld.players.model.failures import FILTERED, OVERFLOW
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
_QUOTED_CHARACTERS = 300


def spec_of(model: Model, context_turns: int | None) -> PlayerSpec:
    """It holds the settings, so that a folder refuses to resume with others."""
    config = model.config.merge(active_generate_config())
    settings = config.model_dump(mode="json", exclude_none=True, exclude=_NOT_THE_PLAYER)
    # A URL's user and query can hold a key.
    url = re.sub(r"(?<=//)[^/]*@|\?.*", "", model.api.base_url or "") or None
    return PlayerSpec(f"inspect:{model}", base_url=url, settings=settings, context_turns=context_turns)


class InspectLink:
    """Implements `players.model.asking.Link`. Inspect retries failed requests itself."""

    has_answered = True

    def __init__(self, model: Model, spec: PlayerSpec) -> None:
        self.spec = spec
        self.retry_waits = retry_waits()
        self._model = model

    def worst_case(self, conversation: Conversation, tools: Sequence[Tool]) -> float:
        return math.inf

    async def send(self, conversation: Conversation, tools: Sequence[Tool]) -> Message:
        output = await self._generate(conversation, tools)
        if output.empty or (output.stop_reason == "unknown" and not output.message.tool_calls):
            raise Transient("The response is broken off or holds no reply.")
        if output.stop_reason == "model_length":
            raise Overflow(self._quote(output.completion))
        if output.error and output.stop_reason != "content_filter":
            raise ProviderFault(self._quote(output.error))
        if _is_blocked_account(output):
            raise ProviderFault(self._quote(output.completion))
        return response(output)

    async def _generate(self, conversation: Conversation, tools: Sequence[Tool]) -> ModelOutput:
        infos = [
            ToolInfo(
                name=tool.name, description=tool.description, parameters=ToolParams.model_validate(tool.parameters)
            )
            for tool in tools
        ]
        messages = chat_messages(conversation.system, conversation.context)
        try:
            return await self._model.generate(messages, infos)
        # Each provider raises its SDK's errors. Inspect's limits come here too, and must not end in a score.
        except Exception as error:
            cause = error.__cause__ or error
            said = f"{type(cause).__name__}: {cause}"
            raise (Overflow if OVERFLOW.search(said) else ProviderFault)(self._quote(said)) from None

    def _quote(self, said: str) -> str:
        key = self._model.api.api_key
        return " ".join((said.replace(key, "[key]") if key else said).split())[:_QUOTED_CHARACTERS]


def _is_blocked_account(output: ModelOutput) -> bool:
    """Inspect turns any rejected request whose error says "blocked" into the model's refusal, which would be scored."""
    rejected = output.stop_reason == "content_filter" and not (output.usage and output.usage.total_tokens)
    return rejected and "blocked" in output.completion and not FILTERED.search(output.completion)
