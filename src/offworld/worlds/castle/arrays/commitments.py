"""What a colony's earlier orders of a turn leave for its next."""

import dataclasses

from msgspec import structs

from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions.handlers import takes_a_slot
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.pacts import Pact
from offworld.worlds.castle.engine.records import Offer, Party
from offworld.worlds.castle.engine.view import View


class Commitments:
    """A `legality.Actor`. It assumes the worst of each order, since a rival who acts first can make one miss.

    `spare` is the least that is in stock, and `most` the most. `names` holds the rivals, policies, offers and pacts
    that take no further order, and `cells` the cells. Where answers are free, only an order that may change a relation
    is the last for its rival. The view's records are shared, so a change replaces one with a copy.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.slots = 0 if view.ending else view.slots
        self.spare = view.stock.copy()
        self.most = view.stock.copy()
        self.home, self.folk, self.estate, self.chart = view.home, view.folk, view.estate, view.chart
        self.policies, self.policies_free_on = view.policies, view.policies_free_on
        self.parties, self.offers_out, self.proposals_out = view.parties, view.offers_out, view.proposals_out
        self.affairs, self.staffing = view.affairs, view.agenda.staffing
        self.letters = view.rules.dealings.messages_per_turn
        self.cells = 0
        self.names: set[str] = set()

    def add(self, order: moves.Action) -> None:
        self.slots -= type(order) in takes_a_slot(self._view.rules)
        for resource, amount in self._cost_after_noting(order).items():
            self.spare[resource] -= amount

    def _cost_after_noting(self, order: moves.Action) -> Goods:
        view, rules, size = self._view, self._view.rules, self._view.scenario.size
        match order:
            case moves.Gather(x, y) if max(x, y) < size and (resource := view.chart.resource_at(y * size + x)):
                self.most[resource] += rules.gather * self.folk.able // max(1, view.folk.population) or 1
            case moves.Build(kind, int(x), int(y)) if max(x, y) < size:
                self.cells |= 1 << y * size + x
                if kind == "monument":
                    self.estate = dataclasses.replace(self.estate, rising=self.estate.rising.copy())
                    self.estate.rising[kind] += 1
                return rules.costs[kind]
            case moves.Scout():
                self._send(1)
                return rules.scout_cost
            case moves.Extinguish(name) if structure := self._touch(name):
                if structure.kind == "wall":
                    self._count(structure, 1)
                return legality.extinguishing_cost(rules, self)
            case moves.Repair(name) if structure := self._touch(name):
                return rules.repair_cost(structure.kind)
            case moves.Demolish(name) if (structure := self._touch(name)) and structure.working:
                self._lose(structure)
            case moves.SetPolicy(policy, value):
                self.names.add(policy)
                self.policies = {**self.policies, policy: value}
            case moves.SetJobs(first):
                self.staffing = tuple(first)
            case moves.Message():
                self.letters -= 1
            case moves.PactOffer() | moves.PactRespond() | moves.BreakPact():
                self._note_pact(order)
            case _:
                return self._dealing(order)
        return {}

    def _touch(self, name: str) -> Structure | None:
        if structure := self._view.estate.structures.get(name):
            self.cells |= 1 << structure.cell
        return structure

    def _lose(self, structure: Structure) -> None:
        view = self._view
        if structure.kind == "headquarters":
            return
        self._count(structure, -1)
        estate = self.estate
        estate.anchors &= ~(1 << structure.cell)
        estate.reach &= view.grid.around(estate.anchors, view.rules.reach)
        estate.store -= view.rules.warehouse_store * (structure.kind == "warehouse")

    def _count(self, structure: Structure, change: int) -> None:
        self.estate = dataclasses.replace(self.estate, working=self.estate.working.copy())
        self.estate.working[structure.kind] += change

    def _send(self, people: int) -> None:
        self.folk = structs.replace(self.folk, able=self.folk.able - people)

    def _note_pact(self, order: moves.PactOffer | moves.PactRespond | moves.BreakPact) -> None:
        view, pacts = self._view, self.affairs.pacts
        if isinstance(order, moves.PactOffer):
            offer = Pact(f"new{len(pacts)}", view.id, order.target_colony_id, [], view.turn)
            self.affairs = dataclasses.replace(self.affairs, pacts={**pacts, offer.id: offer})
        elif pact := pacts.get(order.pact_id):
            self.names.add(pact.id)
            partner = view.rivals[pact.partner_of(view.id)]
            if isinstance(order, moves.PactRespond) and order.accept and partner.relation == "war":
                self.names.add(partner.id)

    def _settle(self, name: str, rival: str) -> None:
        """For an order that leaves the relation as it is."""
        self.names.add(name if self._view.rules.pacts else rival)

    def _dealing(self, order: moves.Action) -> Goods:
        view = self._view
        match order:
            case moves.Diplomacy(rival):
                self.names.add(rival)
                return legality.diplomacy_cost(view.rules, view.rivals[rival])
            case moves.Raid(rival):
                self._settle("raid", rival)
                party = Party("raid", legality.raiders(view.rules, self), [view.home], rival)
                self.parties = [*self.parties, party]
                self._send(party.size)
                return legality.raid_cost(view.rules, view.rivals[rival])
            case moves.TradeOffer(rival, give, receive):
                self._settle("offer", rival)
                self.offers_out = [*self.offers_out, Offer(view.id, rival, give, receive, view.turn)]
                return give
            case moves.DiplomacyRespond(name, accept) if proposal := view.proposals.get(name):
                self._settle(proposal.sender if accept else name, proposal.sender)
            case moves.TradeRespond(name, accept) if offer := view.offers.get(name):
                self._settle(name, offer.sender)
                if accept:
                    for resource, amount in offer.give.items():
                        self.most[resource] += amount
                    return offer.receive
        return {}
