"""Mends what a server's parser leaves wrong in a call: a template's tokens in its name, or an id that is taken."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from offworld.core.seat import Message
from offworld.core.tools import Tool
from offworld.players.model.conversation import Conversation, Reply

# Such as act<|channel|>commentary, functions.act:0 and [TOOL_CALLS]act.
_WRAPPED_NAME = re.compile(r"(?:\s|<[^<>]+>|\[[A-Z_]+\])*(?:functions\.)?(\w+)(?::\d+)?\s*(?:[<\[].*)?", re.DOTALL)
# Mistral takes ids of nine letters and digits, and no others.
_ID_LENGTH = 9


def with_sound_calls(response: Message, conversation: Conversation, tools: Sequence[Tool]) -> Message:
    """A part that is mended keeps what the server sent, under `as_sent`."""
    names = {tool.name for tool in tools}
    replies = (Reply.of(each) for each in conversation.context if each.role == "response")
    taken = {"", *(call.tool_call_id for reply in replies for call in reply.calls)}
    parts = []
    for index, part in enumerate(response.body["parts"]):
        changes: dict[str, Any] = {}
        if part["part_kind"] == "tool-call":
            wrapped = _WRAPPED_NAME.fullmatch(part["tool_name"])
            if wrapped and wrapped[1] in names and part["tool_name"] not in names:
                changes["tool_name"] = wrapped[1]
            if part["tool_call_id"] in taken:
                place = f"{conversation.length}.{index}"
                changes["tool_call_id"] = hashlib.sha256(place.encode()).hexdigest()[:_ID_LENGTH]
            taken.add(part["tool_call_id"])
        parts.append(part | changes | {"as_sent": {name: part[name] for name in changes}} if changes else part)
    return replace(response, body=response.body | {"parts": parts})
