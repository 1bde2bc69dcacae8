"""Sending out scouts and raiders."""

from offworld.worlds.castle.actions.checks import Miss, Refusal, cell_on_map, living_rival, pay, require_relation
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.land import Errand
from offworld.worlds.castle.moves import Raid, Scout
from offworld.worlds.castle.records import Party
from offworld.worlds.castle.state import State


def scout(state: State, colony: Colony, action: Scout) -> str:
    destination = cell_on_map(state, action.x, action.y)
    if destination == colony.home:
        raise Refusal("already_there", "scouts set out from that cell")
    _require_spare_colonist(colony)
    pay(colony, state.rules.scout_cost)
    _send(state, colony, "scout", 1, destination)
    colony.tally.scouts += 1
    return "a scout sets out"


def raid(state: State, colony: Colony, action: Raid) -> str:
    rules = state.rules
    rival = living_rival(colony, action.target_colony_id)
    if state.turn <= rules.raids.truce_turns:
        raise Refusal("truce", f"there are no raids in the first {rules.raids.truce_turns} turns")
    if colony.policies["military_posture"] == "peaceful":
        raise Refusal("peaceful", "your military_posture is peaceful")
    if rival.home is None:
        raise Refusal("not_found", f"you have not seen the headquarters of {rival.id}")
    require_relation(state, rival, ("unknown", "contacted", "war"))
    if any(party.errand == "raid" for party in colony.parties):
        raise Refusal("party_out", "your raiders are not home yet")
    _require_spare_colonist(colony)
    if rival.peace_accepted_on == state.turn and rival.relation != "war":
        raise Miss(f"{rival.id} acted first, and accepted your peace")
    pay(colony, rules.raid_cost(rival.relation == "war"))

    size = min(rules.raids.party, colony.folk.able - 1)
    _send(state, colony, "raid", size, rival.home, rival.id)
    colony.tally.raids += 1
    colony.tally.raids_after_talk += colony.just_wrote_to(rival.id, state.turn)
    return f"a party of {size} sets out"


def _require_spare_colonist(colony: Colony) -> None:
    if colony.folk.able < 2:
        raise Refusal("nobody_to_send", "one able colonist must stay at home")


def _send(state: State, colony: Colony, errand: Errand, size: int, destination: int, target: str | None = None) -> None:
    there = state.grid.path(colony.home, destination)
    colony.parties.append(Party(errand, size, there + there[-2::-1], target))
    colony.folk.able -= size
    colony.folk.away += size
