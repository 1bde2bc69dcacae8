"""Between journalled messages and Inspect's."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentReasoning,
    ModelOutput,
    ModelUsage,
)
from pydantic_ai.messages import FinishReason, ModelResponse, ModelResponsePart, TextPart, ThinkingPart, ToolCallPart

from offworld.core.seat import Message, Usage
from offworld.players.model import wire
from offworld.players.model.conversation import Prompt

_FINISH_REASONS: dict[str, FinishReason] = {"max_tokens": "length", "content_filter": "content_filter"}
_ORIGINAL = "inspect_message"


def response(output: ModelOutput) -> Message:
    """In the form of every journalled response. Inspect's own message goes along, with any signed reasoning."""
    said = output.message
    thoughts = [each for each in said.content_list if isinstance(each, ContentReasoning)]
    parts: list[ModelResponsePart] = [
        *(ThinkingPart((each.summary or "") if each.redacted else each.reasoning) for each in thoughts),
        *([TextPart(said.text)] if said.text else []),
        # Inspect empties the arguments that it cannot read. As text that is no JSON, they count as malformed.
        *(ToolCallPart(call.function, call.parse_error or call.arguments, call.id) for call in said.tool_calls or ()),
    ]
    whole = ModelResponse(
        parts,
        model_name=output.model,
        finish_reason=_FINISH_REASONS.get(output.stop_reason, "stop"),
        provider_details={_ORIGINAL: json.dumps(said.model_dump(exclude_none=True), default=str)},
    )
    usage = output.usage or ModelUsage()
    return Message("response", wire.body(whole), _disjoint(usage), usage.total_cost, output.model)


def chat_messages(system: str, messages: Iterable[Message]) -> list[ChatMessage]:
    return [ChatMessageSystem(content=system), *(each for message in messages for each in converted(message))]


def converted(message: Message) -> Iterator[ChatMessage]:
    if message.role == "response":
        yield _sendable(ChatMessageAssistant.model_validate(json.loads(message.body["provider_details"][_ORIGINAL])))
        return
    prompt = Prompt.of(message)
    if prompt.text is not None:
        yield ChatMessageUser(content=prompt.text)
    for result in prompt.results:
        yield ChatMessageTool(content=result.text, tool_call_id=result.id, function=wire.legal_name(result.name))


def _sendable(said: ChatMessageAssistant) -> ChatMessageAssistant:
    """Unchanged, except where the provider would refuse its own reply in every later request."""
    if said.tool_calls:
        said.tool_calls = [replace(call, function=wire.legal_name(call.function)) for call in said.tool_calls]
        if not isinstance(said.content, str):
            said.content = [each for each in said.content if each.type != "text" or each.text.strip() or each.internal]
    elif not said.text.strip():
        said.content = wire.NO_REPLY
    return said


def _disjoint(usage: ModelUsage) -> Usage:
    """Inspect counts cached tokens apart from the input. Whether reasoning is within the output shows in the total."""
    read, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    reasoning = usage.reasoning_tokens or 0
    all_output = max(usage.output_tokens, usage.total_tokens - usage.input_tokens - read - written, reasoning)
    return Usage(usage.input_tokens, read, written, all_output - reasoning, reasoning)
