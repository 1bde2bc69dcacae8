"""A bot's move while it is being put together."""

from typing import Literal

from offworld.worlds.castle.basics.goods import Goods, Resource, covers
from offworld.worlds.castle.basics.grid import grid_of
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Action, Build, Gather, Policy, SetPolicy, Setting
from offworld.worlds.castle.engine.view import View

Mechanic = Literal["scouts", "outposts", "warehouse", "clinic", "defence", "dousing", "repair", "trade", "alliance"]

_FREE: Goods = {}


class Plan:
    """`spare` is the stock that is neither spent nor set aside for something more urgent, and may be negative.

    `idle_hands` counts the people who will have no job once all that is being built is finished.
    `claimed` holds the cells that this move builds on, and `far` those beyond the headquarters' reach.
    `forgone` holds the mechanics that the bot does without, so that an audit can tell what they are worth.
    """

    __slots__ = (
        "actions",
        "claimed",
        "far",
        "forgone",
        "grid",
        "idle_hands",
        "rules",
        "slots",
        "spare",
        "turns_left",
        "view",
    )

    def __init__(self, view: View, forgone: frozenset[Mechanic] = frozenset()) -> None:
        self.rules = view.rules
        self.forgone = forgone
        self.grid = grid_of(view.scenario.size)
        self.far = self.grid.everywhere ^ self.grid.discs[self.rules.reach][view.home]
        self.begin(view)

    def begin(self, view: View) -> None:
        """Starts the same colony's next move."""
        folk, most = view.folk, self.rules.actions
        self.view = view
        self.slots = most if folk.able > most else folk.able
        self.spare = view.stock.copy()
        self.turns_left = view.scenario.turns - view.turn + 1
        self.idle_hands = folk.population - len(view.crew.jobs) - len(view.estate.sites)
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
        spare = self.spare
        for resource in cost:
            spare[resource] -= cost[resource]

    def adopt(self, policy: Policy, setting: Setting) -> None:
        view = self.view
        if view.policies[policy] != setting and view.turn >= view.policies_free_on[policy]:
            self.order(SetPolicy(policy, setting))

    def can_build(self, kind: Kind) -> bool:
        spare, cost = self.spare, self.rules.costs[kind]
        for resource in cost:
            if spare[resource] < cost[resource]:
                return False
        return self.slots > 0

    def build(self, kind: Kind, cell: int) -> None:
        """Ask `can_build` first."""
        size = self.grid.size
        self.actions.append(Build(kind, cell % size, cell // size))
        self.slots -= 1
        self.set_aside(self.rules.costs[kind])
        self.claimed |= self.grid.bits[cell]
        self.idle_hands -= 1

    def sources(self, resource: Resource) -> int:
        """The cells from which the resource can be gathered now."""
        chart = self.view.chart
        return (chart.river if resource == "water" else chart.deposits[resource]) & self.view.estate.reach

    def gather(self, resource: Resource, times: int = 1) -> None:
        """Prefers a deposit away from home, which a rival might otherwise get, and takes no more than it holds."""
        cells, size = self.sources(resource), self.grid.size
        if times > self.slots:
            times = self.slots
        while cells and times:
            cell = (cells & self.far or cells).bit_length() - 1
            action = Gather(cell % size, cell // size)
            if resource == "water" or self.view.chart.amounts[cell] >= times * self.rules.gather:
                self.actions += [action] * times
                self.slots -= times
                return
            self.actions.append(action)
            self.slots -= 1
            times -= 1
            cells ^= 1 << cell
