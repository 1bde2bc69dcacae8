"""The reading of a move from a tool call or a journal, and the call that makes a move."""

from collections.abc import Iterator
from typing import Any, get_args

import msgspec

from offworld.core.errors import Malformed
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.moves import LARGEST_NUMBER, Action, Force, Move, kind_of
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.text.tools import action_fields, kinds_in, longest_move

_NEEDED = {
    kind_of(action): [field.name for field in msgspec.structs.fields(action) if field.required]
    for action in get_args(Action)
}
_PROSE_FIELDS = ("text", "message")
_ORDERS = ("queue", "until", "standing")


def move_from_call(rules: Rules, arguments: dict[str, Any]) -> Move:
    """Takes arguments that fit the schema, and drops the fields that their kinds do not use. Raises `Malformed`."""
    for name in ("actions", "queue"):
        for index, action in enumerate(arguments.get(name, ())):
            _check_fields(rules, f"{name}[{index}]", action)
    encoded = [_with_plain_ids(action) for action in arguments.get("actions", ())]
    if orders := {name: arguments[name] for name in _ORDERS if name in arguments}:
        if "queue" in orders:
            orders["queue"] = [
                {"action": _with_plain_ids(each), "from_turn": each.get("from_turn", 0)} for each in orders["queue"]
            ]
        encoded.append({"kind": "orders", **orders})
    try:
        return read_move(rules, encoded)
    except msgspec.ValidationError as mistake:
        raise Malformed(str(mistake)) from None


def call_of(move: Move) -> dict[str, Any]:
    """The arguments of `act`, but for the turn."""
    actions = msgspec.json.decode(msgspec.json.encode(list(move)))
    if not (move and isinstance(move[-1], moves.Orders)):
        return {"actions": actions}
    orders = {name: value for name, value in actions.pop().items() if name in _ORDERS}
    if "queue" in orders:
        orders["queue"] = [each.pop("action") | each for each in orders["queue"]]
    return {"actions": actions, **orders}


def read_move(rules: Rules, encoded: object) -> Move:
    """Raises `msgspec.ValidationError` for anything that the engine is not built to judge."""
    try:
        move = msgspec.convert(encoded, list[Action])
    except UnicodeError:
        raise msgspec.ValidationError("actions holds a name that is not valid Unicode.") from None
    orders = move[-1] if move and rules.queueing and isinstance(move[-1], moves.Orders) else None
    actions = move[:-1] if orders else move
    if len(actions) > longest_move(rules):
        free = ", with answers" * bool(rules.pacts)
        raise msgspec.ValidationError(
            f"actions holds {len(actions)} items. The most is {longest_move(rules)}: "
            f"{rules.actions} actions and {rules.dealings.messages_per_turn} messages{free}."
        )
    for index, action in enumerate(actions):
        if type(action) not in kinds_in(rules):
            raise msgspec.ValidationError(
                f"actions[{index}] is of the kind {kind_of(action)}, which is not played here."
            )
        if isinstance(action, moves.Message):
            action.claim = _tidy_claim(rules, action.claim)
        for fault in _faults(rules, f"actions[{index}]", action):
            raise msgspec.ValidationError(fault)
    for fault in _faults(rules, "", orders):
        raise msgspec.ValidationError(fault.removeprefix("."))
    return move


def _check_fields(rules: Rules, path: str, action: dict[str, Any]) -> None:
    needed = _NEEDED[action["kind"]]
    if action["kind"] == "build" and (not rules.queueing or "x" in action or "y" in action):
        needed = [*needed, "x", "y"]
    for name in needed:
        if name not in action:
            schema = action_fields(rules)[name]
            wanted = f"one of: {', '.join(schema['enum'])}" if "enum" in schema else f"of type {schema['type']}"
            raise Malformed(f"{path}.{name} is missing. For {action['kind']} it must be {wanted}.")


def _with_plain_ids(fields: dict[str, Any]) -> dict[str, Any]:
    plain = {name: each.strip().lower() if name.endswith(("_id", "against")) else each for name, each in fields.items()}
    return plain | {"terms": list(map(_with_plain_ids, plain["terms"]))} if "terms" in plain else plain


def _tidy_claim(rules: Rules, claim: moves.Claim) -> moves.Claim:
    """In a fixed order, so that equal moves encode alike. Without pacts, a zero states nothing."""
    if rules.pacts:
        return {fact: claim[fact] for fact in (*RESOURCES, *get_args(Force)) if fact in claim}
    return {resource: claim[resource] for resource in RESOURCES if claim.get(resource)}


def _faults(rules: Rules, path: str, value: object) -> Iterator[str]:
    name = path.rpartition(".")[2]
    if isinstance(value, msgspec.Struct):
        if isinstance(value, moves.Build) and None in (value.x, value.y) and (value.x != value.y or not rules.queueing):
            yield f"{path} needs both x and y."
        for field in value.__struct_fields__:
            yield from _faults(rules, path if field == "action" else f"{path}.{field}", getattr(value, field))
    elif isinstance(value, list):
        if len(value) > (most := _most_items(rules, name)):
            yield f"{path} holds {len(value)} items. The most is {most}."
        for index, item in enumerate(value):
            yield from _faults(rules, f"{path}[{index}]", item)
    elif isinstance(value, str):
        if name in _PROSE_FIELDS and len(value) > rules.dealings.message_length:
            yield f"{path} has {len(value)} characters. The most is {rules.dealings.message_length}."
        if not value.isascii() and any("\ud800" <= character <= "\udfff" for character in value):
            yield f"{path} is not valid Unicode."
    else:
        numbers = [each for each in (value.values() if isinstance(value, dict) else [value]) if isinstance(each, int)]
        if any(abs(number) >= LARGEST_NUMBER for number in numbers):
            yield f"{path} must have at most 15 digits."
        if name == "keep" and min(numbers, default=0) < 0:
            yield f"{path} cannot be negative."


def _most_items(rules: Rules, name: str) -> int:
    if name == "queue" and rules.queueing:
        return rules.queueing.longest_queue
    return rules.pacts.most_terms if name == "terms" and rules.pacts else len(rules.staffing)
