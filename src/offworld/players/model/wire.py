"""Between journalled messages and pydantic-ai's. Every request is built from the journal's form, resumed or not."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeGuard

import msgspec
from pydantic_ai.messages import (
    CachePoint,
    InstructionPart,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelResponse,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from offworld.core.seat import Message
from offworld.core.tools import Tool
from offworld.players.model.conversation import Conversation, Prompt

NO_REPLY = "(no reply)"
_NOT_IN_A_NAME = re.compile(r"[^a-zA-Z0-9_-]")
_LONGEST_NAME = 64
_DEEPEST_ARGUMENTS = 32
# The fields in which Chat Completions servers send reasoning. Some want theirs back on every reply.
REASONING_FIELDS = ("reasoning_content", "reasoning")


def parameters(conversation: Conversation, tools: Sequence[Tool]) -> ModelRequestParameters:
    # Strict mode would rewrite the schemas and constrain decoding on some providers only.
    definitions = [
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=tool.parameters, strict=False
        )
        for tool in tools
    ]
    return ModelRequestParameters(function_tools=definitions, instruction_parts=[InstructionPart(conversation.system)])


def messages(conversation: Conversation, breakpoint: CachePoint | None = None) -> list[ModelMessage]:
    """The `breakpoint` goes at the end of the last reply."""
    history = [_request(each) if each.role == "request" else _response(each) for each in conversation.context]
    responses = [each for each in history if isinstance(each, ModelResponse)]
    if example := next((part for each in responses for part in each.parts if _is_field(part)), None):
        for response in responses:
            if not any(isinstance(part, ThinkingPart) for part in response.parts):
                response.parts = [replace(example, content=""), *response.parts]
    if breakpoint and responses:
        history.insert(-1, ModelRequest([UserPromptPart([breakpoint])]))
    return history


def body(response: ModelResponse) -> Any:
    """The response as it will read from the journal."""
    storable = replace(response, parts=[_storable(part) for part in response.parts])
    return msgspec.json.decode(ModelMessagesTypeAdapter.dump_json([storable], exclude_none=True))[0]


def _storable(part: Any) -> Any:
    """A model can write half of a surrogate pair, or brackets without end, and no JSON encoder takes those."""
    changes = {}
    for name in ("content", "tool_name", "args"):
        value = getattr(part, name, None)
        if isinstance(value, dict) and not _is_plain(value, _DEEPEST_ARGUMENTS):
            changes[name] = json.dumps(value)
        elif isinstance(value, str):
            changes[name] = _encodable(value)
    return replace(part, **changes)


def _is_plain(value: object, depth: int) -> bool:
    if isinstance(value, dict | list):
        inner = [*value, *value.values()] if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(each, depth - 1) for each in inner)
    return not isinstance(value, str) or value == _encodable(value)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _request(message: Message) -> ModelRequest:
    prompt = Prompt.of(message)
    if prompt.text is not None:
        return ModelRequest([UserPromptPart(prompt.text)])
    return ModelRequest([ToolReturnPart(legal_name(result.name), result.text, result.id) for result in prompt.results])


def _response(message: Message) -> ModelResponse:
    """Unchanged, except where the provider would refuse its own reply in every later request."""
    (response,) = ModelMessagesTypeAdapter.validate_json(msgspec.json.encode([message.body]))
    assert isinstance(response, ModelResponse)
    if not response.tool_calls and not (response.text or "").strip():
        return ModelResponse([*filter(_is_field, response.parts), TextPart(NO_REPLY)])
    parts = [part for part in response.parts if not _is_blank(part)]
    response.parts = [_sendable(part) if isinstance(part, ToolCallPart) else part for part in parts]
    return response


def _is_field(part: object) -> TypeGuard[ThinkingPart]:
    return isinstance(part, ThinkingPart) and part.id in REASONING_FIELDS


def _is_blank(part: object) -> bool:
    """Blank text that has an id or a signature belongs to a provider that wants it back."""
    return isinstance(part, TextPart) and not (part.content.strip() or part.id or part.provider_details)


def _sendable(call: ToolCallPart) -> ToolCallPart:
    """pydantic-ai wraps arguments that are not valid JSON. Those that nest too deep for an SDK are made so."""
    too_deep = not _is_plain(call.args_as_dict(), _DEEPEST_ARGUMENTS)
    return replace(call, tool_name=legal_name(call.tool_name), args="(nested too deep)" if too_deep else call.args)


def legal_name(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name)[:_LONGEST_NAME] or "_"
