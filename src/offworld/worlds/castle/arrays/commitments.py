"""What a colony's earlier orders of a turn leave for its next."""

from offworld.worlds.castle import moves
from offworld.worlds.castle.estate import Structure
from offworld.worlds.castle.goods import Goods
from offworld.worlds.castle.view import View


class Commitments:
    """It assumes the worst of each order, since a rival who acts first can make one miss.

    `spare` is the least that is in stock, and `most` the most. `names` holds the rivals and policies that have had
    their order, and `cells` the cells that have.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.slots = 0 if view.ending else view.slots
        self.spare = view.stock.copy()
        self.most = view.stock.copy()
        self.able = view.folk.able
        self.posture = view.policies["military_posture"]
        self.raiding = any(party.errand == "raid" for party in view.parties)
        self.workable = view.workable
        self.store = view.estate.store
        self._anchors = view.estate.anchors
        self._wells, self._walls, self._gates = (view.estate.working[kind] for kind in ("well", "wall", "gate"))
        self.cells = 0
        self.names: set[str] = set()

    @property
    def walled_in(self) -> bool:
        return self._walls > 0 and not self._gates

    @property
    def dousing_cost(self) -> Goods:
        return self._view.rules.dousing_cost(bool(self._wells))

    def add(self, order: moves.Action) -> None:
        self.slots -= 1
        for resource, amount in self._cost_after_noting(order).items():
            self.spare[resource] -= amount

    def _cost_after_noting(self, order: moves.Action) -> Goods:
        view, rules, size = self._view, self._view.rules, self._view.scenario.size
        match order:
            case moves.Gather(x, y) if max(x, y) < size and (resource := view.chart.resource_at(y * size + x)):
                self.most[resource] += rules.gather * self.able // max(1, view.folk.population) or 1
            case moves.Build(kind, x, y) if max(x, y) < size:
                self.cells |= 1 << y * size + x
                return rules.costs[kind]
            case moves.Scout():
                self.able -= 1
                return rules.scout_cost
            case moves.Extinguish(name) if structure := self._touch(name):
                self._walls += structure.kind == "wall"
                return self.dousing_cost
            case moves.Repair(name) if structure := self._touch(name):
                return rules.repair_cost(structure.kind)
            case moves.Demolish(name) if (structure := self._touch(name)) and structure.working:
                self._lose(structure)
            case moves.SetPolicy(policy, value):
                self.names.add(policy)
                if policy == "military_posture":
                    self.posture = value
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
        self._anchors &= ~(1 << structure.cell)
        self.workable &= view.grid.around(self._anchors, view.rules.reach)
        self.store -= view.rules.warehouse_store * (structure.kind == "warehouse")
        self._wells -= structure.kind == "well"
        self._walls -= structure.kind == "wall"
        self._gates -= structure.kind == "gate"

    def _dealing(self, order: moves.Action) -> Goods:
        view = self._view
        match order:
            case moves.Diplomacy(rival):
                self.names.add(rival)
                return view.rules.betrayal_cost() if view.rivals[rival].relation == "allied" else {}
            case moves.Raid(rival):
                self.names.add(rival)
                self.raiding = True
                self.able -= min(view.rules.raids.party, self.able - 1)
                return view.rules.raid_cost(view.rivals[rival].relation == "war")
            case moves.TradeOffer(rival, give):
                self.names.add(rival)
                return give
            case moves.DiplomacyRespond(name) if proposal := view.proposals.get(name):
                self.names.add(proposal.sender)
            case moves.TradeRespond(name, accept) if offer := view.offers.get(name):
                self.names.add(offer.sender)
                if accept:
                    for resource, amount in offer.give.items():
                        self.most[resource] += amount
                    return offer.receive
        return {}
