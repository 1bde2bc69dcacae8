"""The steps that cycles are made of: every kind of action, named so that it can be played again and again."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from offworld.worlds.castle.basics.goods import DEPOSITS, RESOURCES
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

# Large enough that one percent of it is a unit.
_LOT = 100
_ALONE = (None,)

VERBS: Mapping[str, tuple[Any, ...]] = {
    "gather": (*DEPOSITS, "water"),
    "build": tuple(kind for kind in BUILDABLE if kind != "monument"),
    "demolish": _ALONE,
    "repair": _ALONE,
    "scout": _ALONE,
    "raid": _ALONE,
    "message": _ALONE,
    "set_policy": tuple(setting for settings in moves.SETTINGS.values() for setting in settings),
    "diplomacy": get_args(moves.Operation),
    "give": RESOURCES,
    "swap": RESOURCES,
    "accept": _ALONE,
    "decline": _ALONE,
}

# A `pledge` is delivered at once, a `loan` is repaid later, and a `supply` comes each turn. To `honour` a pact is to
# accept it and wait for its end.
PACT_VERBS: Mapping[str, tuple[Any, ...]] = {
    **dict.fromkeys(("pledge", "loan", "supply"), RESOURCES),
    **dict.fromkeys(("promise_peace", "honour", "break"), _ALONE),
}
_PACT_TURNS = 4


def verbs_of(rules: Rules) -> Mapping[str, tuple[Any, ...]]:
    return {**VERBS, **PACT_VERBS} if rules.pacts else VERBS


class Step(NamedTuple):
    colony: str
    verb: str
    subject: Any

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def action_for(step: Step, view: View) -> moves.Action | None:
    """None if there is nothing to do it to."""
    (rival,), subject, grid = view.rivals, step.subject, view.grid
    *_, newest = view.estate.structures
    match step.verb:
        case "gather":
            cells = (view.chart.river if subject == "water" else view.chart.deposits[subject]) & view.workable
            return moves.Gather(*grid.xy(grid.nearest(cells, view.home))) if cells else None
        case "build":
            return moves.Build(subject, *grid.xy(grid.nearest(view.sites, view.home))) if view.sites else None
        case "demolish":
            return moves.Demolish(newest)
        case "repair":
            return moves.Repair(view.estate.damaged[0].id) if view.estate.damaged else None
        case "scout":
            return moves.Scout(*grid.xy(view.home + 1))
        case "raid":
            return moves.Raid(rival)
        case "message":
            return moves.Message(rival, "Again.")
        case "set_policy":
            return moves.SetPolicy(next(name for name, values in moves.SETTINGS.items() if subject in values), subject)
        case "diplomacy":
            return moves.Diplomacy(rival, subject)
        case "give" | "swap":
            return moves.TradeOffer(rival, {subject: _LOT}, {subject: _LOT * (step.verb == "swap")})
        case "pledge" | "loan" | "supply" | "promise_peace":
            return moves.PactOffer(rival, _terms(step, view.turn + _PACT_TURNS))
        case "break":
            return moves.BreakPact(next(iter(view.affairs.pacts))) if view.affairs.pacts else None
    offered = [each.id for each in view.affairs.pacts.values() if each.recipient == view.id and not each.agreed_on]
    if offered or step.verb == "honour":
        return moves.PactRespond(offered[0], step.verb != "decline") if offered else None
    if view.offers:
        return moves.TradeRespond(next(iter(view.offers)), step.verb == "accept")
    return moves.DiplomacyRespond(next(iter(view.proposals)), step.verb == "accept") if view.proposals else None


def _terms(step: Step, last: int) -> list[moves.Term]:
    goods = {step.subject: _LOT}
    match step.verb:
        case "pledge":
            return [moves.Term("me", "deliver", goods=goods)]
        case "loan":
            return [moves.Term("them", "deliver", goods=goods), moves.Term("me", "deliver", last, goods)]
        case "supply":
            return [moves.Term("me", "supply", last, goods)]
    return [moves.Term("me", "no_raid", last)]
