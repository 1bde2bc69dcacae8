"""A bot's move while it is being put together."""

from offworld.worlds.castle.goods import Goods, Resource, covers
from offworld.worlds.castle.moves import Action, Build, Gather, Policy, SetPolicy, Setting
from offworld.worlds.castle.rules import Kind
from offworld.worlds.castle.view import View

_FREE: Goods = {}


class Plan:
    """`spare` is the stock that is neither spent nor set aside for something more urgent, and may be negative."""

    __slots__ = ("actions", "claimed", "grid", "new_jobs", "rules", "slots", "spare", "turns_left", "view")

    def __init__(self, view: View) -> None:
        self.view = view
        self.rules = view.rules
        self.grid = view.grid
        self.slots = view.slots
        self.spare = view.stock.copy()
        self.turns_left = view.scenario.turns - view.turn + 1
        self.actions: list[Action] = []
        self.claimed = 0
        self.new_jobs = 0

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

    def build(self, kind: Kind, cell: int) -> bool:
        if not self.order(Build(kind, *self.grid.xy(cell)), self.rules.costs[kind]):
            return False
        self.claimed |= 1 << cell
        self.new_jobs += kind in self.rules.staffing
        return True

    def sources(self, resource: Resource) -> int:
        """The cells from which the resource can be gathered now."""
        chart = self.view.chart
        return (chart.river if resource == "water" else chart.deposits[resource]) & self.view.estate.reach

    def gather(self, resource: Resource) -> bool:
        """Takes from the farthest deposit, which a rival might otherwise get, and leaves the near ones for later."""
        cells = self.sources(resource)
        if not cells or not self.slots:
            return False
        view = self.view
        cell = (cells & ~self.grid.discs[self.rules.reach][view.home] or cells).bit_length() - 1
        self.actions.append(Gather(*self.grid.xy(cell)))
        self.slots -= 1
        return True
