"""A bot's move while it is being put together."""

from offworld.worlds.castle.goods import Goods, Resource, covers
from offworld.worlds.castle.grid import grid_of
from offworld.worlds.castle.moves import Action, Build, Gather, Policy, SetPolicy, Setting
from offworld.worlds.castle.rules import Kind
from offworld.worlds.castle.view import View

_FREE: Goods = {}


class Plan:
    """`spare` is the stock that is neither spent nor set aside for something more urgent, and may be negative.

    `idle_hands` counts the people who will have no job once all that is being built is finished.
    `claimed` holds the cells that this move builds on.
    """

    __slots__ = ("actions", "claimed", "grid", "idle_hands", "rules", "slots", "spare", "turns_left", "view")

    def __init__(self, view: View) -> None:
        self.view = view
        self.rules = rules = view.rules
        self.grid = grid_of(view.scenario.size)
        self.slots = rules.actions if view.folk.able > rules.actions else view.folk.able
        self.spare = view.stock.copy()
        self.turns_left = view.scenario.turns - view.turn + 1
        self.idle_hands = view.folk.population - len(view.crew.jobs) - len(view.estate.sites)
        self.actions: list[Action] = []
        self.claimed = 0

    def order(self, action: Action, cost: Goods = _FREE) -> bool:
        """Adds the action if a slot is left and the cost can be spared."""
        if not self.slots or not covers(self.spare, cost):
            return False
        self.set_aside(cost)
        self.actions.append(action)
        self.slots -= 1
        return True

    def set_aside(self, cost: Goods) -> None:
        for resource, amount in cost.items():
            self.spare[resource] -= amount

    def adopt(self, policy: Policy, setting: Setting) -> None:
        view = self.view
        if view.policies[policy] != setting and view.turn >= view.policies_free_on[policy]:
            self.order(SetPolicy(policy, setting))

    def can_build(self, kind: Kind) -> bool:
        return self.slots > 0 and covers(self.spare, self.rules.costs[kind])

    def build(self, kind: Kind, cell: int) -> None:
        """Ask `can_build` first."""
        y, x = divmod(cell, self.grid.size)
        self.actions.append(Build(kind, x, y))
        self.slots -= 1
        self.set_aside(self.rules.costs[kind])
        self.claimed |= 1 << cell
        self.idle_hands -= 1

    def sources(self, resource: Resource) -> int:
        """The cells from which the resource can be gathered now."""
        chart = self.view.chart
        return (chart.river if resource == "water" else chart.deposits[resource]) & self.view.estate.reach

    def gather(self, resource: Resource, times: int = 1) -> None:
        """Prefers a deposit away from home, which a rival might otherwise get, and takes no more than it holds."""
        cells, times = self.sources(resource), times if times < self.slots else self.slots
        while cells and times:
            cell = (cells & ~self.grid.discs[self.rules.reach][self.view.home] or cells).bit_length() - 1
            y, x = divmod(cell, self.grid.size)
            left = self.view.chart.amounts.get(cell)
            loads = times if left is None or left >= times * self.rules.gather else 1
            self.actions += [Gather(x, y)] * loads
            self.slots -= loads
            times -= loads
            cells ^= 1 << cell
