"""The two bots that mark the bottom of the scale."""

from collections.abc import Iterator

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import RESOURCES, SUPPLIES, Goods
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.relations import TRADING, TRANSITIONS
from offworld.worlds.castle.engine.view import View

Option = tuple[moves.Action, Goods]


class Idle:
    def __init__(self, stream: Stream) -> None:
        pass

    def decide(self, view: View) -> moves.Move:
        return ()


class Random:
    """Draws one example of each kind of action that is legal as the turn opens, and plays some of them."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def decide(self, view: View) -> moves.Move:
        plan = Plan(view)
        options = [(moves.Wait(), {}), *self._at_home(view), *self._answers(view), *self._abroad(view)]
        for action, cost in self._stream.shuffled(options):
            plan.order(action, cost)
        return plan.actions

    def _at_home(self, view: View) -> Iterator[Option]:
        rules, grid, pick = view.rules, view.grid, self._stream.choice
        full = [resource for resource in SUPPLIES if view.stock[resource] >= view.estate.store]
        cells = cells_in((sum(view.chart.deposits.values()) | view.chart.river) & view.estate.reach)
        if sources := [cell for cell in cells if not full or view.chart.resource_at(cell) not in full]:
            yield moves.Gather(*grid.xy(pick(sources))), {}
        if view.sites:
            kind = pick(BUILDABLE)
            yield moves.Build(kind, *grid.xy(pick(cells_in(view.sites)))), rules.costs[kind]
        destination = self._stream.below(grid.size**2)
        if view.folk.able > 1 and destination != view.home:
            yield moves.Scout(*grid.xy(destination)), rules.scout_cost
        policy = pick(list(moves.SETTINGS))
        if view.turn >= view.policies_free_on[policy]:
            others = [setting for setting in moves.SETTINGS[policy] if setting != view.policies[policy]]
            yield moves.SetPolicy(policy, pick(others)), {}

        structure = pick(list(view.estate.structures.values()))
        if structure.burning:
            yield moves.Extinguish(structure.id), {"water": rules.damage.dousing}
        elif structure.condition < rules.damage.full_condition and not structure.repair_left:
            yield moves.Repair(structure.id), rules.repair_cost(structure.kind)
        elif structure.kind != "headquarters":
            yield moves.Demolish(structure.id), {}

    def _answers(self, view: View) -> Iterator[Option]:
        pick, accept = self._stream.choice, self._stream.chance(50)
        if view.proposals:
            yield moves.DiplomacyRespond(pick(list(view.proposals)), accept), {}
        if view.offers and not view.estate.blocks_trade:
            offer_id = pick(list(view.offers))
            yield moves.TradeRespond(offer_id, accept), view.offers[offer_id].receive if accept else {}

    def _abroad(self, view: View) -> Iterator[Option]:
        rules, pick = view.rules, self._stream.choice
        living = [rival for rival in view.rivals.values() if not rival.fallen]
        if not living:
            return
        rival = pick(living)
        operation = pick([name for name, transition in TRANSITIONS.items() if rival.relation in transition.before])
        if not view.proposals_out:
            betrayal: Goods = rules.betrayal_cost() if rival.relation == "allied" else {}
            yield moves.Diplomacy(rival.id, operation), betrayal
        if rival.relation != "unknown":
            yield moves.Message(rival.id, "Hello."[: rules.dealings.message_length]), {}
        if rival.relation in TRADING and not view.offers_out and not view.estate.blocks_trade:
            give = {pick(RESOURCES): self._stream.between(1, 10)}
            yield moves.TradeOffer(rival.id, give, {pick(RESOURCES): self._stream.between(1, 10)}), give
        armed = view.turn > rules.raids.truce_turns and view.policies["military_posture"] != "peaceful"
        if armed and rival.home is not None and rival.relation != "allied" and view.folk.able > 1 and not view.parties:
            yield moves.Raid(rival.id), rules.raid_cost(rival.relation == "war")
