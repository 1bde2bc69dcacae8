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
    ContentText,
    ModelOutput,
    ModelUsage,
)
from pydantic_ai.messages import FinishReason, ModelResponse, ModelResponsePart, TextPart, ThinkingPart, ToolCallPart

from offworld.core.seat import Message, Usage
from offworld.players.model import wire
from offworld.players.model.conversation import Prompt, Reply

_FINISH_REASONS: dict[str, FinishReason] = {
    "max_tokens": "length",
    "content_filter": "content_filter",
    "tool_calls": "tool_call",
}
_ORIGINAL = "inspect_message"
# Inspect words a Gemini response that holds no reply as if the model had said this.
_NO_CANDIDATES = "(no content)"


def response(output: ModelOutput) -> Message:
    """In the form of every journalled response. Inspect's own message goes along, with any signed reasoning."""
    said = ChatMessageAssistant(content="") if output.empty else output.message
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
        finish_reason="error" if _is_broken_off(output) else _FINISH_REASONS.get(output.stop_reason, "stop"),
        provider_details={_ORIGINAL: json.dumps(said.model_dump(exclude_none=True), default=str)},
    )
    usage = output.usage or ModelUsage()
    # A filter's error comes under the name that was asked for, and no model has served it.
    served = None if output.stop_reason == "content_filter" and not usage.total_tokens else output.model
    return Message("response", wire.body(whole), _disjoint(usage), usage.total_cost, served or None)


def stand_in(reply: ModelResponse) -> Message:
    """For a reply that came as an error."""
    details = {**(reply.provider_details or {}), _ORIGINAL: ChatMessageAssistant(content="").model_dump_json()}
    return Message("response", wire.body(replace(reply, provider_details=details)), Usage())


def chat_messages(system: str, messages: Iterable[Message]) -> list[ChatMessage]:
    chat = [ChatMessageSystem(content=system), *(each for message in messages for each in converted(message))]
    replies = [each for each in chat if isinstance(each, ChatMessageAssistant)]
    if example := next((part for reply in replies for part in _field_reasoning(reply)), None):
        for reply in replies:
            if not any(isinstance(part, ContentReasoning) for part in reply.content_list):
                reply.content = [ContentReasoning(reasoning="", internal=example.internal), *reply.content_list]
    return chat


def converted(message: Message) -> Iterator[ChatMessage]:
    if message.role == "response":
        said = ChatMessageAssistant.model_validate(json.loads(message.body["provider_details"][_ORIGINAL]))
        yield _sendable(said, Reply.of(message))
        return
    prompt = Prompt.of(message)
    if prompt.text is not None:
        yield ChatMessageUser(content=prompt.text)
    for result in prompt.results:
        yield ChatMessageTool(content=result.text, tool_call_id=result.id, function=wire.legal_name(result.name))


def _sendable(said: ChatMessageAssistant, reply: Reply) -> ChatMessageAssistant:
    """Unchanged, except where the provider would refuse its own reply in every later request."""
    if said.tool_calls:
        said.tool_calls = [
            replace(call, id=mended.tool_call_id, function=wire.legal_name(mended.tool_name))
            for call, mended in zip(said.tool_calls, reply.calls, strict=True)
        ]
        if not isinstance(said.content, str):
            said.content = [each for each in said.content if each.type != "text" or each.text.strip() or each.internal]
    elif not said.text.strip():
        reasoning = _field_reasoning(said)
        said.content = [*reasoning, ContentText(text=wire.NO_REPLY)] if reasoning else wire.NO_REPLY
    return said


def _field_reasoning(said: ChatMessageAssistant) -> list[ContentReasoning]:
    thoughts = (each for each in said.content_list if isinstance(each, ContentReasoning))
    return [each for each in thoughts if each.internal in wire.REASONING_FIELDS]


def _is_broken_off(output: ModelOutput) -> bool:
    """With no known reason for its end, a reply is whole only if its calls can be read and its usage has come.

    Inspect makes something of most arguments that are cut short, and a stream's usage comes last.
    """
    if output.empty or output.completion == _NO_CANDIDATES:
        return True
    if output.stop_reason != "unknown":
        return False
    calls = output.message.tool_calls
    return not (calls and output.usage) or any(call.parse_error or not call.arguments for call in calls)


def _disjoint(usage: ModelUsage) -> Usage:
    """Inspect counts cached tokens apart from the input. Whether reasoning is within the output shows in the total."""
    read, written = usage.input_tokens_cache_read or 0, usage.input_tokens_cache_write or 0
    reasoning = usage.reasoning_tokens or 0
    all_output = max(usage.output_tokens, usage.total_tokens - usage.input_tokens - read - written, reasoning)
    return Usage(usage.input_tokens, read, written, all_output - reasoning, reasoning)
