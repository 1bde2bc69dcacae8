"""Messages and tools in the shape of OpenAI's Chat Completions."""

from typing import Any

import msgspec

from offworld.core.seat import Message
from offworld.core.tools import Tool
from offworld.players.model.conversation import Prompt, Reply

ChatMessage = dict[str, Any]


def said(role: str, text: str) -> ChatMessage:
    return {"role": role, "content": text}


def tool_call(call_id: str, name: str, arguments: object) -> dict[str, Any]:
    """Arguments that came as text stay as they are, valid JSON or not."""
    text = (
        arguments
        if isinstance(arguments, str)
        else msgspec.json.encode({} if arguments is None else arguments).decode()
    )
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}


def tool_result(call_id: str, text: str) -> ChatMessage:
    return said("tool", text) | {"tool_call_id": call_id}


def tool_definition(tool: Tool) -> dict[str, Any]:
    return {"type": "function", "function": msgspec.structs.asdict(tool)}


def of_message(message: Message) -> list[ChatMessage]:
    """A response keeps its words and calls, and loses its provider's ids and signatures."""
    if message.role == "request":
        prompt = Prompt.of(message)
        results = [tool_result(result.id, result.text) for result in prompt.results]
        return results if prompt.text is None else [said("user", prompt.text)]
    reply = Reply.of(message)
    text, reasoning = (
        "\n\n".join(part.content for part in reply.parts if part.part_kind == kind and part.content)
        for kind in ("text", "thinking")
    )
    calls = [tool_call(call.tool_call_id, call.tool_name, call.args) for call in reply.calls]
    extras = {"reasoning_content": reasoning, "tool_calls": calls}
    return [said("assistant", text) | {name: value for name, value in extras.items() if value}]
