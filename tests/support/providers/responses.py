"""OpenAI's Responses API."""

from collections.abc import Iterator
from typing import Any

from tests.support.providers.checks import call_id, thought
from tests.support.providers.exchange import Bill, Failure, Item, Rejected, Reply, Request
from tests.support.providers.wire import Event, Wire, bearer, pieces_of, text_of


class Responses(Wire):
    prefix = "openai"
    model = "gpt-6.1-sol"
    route = "/v1/responses"

    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        given = [each for each in body["input"] if each.get("role") not in ("system", "developer")]
        system = body.get("instructions", "") + "".join(text_of(e["content"]) for e in body["input"] if e not in given)
        items = [_item(each) for each in given]
        for item, following in zip(items, [*items[1:], None], strict=True):
            if item.kind == "thought" and (following is None or following.kind not in ("assistant", "call")):
                raise Rejected("An item of type 'reasoning' was provided without its required following item.")
        tools = {tool["name"]: tool["parameters"] for tool in body.get("tools", ())}
        return Request(body["model"], bearer(headers), system, tools, items, body.get("max_output_tokens"))

    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]:
        digest, usage = bill.request.digest, bill.usage
        signed = thought(digest)
        summary = [{"type": "summary_text", "text": signed.text}]
        output = [{"type": "reasoning", "id": f"rs_{digest}", "summary": summary, "encrypted_content": signed.id}]
        output = output if reply.thinks else []
        message = {"type": "message", "id": f"msg_{digest}", "role": "assistant", "status": "completed"}
        if reply.ending == "refusal":
            output.append(message | {"content": [{"type": "refusal", "refusal": reply.text or "No."}]})
        elif reply.text:
            output.append(message | {"content": [{"type": "output_text", "text": reply.text, "annotations": []}]})
        for index, call in enumerate(reply.calls):
            ids = {"id": f"fc_{digest}{index}", "call_id": call_id(call, digest, index)}
            output.append({"type": "function_call", **ids, "name": call.name, "arguments": call.json})
        counts = {
            "input_tokens": usage.all_input,
            "input_tokens_details": {"cached_tokens": usage.cache_read},
            "output_tokens": usage.all_output,
            "output_tokens_details": {"reasoning_tokens": usage.reasoning},
            "total_tokens": usage.total,
        }
        cut = reply.ending in ("length", "window")
        return {
            "id": f"resp_{digest}",
            "object": "response",
            "created_at": 1_800_000_000,
            "model": served,
            "status": "incomplete" if cut else "completed",
            "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
            "output": output,
            "usage": counts if reply.reports_usage else None,
        }

    def events(self, whole: dict[str, Any], request: Request) -> Iterator[Event]:
        begun = whole | {"status": "in_progress", "incomplete_details": None, "output": [], "usage": None}
        events = [{"type": "response.created", "response": begun}]
        for index, item in enumerate(whole["output"]):
            events += [{"item_id": item["id"], "output_index": index} | event for event in _item_events(item)]
        events.append({"type": f"response.{whole['status']}", "response": whole})
        return (event | {"sequence_number": number} for number, event in enumerate(events))

    def error_event(self, failure: Failure) -> Event:
        return {"type": "error", "code": "server_error", "message": failure.message, "sequence_number": 0}


def _item_events(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    emptied = {name: type(item[name])() for name in ("summary", "content", "arguments") if name in item}
    yield {"type": "response.output_item.added", "item": item | emptied | {"encrypted_content": None}}
    if item["type"] == "function_call":
        kind, text = "function_call_arguments", item["arguments"]
    elif item["type"] == "reasoning":
        kind, text = "reasoning_summary_text", item["summary"][0]["text"]
        part = {"type": "summary_text", "text": ""}
        yield {"type": "response.reasoning_summary_part.added", "summary_index": 0, "part": part}
    else:
        (block,) = item["content"]
        kind, text = block["type"], block.get("text") or block["refusal"]
    place = {"summary_index": 0, "content_index": 0, "logprobs": []}
    yield from ({"type": f"response.{kind}.delta", "delta": piece} | place for piece in pieces_of(text))
    yield {"type": f"response.{kind}.done"} | place | dict.fromkeys(["text", "arguments", "refusal"], text)
    yield {"type": "response.output_item.done", "item": item}


def _item(given: dict[str, Any]) -> Item:
    match given.get("type"):
        case "reasoning":
            return Item("thought", text_of(given["summary"]), given.get("encrypted_content", ""))
        case "function_call":
            return Item("call", given["arguments"], given["call_id"], given["name"])
        case "function_call_output":
            return Item("result", text_of(given["output"]), given["call_id"])
        case _:
            return Item(given["role"], text_of(given["content"]))
