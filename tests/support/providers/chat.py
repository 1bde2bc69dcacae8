"""Chat Completions, as a server of one's own speaks it and as OpenRouter does."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from tests.support.providers.checks import call_id, thought
from tests.support.providers.exchange import Bill, Failure, Item, Rejected, Reply, Request
from tests.support.providers.wire import Event, Wire, bearer, is_marked, pieces_of, text_of


class Chat(Wire):
    """It wants `reasoning_content` back as DeepSeek does, and roles that alternate as many chat templates do."""

    prefix = "chat"
    model = "test-model"
    route = "/v1/chat/completions"
    signs_reasoning = False
    always_counts = False
    overflow = Failure(400, "request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it")

    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        messages = body["messages"]
        if any(first["role"] == second["role"] != "tool" for first, second in pairwise(messages)):
            raise Rejected("Conversation roles must alternate.")
        if "stream_options" in body and not body.get("stream"):
            raise Rejected("stream_options is only allowed when stream is true.")
        replies = [each for each in messages if each["role"] == "assistant"]
        if len({"reasoning_content" in each for each in replies}) > 1:
            raise Rejected("reasoning_content must be sent back with every reply.")
        system = "".join(text_of(each["content"]) for each in messages if each["role"] == "system")
        items = [item for each in messages if each["role"] != "system" for item in _items(each)]
        tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in body.get("tools", ())}
        return Request(body["model"], bearer(headers), system, tools, items, body.get("max_tokens"))

    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]:
        digest = bill.request.digest
        message = {"role": "assistant", "content": reply.text or None}
        message |= self._reasoning(thought(digest)) if reply.thinks else {}
        if reply.calls:
            message["tool_calls"] = [
                {"id": call_id(c, digest, index), "type": "function", "function": {"name": c.name, "arguments": c.json}}
                for index, c in enumerate(reply.calls)
            ]
        endings = {"stop": "tool_calls" if reply.calls else "stop", "length": "length", "refusal": "content_filter"}
        endings |= {"window": "length", "calls": "tool_calls"}
        return {
            "id": f"chatcmpl-{digest}",
            "object": "chat.completion",
            "created": 1_800_000_000,
            "model": served,
            "choices": [{"index": 0, "message": message, "finish_reason": endings[reply.ending]}],
            "usage": self._usage(bill) if reply.reports_usage else None,
        }

    def events(self, whole: dict[str, Any], request: Request) -> Iterator[Event]:
        (choice,) = whole["choices"]
        top = whole | {"object": "chat.completion.chunk", "usage": None}
        for delta in _deltas(choice["message"]):
            yield top | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        yield top | {"choices": [{name: choice[name] for name in choice.keys() - {"message"}} | {"delta": {}}]}
        if whole["usage"] and (self.always_counts or request.body.get("stream_options", {}).get("include_usage")):
            yield top | {"choices": [], "usage": whole["usage"]}
        yield "[DONE]"

    def _reasoning(self, signed: Item) -> dict[str, Any]:
        return {"reasoning_content": signed.text}

    def _usage(self, bill: Bill) -> dict[str, Any]:
        return {
            "prompt_tokens": bill.usage.all_input,
            "prompt_tokens_details": {"cached_tokens": bill.usage.cache_read},
            "completion_tokens": bill.usage.all_output,
            "completion_tokens_details": {"reasoning_tokens": bill.usage.reasoning},
            "total_tokens": bill.usage.total,
        }


class OpenRouter(Chat):
    prefix = "openrouter"
    model = "anthropic/claude-sonnet-5.5"
    signs_reasoning = True
    always_counts = True
    bills_cache_writes = True
    overflow = Failure(400, "This endpoint's maximum context length is 200000 tokens.")
    no_credit = Failure(402, "Insufficient credits.")

    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        request = super().read(path, headers, body)
        if json.dumps(body).count('"cache_control":') > 4:
            raise Rejected("A maximum of 4 blocks with cache_control may be provided.")
        marks = [is_marked(body.get("tools")), is_marked(body["messages"][0]["content"])]
        for message in body["messages"][1:]:
            has_mark = is_marked(message.get("content"))
            marks += [has_mark and item.kind not in ("thought", "call") for item in _items(message)]
        request.breakpoints = {end for end, mark in enumerate(marks, 1) if mark}
        return request

    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]:
        completion = super().write(reply, bill, served) | {"provider": "Anthropic"}
        completion["choices"][0]["native_finish_reason"] = None
        return completion

    def error(self, failure: Failure) -> dict[str, Any]:
        return {"error": {"code": 502 if failure.status == 200 else failure.status, "message": failure.message}}

    def _reasoning(self, signed: Item) -> dict[str, Any]:
        detail = {
            "type": "reasoning.text",
            "text": signed.text,
            "signature": signed.id,
            "format": "anthropic-claude-v1",
        }
        return {"reasoning": signed.text, "reasoning_details": [detail | {"index": 0}]}

    def _usage(self, bill: Bill) -> dict[str, Any]:
        usage = super()._usage(bill) | {"cost": bill.dollars, "is_byok": False}
        usage["prompt_tokens_details"]["cache_write_tokens"] = bill.usage.cache_write
        return usage


def _items(message: dict[str, Any]) -> Iterator[Item]:
    if message["role"] == "tool":
        yield Item("result", text_of(message["content"]), message["tool_call_id"])
        return
    for detail in message.get("reasoning_details", ()):
        yield Item("thought", detail["text"], detail["signature"])
    if "reasoning_content" in message:
        yield Item("thought", message["reasoning_content"])
    if message.get("content") or not message.get("tool_calls"):
        yield Item(message["role"], text_of(message.get("content")))
    for call in message.get("tool_calls", ()):
        yield Item("call", call["function"]["arguments"], call["id"], call["function"]["name"])


def _deltas(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {"role": "assistant", "content": ""}
    for detail in message.get("reasoning_details", ()):
        unsigned = {name: value for name, value in detail.items() if name != "signature"}
        for piece in pieces_of(detail["text"]):
            yield {"reasoning": piece, "reasoning_details": [unsigned | {"text": piece}]}
        yield {"reasoning_details": [detail | {"text": ""}]}
    for name in ("reasoning_content", "content"):
        yield from ({name: piece} for piece in pieces_of(message.get(name) or "") if piece)
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
        for piece in pieces_of(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
