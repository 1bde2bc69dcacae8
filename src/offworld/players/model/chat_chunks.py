"""Chat Completions as servers really send them, put into the one shape that the API documents."""

import json
from collections import defaultdict
from typing import Any

Json = dict[str, Any]

_TEXTS = ("content", "reasoning", "reasoning_content", "refusal")
_COUNTS = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}


class Chunks:
    """Joins a stream's chunks. `characters` counts the output so far, and so stands still while a server only idles."""

    def __init__(self) -> None:
        self.characters = 0
        self.top: Json = {}
        self.choice: Json = {}
        self._texts: defaultdict[str, list[str]] = defaultdict(list)
        self._details: list[Json] = []
        self._calls: list[Json] = []
        self._open_calls: dict[object, Json] = {}

    def add(self, chunk: Json) -> None:
        # Where usage comes more than once, it is a running total.
        self.top.update({name: value for name, value in chunk.items() if value and name != "choices"})
        for choice in chunk.get("choices") or ():
            self.choice.update({name: value for name, value in choice.items() if value and "finish_reason" in name})
            delta = choice.get("delta") or {}
            for name in _TEXTS:
                if piece := delta.get(name):
                    self._add_text(self._texts[name], piece if isinstance(piece, str) else _text_of(piece))
            for detail in delta.get("reasoning_details") or ():
                self._add_detail(detail)
            for call in delta.get("tool_calls") or ():
                self._add_call(call)

    def completion(self) -> Json:
        message: Json = {name: "".join(pieces) for name, pieces in self._texts.items()}
        if self._details:
            message["reasoning_details"] = [_joined(detail) for detail in self._details]
        if self._calls:
            message["tool_calls"] = [call | {"function": _joined(call["function"])} for call in self._calls]
        return self.top | {"choices": [self.choice | {"message": message}]}

    @property
    def has_whole_calls(self) -> bool:
        return bool(self._calls) and all(_is_json(call["function"]["arguments"]) for call in self._calls)

    def _add_text(self, pieces: list[str], piece: str) -> None:
        pieces.append(piece)
        self.characters += len(piece)

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter's reasoning comes in pieces, and a signature closes a block."""
        field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""))
        last = self._details[-1] if self._details else {}
        same_block = all(last.get(name) == detail.get(name) for name in ("type", "index"))
        if not (field and same_block) or (last.get("signature") and detail.get(field)):
            self._details.append(last := detail | ({field: _Pieces()} if field else {}))
        if field:
            last.update({name: value for name, value in detail.items() if value and name != field})
            self._add_text(last[field], detail.get(field) or "")

    def _add_call(self, delta: Json) -> None:
        function, index = delta.get("function") or {}, delta.get("index")
        piece, call = _as_text(function.get("arguments")), self._open_calls.get(index)
        if call is not None and piece.startswith("{") and _is_json(so_far := call["function"]["arguments"]):
            name = function.get("name") or call["function"]["name"]
            is_same = name == call["function"]["name"] and delta.get("id") in (None, "", call.get("id"))
            # Some servers send the whole arguments again at the end, or {} before the real ones.
            if is_same and "".join(so_far) in (piece, "{}"):
                so_far.clear()
            else:
                call, function = None, {"name": name}
        if call is None or _begins_another(call, delta):
            call = self._open_calls[index] = {"function": {"name": "", "arguments": _Pieces()}}
            self._calls.append(call)
        call.update({name: value for name, value in delta.items() if value and name not in ("function", "index")})
        # Some servers repeat the name in every chunk.
        if (name := function.get("name")) and name != call["function"]["name"]:
            call["function"]["name"] += name
        self._add_text(call["function"]["arguments"], piece)


class _Pieces(list[str]):
    """A text that is still arriving."""


def tidied(completion: Json) -> Json:
    """Fills in what servers leave out, and converts what they send as another type."""
    choices = []
    for choice in completion.get("choices") or ():
        message: Json = (choice.get("message") or {}) | {"role": "assistant"}
        message["tool_calls"] = [_tidied_call(call) for call in message.get("tool_calls") or ()] or None
        choices.append(choice | {"index": 0, "message": message})
    return completion | {
        "id": str(completion.get("id") or ""),
        "object": "chat.completion",
        "created": _whole(completion.get("created")),
        "model": str(completion.get("model") or ""),
        "choices": choices,
        "usage": tidied_usage(completion.get("usage")),
    }


def tidied_usage(usage: object) -> Json | None:
    if not isinstance(usage, dict):
        return None
    counts = {name: _whole(usage.get(name) or usage.get(other)) for name, other in _COUNTS.items()}
    details = {
        name: {kind: _whole(count) for kind, count in value.items()} if isinstance(value, dict) else None
        for name, value in usage.items()
        if name.endswith("_tokens_details")
    }
    total = max(_whole(usage.get("total_tokens")), sum(counts.values()))
    return usage | details | counts | {"total_tokens": total} if total else None


def _tidied_call(call: Json) -> Json:
    function = call.get("function") or {}
    whole = {"name": function.get("name") or "", "arguments": _as_text(function.get("arguments")) or "{}"}
    return call | {"id": str(call.get("id") or ""), "type": "function", "function": whole}


def _begins_another(call: Json, delta: Json) -> bool:
    """Some servers give every call the same index, or none. Others give each chunk of one call a new id."""
    function, so_far = delta.get("function") or {}, call["function"]
    if not (function.get("name") and so_far["name"]):
        return False
    if function["name"] != so_far["name"]:
        return bool(delta.get("id") or any(so_far["arguments"]))
    return delta.get("id") not in (None, "", call.get("id")) and _is_json(so_far["arguments"])


def _is_json(pieces: list[str]) -> bool:
    # The last character spares a long text from being parsed again for each chunk.
    if not next((piece for piece in reversed(pieces) if piece.strip()), "").rstrip().endswith("}"):
        return False
    try:
        json.loads("".join(pieces))
    except (ValueError, RecursionError):
        return False
    return True


def _joined(fields: Json) -> Json:
    return {name: "".join(value) if isinstance(value, _Pieces) else value for name, value in fields.items()}


def _as_text(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else "" if arguments is None else json.dumps(arguments)


def _text_of(blocks: list[Json]) -> str:
    return "".join(block.get("text") or "" for block in blocks)


def _whole(count: Any) -> int:
    try:
        return max(0, int(float(count)))
    except (TypeError, ValueError, OverflowError):
        return 0
