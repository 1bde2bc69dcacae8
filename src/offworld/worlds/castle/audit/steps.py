"""The steps that cycles are made of: every kind of action, named so that it can be played again and again."""

from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from offworld.worlds.castle.basics.goods import DEPOSITS, RESOURCES
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.view import View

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
    if view.offers:
        return moves.TradeRespond(next(iter(view.offers)), step.verb == "accept")
    return moves.DiplomacyRespond(next(iter(view.proposals)), step.verb == "accept") if view.proposals else None
