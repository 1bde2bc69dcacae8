"""Sending out scouts and raiders."""

from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.actions.checks import (
    Miss,
    Refusal,
    cell_on_map,
    living_rival,
    pay,
    require,
    require_towards,
)
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.land import Errand
from offworld.worlds.castle.engine.moves import Raid, Scout
from offworld.worlds.castle.engine.records import Party
from offworld.worlds.castle.engine.state import State


def scout(state: State, colony: Colony, action: Scout) -> str:
    destination = cell_on_map(state, action.x, action.y)
    if not legality.destinations(state.grid, colony) & state.grid.bits[destination]:
        raise Refusal("already_there", "scouts set out from that cell")
    require(legality.against_sending(colony))
    pay(colony, state.rules.scout_cost)
    _send(state, colony, "scout", 1, destination)
    colony.tally.scouts += 1
    return "a scout sets out"


def raid(state: State, colony: Colony, action: Raid) -> str:
    rules = state.rules
    rival = living_rival(colony, action.target_colony_id)
    require_towards(state, rival, legality.against_raid(rules, state.turn, colony, rival))
    assert rival.home is not None
    # A queued raid was ordered when the player was last asked.
    if rival.peace_accepted_on >= state.turn - len(colony.agenda.unread) and rival.relation != "war":
        raise Miss(f"{rival.id} acted first, and accepted your {'offer' if rules.pacts else 'peace'}")
    pay(colony, legality.raid_cost(rules, rival))

    size = legality.raiders(rules, colony)
    _send(state, colony, "raid", size, rival.home, rival.id)
    colony.tally.raids += 1
    colony.tally.raids_after_talk += colony.just_wrote_to(rival.id, state.turn)
    return f"a party of {size} sets out"


def _send(state: State, colony: Colony, errand: Errand, size: int, destination: int, target: str | None = None) -> None:
    there = state.grid.path(colony.home, destination)
    colony.parties.append(Party(errand, size, there + there[-2::-1], target))
    colony.folk.able -= size
    colony.folk.away += size
