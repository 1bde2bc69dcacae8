"""What every real provider demands of a conversation."""

import base64
import hashlib
import json
import re

from tests.support.providers.exchange import Call, Item, Rejected, Request

_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


def thought(digest: str) -> Item:
    """The signed reasoning that goes before the reply to the request with this digest."""
    signature = base64.b64encode(hashlib.sha256(digest.encode()).digest()).decode()
    return Item("thought", f"Thinking  about {digest}, naïvely.\n", signature)


def call_id(call: Call, digest: str, index: int) -> str:
    return f"call_{digest}_{index}" if call.id is None else call.id


def check_conversation(request: Request, signed: bool) -> None:
    for name in [*request.tools, *(item.name for item in request.items if item.kind == "call")]:
        if not _NAME.fullmatch(name):
            raise Rejected(f"Tool name {name!r} does not match {_NAME.pattern}.")
    if not request.items or request.items[0].kind != "user" or request.items[-1].kind not in ("user", "result"):
        raise Rejected("The conversation must begin and end with the user.")
    ids = [item.id for item in request.items if item.kind == "call"]
    if len(set(ids)) < len(ids) or "" in ids:
        raise Rejected("Tool call ids must be unique.")
    unanswered: list[str] = []
    reasoning = None
    for item in request.items:
        if item.kind in ("user", "assistant") and not item.text.strip():
            raise Rejected("Text must not be blank.")
        if item.kind == "result":
            if item.id not in unanswered:
                raise Rejected(f"Result {item.id} answers no call.")
            unanswered.remove(item.id)
        elif item.kind == "call":
            _check_call(item, reasoning, signed)
            unanswered.append(item.id)
        elif unanswered:
            break
        elif item.kind == "thought":
            reasoning = item
    if unanswered:
        raise Rejected(f"Calls {unanswered} have no result.")


def _check_call(call: Item, reasoning: Item | None, signed: bool) -> None:
    try:
        arguments = json.loads(call.text)
    except ValueError:
        arguments = None
    if not isinstance(arguments, dict):
        raise Rejected(f"The arguments of {call.id} are not a JSON object.")
    # Only an id of the usual form says which reasoning came with it.
    if not (usual := re.fullmatch(r"call_([0-9a-f]{16})_\d+", call.id)):
        return
    issued = thought(usual[1])
    if reasoning != (issued if signed else issued._replace(id="")):
        raise Rejected(f"The reasoning before {call.id} is missing or altered: {reasoning}.")
