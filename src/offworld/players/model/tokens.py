"""Token counts: as reported, as guessed, and at most."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from offworld.core.seat import Usage
from offworld.core.tools import Tool
from offworld.players.model.conversation import UNPARSED, USAGE_GUESSED, Conversation

if TYPE_CHECKING:
    from pydantic_ai.usage import RequestUsage

BYTES_PER_TOKEN = 3
# The usual limit of a reply.
MAX_TOKENS = 16_000
# Providers wrap tools and messages in text of their own.
_FRAMING_TOKENS = 1024


def disjoint(reported: "RequestUsage") -> Usage:
    """pydantic-ai counts cached tokens within the input and reasoning within the output, for every provider."""
    read, written, output = reported.cache_read_tokens, reported.cache_write_tokens, reported.output_tokens
    reasoning = reported.output_reasoning_tokens or reported.details.get("reasoning_tokens", 0)
    # A part that exceeds its whole shows that this server counts it apart.
    return Usage(
        input=reported.input_tokens - (read + written if read + written <= reported.input_tokens else 0),
        cache_read=read,
        cache_write=written,
        output=output - (reasoning if reasoning <= output else 0),
        reasoning=reasoning,
    )


def completed(
    reported: Usage, body: dict[str, Any], conversation: Conversation, tools: Sequence[Tool], characters: int = 0
) -> Usage:
    """Guesses what the server left out, and then marks the `body`. `characters` is output that the body lacks."""
    written = [
        [part.get(name) for name in ("content", "tool_name", "args") if part.get(name)] for part in body["parts"]
    ]
    output = -(-characters // BYTES_PER_TOKEN) + (guess(written) if any(written) else 0)
    usage = reported
    # A stream has its count of output at the end.
    if output > reported.all_output and (not reported.all_output or body.get("state", "complete") != "complete"):
        usage = replace(usage, output=output - reported.reasoning)
    was_read = usage.all_output or (body.get("provider_details") or {}).get("finish_reason") == UNPARSED
    if not reported.all_input and was_read:
        usage = replace(usage, input=guess_input(conversation, tools))
    if usage != reported:
        body[USAGE_GUESSED] = True
    return usage


def guess(*contents: object) -> int:
    return -(-_size(contents) // BYTES_PER_TOKEN)


def guess_input(conversation: Conversation, tools: Sequence[Tool]) -> int:
    counted, uncounted = _split(conversation, tools)
    return counted + guess(*uncounted)


def most_input(conversation: Conversation, tools: Sequence[Tool]) -> int:
    """An upper bound, since no token is shorter than a byte."""
    counted, uncounted = _split(conversation, tools)
    return counted + _size(uncounted) + _FRAMING_TOKENS


def _split(conversation: Conversation, tools: Sequence[Tool]) -> tuple[int, list[object]]:
    """The tokens of the context as far as its last billed response, and the contents that this leaves out."""
    uncounted: list[object] = []
    for message in reversed(conversation.context):
        if message.usage and message.usage.total:
            return message.usage.total, uncounted
        uncounted.append({name: value for name, value in message.body.items() if name != "system"})
    return 0, [*uncounted, conversation.system, tools]


def _size(contents: object) -> int:
    return len(msgspec.json.encode(contents))
