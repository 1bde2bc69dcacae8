"""The Gemini API's generateContent."""

import json
from collections.abc import Iterator
from typing import Any

from tests.support.providers.checks import call_id, thought
from tests.support.providers.exchange import Bill, Failure, Item, Rejected, Reply, Request
from tests.support.providers.wire import Event, Wire, text_of

_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}
_REFUSED_KEYWORDS = {"$ref", "$defs", "anyOf"}


class Gemini(Wire):
    """Arguments that are text cannot be sent, so they end the reply with MALFORMED_FUNCTION_CALL."""

    prefix = "google"
    model = "gemini-3.8-flash"
    root = ""
    # The end of both generateContent and streamGenerateContent.
    route = "enerateContent"
    keep_alive = "\n"
    bad_key = Failure(400, "API key not valid. Please pass a valid API key.", "API_KEY_INVALID")
    overflow = Failure(400, "The input token count (1200293) exceeds the maximum number of tokens allowed (1048576).")
    no_credit = Failure(402, "Your prepayment credits are depleted.")

    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        tools = {
            each["name"]: each.get("parametersJsonSchema") or each["parameters_json_schema"]
            for tool in body.get("tools", ())
            for each in tool["functionDeclarations"]
        }
        for schema in tools.values():
            _check_schema(schema)
        model = path.rpartition("/")[2].partition(":")[0]
        system = text_of(body.get("systemInstruction", {}).get("parts"))
        items = [item for content in body["contents"] for item in _items(content)]
        max_tokens = body.get("generationConfig", {}).get("maxOutputTokens")
        return Request(model, headers.get("x-goog-api-key"), system, tools, items, max_tokens)

    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]:
        digest, usage = bill.request.digest, bill.usage
        signed = thought(digest)
        parts: list[dict[str, Any]] = [{"text": reply.text}] if reply.text else []
        for index, call in enumerate(reply.calls):
            parts.append(
                {"functionCall": {"id": call_id(call, digest, index), "name": call.name, "args": call.arguments}}
            )
        if parts and reply.thinks:
            parts[-len(reply.calls)]["thoughtSignature"] = signed.id
            parts.insert(0, {"text": signed.text, "thought": True})
        ending = {"length": "MAX_TOKENS", "window": "MAX_TOKENS", "refusal": "SAFETY"}.get(reply.ending, "STOP")
        if any(isinstance(call.arguments, str) for call in reply.calls):
            parts, ending = [], "MALFORMED_FUNCTION_CALL"
        counts = {
            "promptTokenCount": usage.all_input,
            "cachedContentTokenCount": usage.cache_read,
            "candidatesTokenCount": usage.output,
            "thoughtsTokenCount": usage.reasoning,
            "totalTokenCount": usage.total,
        }
        candidate = {"content": {"role": "model", "parts": parts} if parts else {}, "finishReason": ending}
        response = {"responseId": digest, "modelVersion": served, "candidates": [candidate]}
        return response | {"usageMetadata": counts} if reply.reports_usage else response

    def is_streamed(self, path: str, body: Any) -> bool:
        return ":streamGenerateContent" in path

    def events(self, whole: dict[str, Any], request: Request) -> Iterator[Event]:
        (candidate,) = whole["candidates"]
        *earlier, last = [{"role": "model", "parts": [part]} for part in candidate["content"].get("parts", ())] or [{}]
        so_far = {name: count for name, count in whole.get("usageMetadata", {}).items() if name == "promptTokenCount"}
        for content in earlier:
            yield whole | {"candidates": [{"content": content}], "usageMetadata": so_far}
        yield whole | {"candidates": [candidate | {"content": last}]}

    def error(self, failure: Failure) -> dict[str, Any]:
        details = (
            [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": failure.code}] if failure.code else []
        )
        if failure.retry_after is not None:
            details.append(
                {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{failure.retry_after}s"}
            )
        code = 500 if failure.status == 200 else failure.status
        status = _STATUSES.get(code, "INTERNAL" if code >= 500 else "FAILED_PRECONDITION")
        return {"error": {"code": code, "message": failure.message, "status": status, "details": details}}


def _check_schema(schema: dict[str, Any]) -> None:
    if (
        _REFUSED_KEYWORDS & schema.keys()
        or schema.get("additionalProperties")
        or not isinstance(schema.get("type"), str)
    ):
        raise Rejected(f"Unsupported schema: {schema}")
    for inner in schema.get("properties", {}).values():
        _check_schema(inner)
    if schema["type"] == "array":
        _check_schema(schema.get("items", {}))


def _items(content: dict[str, Any]) -> Iterator[Item]:
    parts = content["parts"]
    if not parts:
        raise Rejected("contents.parts must not be empty.")
    # The signature travels on the first call, and signs the reasoning before it. Either base64 alphabet is valid.
    signature = next((part.get("thoughtSignature", "") for part in parts if "functionCall" in part), "")
    for part in parts:
        if call := part.get("functionCall"):
            yield Item("call", json.dumps(call["args"]), call["id"], call["name"])
        elif result := part.get("functionResponse"):
            yield Item("result", "".join(result["response"].values()), result["id"])
        elif part.get("thought"):
            yield Item("thought", part["text"], signature.replace("-", "+").replace("_", "/"))
        else:
            yield Item("user" if content["role"] == "user" else "assistant", part["text"])
