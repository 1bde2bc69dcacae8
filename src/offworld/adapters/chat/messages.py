"""Between a trainer's Chat Completions messages and journalled ones, as if a `chat:` server had been in between."""

import json
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from pydantic_ai.messages import (
    FinishReason,
    ModelMessage,
    ModelResponse,
    ModelResponsePart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from offworld.core.errors import UsageError
from offworld.core.seat import Message
from offworld.export.messages import ChatMessage, said, tool_call, tool_result
from offworld.players.model import wire
from offworld.players.model.conversation import Conversation

_ENDINGS: dict[str | None, FinishReason] = {"length": "length", "content_filter": "content_filter"}


class _Text(msgspec.Struct):
    text: str


class _Function(msgspec.Struct):
    """What a model wrote here is never the trainer's mistake, so any name and arguments are played."""

    name: Any = None
    arguments: Any = None


class _Call(msgspec.Struct):
    function: _Function
    id: str | int | None = None


class _Assistant(msgspec.Struct):
    role: Literal["assistant"]
    content: str | list[_Text] | None = None
    tool_calls: list[_Call] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None


def response(message: object, finish_reason: str | None) -> Message:
    """`message` is a dict, or an object with the same attributes, as SDKs give. Raises `UsageError`."""
    try:
        given = msgspec.convert(message, _Assistant, from_attributes=True)
    except msgspec.ValidationError as error:
        raise UsageError(
            f'step() takes the assistant\'s message, such as {{"role": "assistant", "tool_calls": [...]}}: {error}.'
        ) from None
    if given.refusal:
        whole = ModelResponse([], finish_reason="content_filter")
    else:
        whole = ModelResponse(list(_parts(given)), finish_reason=_ENDINGS.get(finish_reason))
    # Nobody has counted its tokens here, and a report must not show none as the count.
    return Message("response", wire.body(whole), guessed=True)


def _parts(given: _Assistant) -> Iterator[ModelResponsePart]:
    if field := next((name for name in wire.REASONING_FIELDS if getattr(given, name)), None):
        yield ThinkingPart(getattr(given, field), id=field)
    if text := "".join(each.text for each in given.content) if isinstance(given.content, list) else given.content:
        yield TextPart(text)
    for call in given.tool_calls or ():
        yield ToolCallPart(str(call.function.name or ""), _as_text(call.function.arguments), str(call.id or ""))


def _as_text(arguments: object) -> str:
    """Hugging Face's parsers give arguments as a dict, and servers as text."""
    try:
        return (arguments if isinstance(arguments, str) else json.dumps({} if arguments is None else arguments)) or "{}"
    except (TypeError, ValueError, RecursionError):
        return "(a value that JSON cannot hold)"


def chat_messages(conversation: Conversation) -> list[ChatMessage]:
    sent = wire.messages(conversation)
    return [said("system", conversation.system), *(each for message in sent for each in _converted(message))]


def _converted(message: ModelMessage) -> Iterator[ChatMessage]:
    if isinstance(message, ModelResponse):
        reply: ChatMessage = {"role": "assistant", "content": message.text}
        reply |= {str(part.id): part.content for part in message.parts if isinstance(part, ThinkingPart)}
        calls = [tool_call(call.tool_call_id, call.tool_name, call.args_as_json_str()) for call in message.tool_calls]
        yield reply | {"tool_calls": calls} if calls else reply
        return
    for part in message.parts:
        if isinstance(part, ToolReturnPart):
            yield tool_result(part.tool_call_id, str(part.content))
        elif isinstance(part, UserPromptPart):
            yield said("user", str(part.content))
