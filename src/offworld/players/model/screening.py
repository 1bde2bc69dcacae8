"""Finds a server's fault in a response that raised no error, so that the model is not scored for it."""

import json
import re
from collections.abc import Sequence

from msgspec.structs import replace

from offworld.core.errors import AccessFault, ProviderFault
from offworld.core.seat import Message, Usage
from offworld.core.tools import Tool
from offworld.players.model import truncation
from offworld.players.model.conversation import FOLLOWS_CUT_PROMPT, UNPARSED, USAGE_GUESSED, Conversation, Reply
from offworld.players.model.fault_kinds import Discarded, Misconfigured, Overflow, Transient
from offworld.players.model.policy import MAX_REMINDERS

# How vLLM, DeepSeek and others end a reply that the server gave up on.
_ABANDONED = {"error", "abort", "aborted", "insufficient_system_resource", "network_error", "engine_overloaded"}
# Gemini's names for a reply that the model botched, which pydantic-ai reports as an error like any other.
_BOTCHED = {"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "LANGUAGE"}
_WINDOW_FULL = "model_context_window_exceeded"
# Providers stop a few tokens short of the limit, or leave some out of the count.
_SHARE_OF_A_SPENT_LIMIT = 0.9
_MOST_TOKENS_OF_AN_EMPTY_REPLY = 16
# How chat templates open a call: <tool_call>, <function=, <invoke, <|python_tag|>, [TOOL_CALLS], to=functions.
_OPENS_A_CALL = re.compile(
    r"[<\[][^\s<>\[\]]{0,12}?(?:tool[^\s<>]?(?:call|use|request)|function|invoke|python_tag|action_start)"
    r"|\bto=functions\.|```tool_",
    re.IGNORECASE,
)
_MOST_CHARACTERS_TO_THE_NAME = 200
_PARSER_ADVICE = "Turn on the server's tool parser for this model (vLLM: --tool-call-parser, llama.cpp: --jinja)."


def screen(
    response: Message, conversation: Conversation, tools: Sequence[Tool], who: str, max_tokens: int, parses_calls: bool
) -> None:
    """Raises `Discarded` for a server's fault. `parses_calls` says that this server has been seen to return a call."""
    reply, usage = Reply.of(response), response.usage or Usage()

    if reply.raw_finish_reason == UNPARSED:
        if not parses_calls and conversation.reminders >= MAX_REMINDERS:
            raise Discarded(Misconfigured(f"{who} has parsed none of its model's calls. {_PARSER_ADVICE}", 2), response)
        return
    if reply.raw_finish_reason in _BOTCHED or reply.finish_reason == "content_filter":
        return
    if reply.state != "complete" or reply.finish_reason == "error" or reply.raw_finish_reason in _ABANDONED:
        raise Discarded(Transient(f"{who} sent a response that is broken off.", maybe_billed=True), response)
    if reply.finish_reason == "length" or reply.raw_finish_reason == _WINDOW_FULL:
        if reply.raw_finish_reason == _WINDOW_FULL or usage.all_output < _SHARE_OF_A_SPENT_LIMIT * max_tokens:
            raise Discarded(_cut_short(usage.all_output, who, max_tokens), response)
    elif not reply.calls:
        if _holds_a_call(reply, tools, parses_calls):
            raise Discarded(Misconfigured(f"{who} returns tool calls as text. {_PARSER_ADVICE}", 2), response)
        if lost := _lost(reply, usage, USAGE_GUESSED in response.body):
            raise Discarded(Transient(f"{who} sent a response {lost}.", maybe_billed=not usage.total), response)
    _screen_input(response, conversation, who)


def _cut_short(output: int, who: str, max_tokens: int) -> ProviderFault:
    stopped = f"{who} cut a reply off at {output:,} tokens, though max_tokens is {max_tokens:,}."
    # A round number is the server's own limit on replies, which a shorter context would not lift.
    if output and output % 1024 == 0:
        return ProviderFault(f"{stopped} Raise the server's limit, or set max_tokens to {output}.")
    return Overflow(stopped)


def _screen_input(response: Message, conversation: Conversation, who: str) -> None:
    cut = (
        f"{who} cuts the prompt: it counts {(response.usage or Usage()).all_input:,} tokens of a longer one. "
        "Give the server a longer context (Ollama: OLLAMA_CONTEXT_LENGTH)"
    )
    falls_short = truncation.count_falls_short(response, conversation)
    if truncation.count_stands_still(response, conversation, falls_short):
        fault = AccessFault(f"{cut}, and play into a new folder, since an earlier move was made on a cut prompt.")
        raise Discarded(fault, replace(response, body=response.body | {FOLLOWS_CUT_PROMPT: True}))
    if falls_short:
        # A server that leaves cached tokens out of its count gives a far lower one the second time.
        raise Discarded(Misconfigured(f"{cut}.", 1), response)


def _lost(reply: Reply, usage: Usage, guessed: bool) -> str | None:
    """What is missing from a reply with no call. A model that chooses to say nothing still spends a token on that."""
    if reply.finish_reason == "tool_call":
        return "that announces tool calls and holds none"
    if reply.written("text"):
        return None
    reasoning = reply.written("thinking")
    if not reasoning and (guessed or not usage.all_output):
        return "that holds no reply"
    if usage.output > _MOST_TOKENS_OF_AN_EMPTY_REPLY and (usage.reasoning or not reply.has_reasoning):
        return f"that holds none of the {usage.output:,} tokens which the model wrote"
    return None


def _holds_a_call(reply: Reply, tools: Sequence[Tool], parses_calls: bool) -> bool:
    """Whether the text is a call that a working parser would have read. One that the model botched is not."""
    names = "|".join(re.escape(tool.name) for tool in tools)
    # With the wrong reasoning parser, the call stays at the end of the reasoning.
    text = reply.written("text") or reply.written("thinking")
    if opening := _OPENS_A_CALL.search(text):
        call = text[opening.start() :]
        return bool(re.search(rf"(?<!\w)(?:{names})(?!\w)", call[:_MOST_CHARACTERS_TO_THE_NAME])) and _is_sound(call)
    # Llama's templates have no tag. Where calls have been parsed, such text is not in the model's own format.
    bare = rf'(?:```\w*\s*)?(?:\[\s*)?\{{[^{{}}]{{0,40}}"name"\s*:\s*"(?:{names})"|\[(?:{names})\('
    return not parses_calls and bool(re.match(bare, text)) and (text.endswith(")]") or _is_sound(text))


def _is_sound(call: str) -> bool:
    """Whether the first JSON object in it can be read, if it has one."""
    try:
        return "{" not in call or bool(json.JSONDecoder().raw_decode(call, call.index("{")))
    except (ValueError, RecursionError):
        return False
