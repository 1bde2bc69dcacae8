"""The tools that a seat is given, and the reading of a move from a tool call or a journal."""

from typing import Any, get_args

import msgspec

from offworld.core.errors import Malformed
from offworld.core.play import RULES_TOOL
from offworld.core.tools import Schema, Tool
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine.moves import LARGEST_NUMBER, SETTINGS, Action, Move, Operation, Setting, kind_of
from offworld.worlds.castle.rules import Rules

_ACTIONS: dict[str, type[Action]] = {kind_of(action): action for action in get_args(Action)}
_NEEDED = {
    kind: [field.name for field in msgspec.structs.fields(action) if field.required]
    for kind, action in _ACTIONS.items()
}
_PROSE_FIELDS = ("text", "message")


def _field(type_: str, description: str, **more: Any) -> dict[str, Any]:
    return {"type": type_, "description": description, **more}


def _goods(description: str) -> dict[str, Any]:
    return _field("object", description, properties={resource: {"type": "integer"} for resource in RESOURCES})


_ACTION_FIELDS: dict[str, Schema] = {
    "kind": {"type": "string", "enum": list(_ACTIONS)},
    "x": _field("integer", "gather, build, scout: column"),
    "y": _field("integer", "gather, build, scout: row"),
    "structure": _field("string", "build", enum=list(BUILDABLE)),
    "structure_id": _field("string", "extinguish, repair, demolish: such as s2"),
    "target_colony_id": _field("string", "message, diplomacy, trade_offer, raid: such as c2"),
    "text": _field("string", "message"),
    "claim": _goods("message, optional: the stock you say you have"),
    "operation": _field("string", "diplomacy", enum=list(get_args(Operation))),
    "message": _field("string", "diplomacy, trade_offer, optional: a note"),
    "proposal_id": _field("string", "diplomacy_respond: such as p1"),
    "offer_id": _field("string", "trade_respond: such as o1"),
    "accept": _field("boolean", "diplomacy_respond, trade_respond"),
    "give": _goods("trade_offer: what you pay"),
    "receive": _goods("trade_offer: what you ask for"),
    "policy": _field("string", "set_policy", enum=list(SETTINGS)),
    "value": _field("string", "set_policy", enum=list(get_args(Setting))),
}
_PAGED = {"type": "object", "properties": {"page": _field("integer", "Only when a reply says there is more.")}}


def longest_move(rules: Rules) -> int:
    return rules.actions + rules.dealings.messages_per_turn


def tools(rules: Rules) -> tuple[Tool, ...]:
    actions = _field(
        "array",
        f"Up to {rules.actions} actions and {rules.dealings.messages_per_turn} messages, played in order. "
        "Each field names the kinds that use it.",
        items={"type": "object", "properties": _ACTION_FIELDS, "required": ["kind"]},
    )
    turn = _field("integer", "The turn in the latest observation.")
    return (
        RULES_TOOL,
        Tool("observe", "Read your current observation. Changes nothing.", _PAGED),
        Tool(
            "act",
            "Play your whole turn. Returns the results and the next observation.",
            {"type": "object", "properties": {"turn": turn, "actions": actions}, "required": ["turn", "actions"]},
        ),
        Tool("map", "Draw all that you know of the map. Changes nothing.", _PAGED),
    )


def move_from_call(rules: Rules, actions: list[dict[str, Any]]) -> Move:
    """Takes actions that fit the schema, and drops the fields that their kinds do not use. Raises `Malformed`."""
    for index, action in enumerate(actions):
        for name in _NEEDED[action["kind"]]:
            if name not in action:
                schema = _ACTION_FIELDS[name]
                wanted = f"one of: {', '.join(schema['enum'])}" if "enum" in schema else f"of type {schema['type']}"
                raise Malformed(f"actions[{index}].{name} is missing. For {action['kind']} it must be {wanted}.")
    try:
        return read_move(rules, [_with_plain_ids(action) for action in actions])
    except msgspec.ValidationError as mistake:
        raise Malformed(str(mistake)) from None


def read_move(rules: Rules, encoded: object) -> Move:
    """Raises `msgspec.ValidationError` for anything that the engine is not built to judge."""
    try:
        move = msgspec.convert(encoded, list[Action])
    except UnicodeError:
        raise msgspec.ValidationError("actions holds a name that is not valid Unicode.") from None
    if len(move) > longest_move(rules):
        raise msgspec.ValidationError(
            f"actions holds {len(move)} items. The most is {longest_move(rules)}: "
            f"{rules.actions} actions and {rules.dealings.messages_per_turn} messages."
        )
    for index, action in enumerate(move):
        for name in action.__struct_fields__:
            if fault := _fault(rules, name, getattr(action, name)):
                raise msgspec.ValidationError(f"actions[{index}].{name} {fault}.")
    return move


def _with_plain_ids(action: dict[str, Any]) -> dict[str, Any]:
    return {name: value.strip().lower() if name.endswith("_id") else value for name, value in action.items()}


def _fault(rules: Rules, name: str, value: object) -> str | None:
    if isinstance(value, str):
        if name in _PROSE_FIELDS and len(value) > rules.dealings.message_length:
            return f"has {len(value)} characters. The most is {rules.dealings.message_length}"
        if not value.isascii() and any("\ud800" <= character <= "\udfff" for character in value):
            return "is not valid Unicode"
        return None
    numbers = value.values() if isinstance(value, dict) else [value]
    too_large = any(isinstance(number, int) and abs(number) >= LARGEST_NUMBER for number in numbers)
    return "must have at most 15 digits" if too_large else None
