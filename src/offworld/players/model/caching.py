"""Helps a provider to find a prompt in its cache.

Anthropic caches a prefix only where a breakpoint ends it. An exam's copies share the conversation as far as its last
reply and differ after that, so a breakpoint goes there as well as at the end.
"""

import hashlib
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from pydantic_ai.messages import CachePoint

from offworld.players.model.conversation import Conversation, Prompt

_MOST_BREAKPOINTS = 4


def last_reply_breakpoint(retention: timedelta | None, settings: Mapping[str, Any]) -> CachePoint | None:
    """For Anthropic. None unless the settings have the conversation cached."""
    if own := {name: value for name, value in settings.items() if name.startswith("anthropic_cache")}:
        wanted = own.get("anthropic_cache") or own.get("anthropic_cache_messages")
        return CachePoint(ttl="1h" if wanted == "1h" else "5m") if wanted else None
    cache = settings["cache"]
    if retention is None or (isinstance(cache, dict) and not cache.get("messages", True)):
        return None
    return CachePoint(ttl="1h" if retention >= timedelta(hours=1) else "5m")


def mark_last_reply(body: dict[str, Any]) -> None:
    """For Claude through OpenRouter, which takes a breakpoint on a reply's text, and none on its calls."""
    messages = body["messages"]
    blocks = [block for each in messages if isinstance(each.get("content"), list) for block in each["content"]]
    marks = sum("cache_control" in each for each in [*body.get("tools", ()), *blocks])
    ending = messages[-1].get("content")
    mark = ending[-1].get("cache_control") if isinstance(ending, list) else None
    reply: dict[str, Any] = next((each for each in reversed(messages) if each["role"] == "assistant"), {})
    if mark and "anthropic/" in body["model"] and marks < _MOST_BREAKPOINTS and isinstance(reply.get("content"), str):
        reply["content"] = [{"type": "text", "text": reply["content"], "cache_control": mark}]


def cache_key(conversation: Conversation) -> str:
    """OpenAI's `prompt_cache_key`. A seat has one, which its copies share, and which outlasts restarts and resumes."""
    first = Prompt.of(conversation.opening[0])
    # Copies that are made before the seat's first request share only the system prompt.
    shared = conversation.system + (first.text or "" if first.system else "")
    return hashlib.sha256(shared.encode()).hexdigest()[:32]
