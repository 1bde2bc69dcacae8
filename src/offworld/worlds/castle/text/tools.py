"""The tools that a seat is given."""

from typing import Any, get_args

from offworld.core.play import RULES_TOOL
from offworld.core.tools import Schema, Tool
from offworld.worlds.castle.basics.goods import DEPOSITS, RESOURCES
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.moves import SETTINGS, Action, Duty, Force, Operation, Setting, kind_of
from offworld.worlds.castle.rules import Rules

_OF_PACTS = (moves.PactOffer, moves.PactRespond, moves.BreakPact)
_OF_QUEUEING = (moves.SetJobs, moves.Orders)
# Beside the actions and messages, where answers and set_jobs take no slot.
_FREE_ACTIONS = 8


def _field(type_: str, description: str, **more: Any) -> dict[str, Any]:
    return {"type": type_, "description": description, **more}


def _goods(description: str, *more: str) -> dict[str, Any]:
    return _field("object", description, properties={name: {"type": "integer"} for name in (*RESOURCES, *more)})


_ACTION_FIELDS: dict[str, Schema] = {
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


_TERM_FIELDS: dict[str, Schema] = {
    "by": {"type": "string", "enum": ["me", "them"]},
    "duty": {"type": "string", "enum": list(get_args(Duty))},
    "goods": _goods("deliver, supply"),
    "turn": _field("integer", "its last turn"),
    "against": _field("string", "join_raid: such as c3"),
}
_PACT_FIELDS: dict[str, Schema] = {
    "target_colony_id": _field("string", "message, diplomacy, trade_offer, pact_offer, raid: such as c2"),
    "claim": _goods("message, optional: what you say you have", *get_args(Force)),
    "message": _field("string", "diplomacy, trade_offer, pact_offer, optional: a note"),
    "accept": _field("boolean", "diplomacy_respond, trade_respond, pact_respond"),
    "terms": _field(
        "array", "pact_offer", items={"type": "object", "properties": _TERM_FIELDS, "required": ["by", "duty"]}
    ),
    "pact_id": _field("string", "pact_respond, break_pact: such as k211"),
}
_STANDING = {
    "douse": {"type": "boolean"},
    "repair": {"type": "boolean"},
    "gather": {"type": "string", "enum": ["nothing", "water", *DEPOSITS]},
    "keep": _goods("What the queue and repairs leave in stock"),
    "quiet": {"type": "boolean"},
}


def kinds_in(rules: Rules) -> list[type[Action]]:
    """Those that a call may list among its `actions`."""
    absent = (*(() if rules.pacts else _OF_PACTS), *(() if rules.queueing else _OF_QUEUEING), moves.Orders)
    return [action for action in get_args(Action) if action not in absent]


def longest_move(rules: Rules) -> int:
    return rules.actions + rules.dealings.messages_per_turn + _FREE_ACTIONS * bool(rules.pacts)


def action_fields(rules: Rules) -> dict[str, Schema]:
    fields = {"kind": {"type": "string", "enum": list(map(kind_of, kinds_in(rules)))}, **_ACTION_FIELDS}
    if rules.queueing:
        jobs = {"type": "string", "enum": list(rules.staffing)}
        fields |= {name: _field("array", "set_jobs", items=jobs) for name in ("first", "paused")}
    return fields | _PACT_FIELDS if rules.pacts else fields


def tools(rules: Rules) -> tuple[Tool, ...]:
    return (
        RULES_TOOL,
        Tool("observe", "Read your current observation. Changes nothing.", _PAGED),
        _act(rules),
        Tool("map", "Draw all that you know of the map. Changes nothing.", _PAGED),
    )


def _act(rules: Rules) -> Tool:
    fields = action_fields(rules)
    actions = _field(
        "array",
        f"Up to {rules.actions} actions and {rules.dealings.messages_per_turn} messages"
        f"{', and your answers' * bool(rules.pacts)}, played in order. Each field names the kinds that use it.",
        items={"type": "object", "properties": fields, "required": ["kind"]},
    )
    properties = {"turn": _field("integer", "The turn in the latest observation."), "actions": actions}
    if not rules.queueing:
        schema = {"type": "object", "properties": properties, "required": ["turn", "actions"]}
        return Tool("act", "Play your whole turn. Returns the results and the next observation.", schema)

    used = (name for action in get_args(moves.Queueable) for name in action.__struct_fields__)
    queued = {
        "kind": {"type": "string", "enum": list(map(kind_of, get_args(moves.Queueable)))},
        **{name: {word: value for word, value in fields[name].items() if word != "description"} for name in used},
        "from_turn": _field("integer", "Optional: not before this turn"),
    }
    properties |= {
        "queue": _field(
            "array",
            f"Replaces your queue: up to {rules.queueing.longest_queue} orders, each played as soon as it can be.",
            items={"type": "object", "properties": queued, "required": ["kind"]},
        ),
        "standing": _field("object", "Changes to your standing orders.", properties=_STANDING),
        "until": _field("integer", "The turn on which to be asked again, at the latest."),
    }
    description = "Give your orders. Returns your observation when there is next something to decide."
    return Tool("act", description, {"type": "object", "properties": properties, "required": ["turn"]})
