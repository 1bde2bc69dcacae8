"""Anthropic's Messages API, plain and streamed."""

import json
from collections.abc import Iterator
from typing import Any

from tests.support.providers.checks import call_id, thought
from tests.support.providers.exchange import Bill, Failure, Item, Rejected, Reply, Request
from tests.support.providers.wire import Event, Wire, bearer, is_marked, pieces_of, text_of

_ERRORS = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_MAX_BREAKPOINTS = 4


class Anthropic(Wire):
    prefix = "anthropic"
    model = "claude-sonnet-5-5"
    root = ""
    route = "/v1/messages"
    bills_cache_writes = True
    keep_alive = 'event: ping\ndata: {"type": "ping"}\n\n'
    overflow = Failure(400, "prompt is too long: 200251 tokens > 200000 maximum")
    no_credit = Failure(400, "Your credit balance is too low to access the Anthropic API.")

    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        breakpoints = json.dumps(body).count('"cache_control":')
        if breakpoints > _MAX_BREAKPOINTS:
            raise Rejected(f"A maximum of {_MAX_BREAKPOINTS} blocks with cache_control may be provided.")
        if body.get("thinking", {}).get("budget_tokens", 0) >= body["max_tokens"]:
            raise Rejected("max_tokens must be greater than thinking.budget_tokens.")
        tools = {tool["name"]: tool["input_schema"] for tool in body.get("tools", ())}
        marked = [each for message in body["messages"] for each in _items(message)]
        items = [item for item, _ in marked]
        marks = [is_marked(body.get("tools")), is_marked(body.get("system")), *(mark for _, mark in marked)]
        marks[-1] |= "cache_control" in body
        system = text_of(body.get("system"))
        return Request(
            body["model"],
            headers.get("x-api-key") or bearer(headers),
            system,
            tools,
            items,
            body["max_tokens"],
            {end for end, mark in enumerate(marks, 1) if mark},
        )

    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]:
        digest, usage = bill.request.digest, bill.usage
        signed = thought(digest)
        content: list[dict[str, Any]] = []
        content += [{"type": "thinking", "thinking": signed.text, "signature": signed.id}] if reply.thinks else []
        content += [{"type": "text", "text": reply.text}] if reply.text else []
        for index, call in enumerate(reply.calls):
            content.append(
                {"type": "tool_use", "id": call_id(call, digest, index), "name": call.name, "input": call.arguments}
            )
        endings = {"stop": "tool_use" if reply.calls else "end_turn", "length": "max_tokens", "refusal": "refusal"}
        endings |= {"window": "model_context_window_exceeded", "calls": "tool_use"}
        counts = {
            "input_tokens": usage.input,
            "cache_read_input_tokens": usage.cache_read,
            "cache_creation_input_tokens": usage.cache_write,
            "output_tokens": usage.all_output,
            "output_tokens_details": {"thinking_tokens": usage.reasoning},
        }
        return {
            "id": f"msg_{digest}",
            "type": "message",
            "role": "assistant",
            "model": served,
            "content": content,
            "stop_reason": endings[reply.ending],
            "usage": counts if reply.reports_usage else {"input_tokens": 0, "output_tokens": 0},
        }

    def events(self, whole: dict[str, Any], request: Request) -> Iterator[Event]:
        return _events(whole)

    def error(self, failure: Failure) -> dict[str, Any]:
        kind = _ERRORS.get(failure.status, "api_error")
        return {"type": "error", "error": {"type": kind, "message": failure.message}}


def _items(message: dict[str, Any]) -> Iterator[tuple[Item, bool]]:
    """Each with whether a breakpoint follows it."""
    content = message["content"]
    if not content:
        raise Rejected("All messages must have non-empty content.")
    for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
        match block["type"]:
            case "thinking" if "cache_control" in block:
                raise Rejected("thinking.cache_control: Extra inputs are not permitted")
            case "thinking":
                item = Item("thought", block["thinking"], block["signature"])
            case "tool_use":
                item = Item("call", json.dumps(block["input"]), block["id"], block["name"])
            case "tool_result":
                item = Item("result", text_of(block["content"]), block["tool_use_id"])
            case _:
                item = Item(message["role"], block["text"])
        yield item, "cache_control" in block


def _events(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    usage = message["usage"]
    so_far = {name: count for name, count in usage.items() if "input" in name} | {"output_tokens": 1}
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None, "usage": so_far}}
    for index, block in enumerate(message["content"]):
        emptied, deltas = _deltas(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | emptied}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    output = {name: count for name, count in usage.items() if "output" in name}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": output}
    yield {"type": "message_stop"}


def _deltas(block: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    if block["type"] == "text":
        return {"text": ""}, [{"type": "text_delta", "text": piece} for piece in pieces_of(block["text"])]
    if block["type"] == "thinking":
        fields = ("thinking", "signature")
        return dict.fromkeys(fields, ""), [{"type": f"{name}_delta", name: block[name]} for name in fields]
    text = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
    return {"input": {}}, [{"type": "input_json_delta", "partial_json": part} for part in pieces_of(text)]
