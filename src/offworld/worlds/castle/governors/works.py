"""A governor's orders for its own colony, for the next few turns."""

from collections.abc import Set

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource, Stock
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.moves import Build, Orders, Queued, SetJobs, SetPolicy, Standing
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.layout import NEIGHBOURLY, Layout
from offworld.worlds.castle.governors.provisions import PROVIDERS, firewood, outlook, percent_in
from offworld.worlds.castle.governors.strategy import Part, Strategy

# The turns that one decision covers.
PERIOD = 3

_WORK: tuple[Kind, ...] = ("lumber_camp", "quarry", "mine", "workshop", "market")
_GUARDS: tuple[Kind | None, ...] = ("gate", "wall", "barracks", "wall", None, "barracks", "barracks")
_WORTH_AN_EXTRACTOR = 25
_WORTH_A_PROVIDER = 8
_GLUT = 300
_WORTH_A_SCOUT = 30


class Works:
    """Puts a queue together, from the most urgent down.

    `spare` is what the period will bring beyond what is spent or set aside, and may be negative. `wanted` is what the
    orders that it could not pay for would cost. `planned` counts the queue's structures by kind.
    """

    __slots__ = (
        "forgone", "goal", "keep", "planned", "queue", "rules", "slots", "spare", "strategy", "turns_left", "view",
        "wanted",
    )  # fmt: skip

    def __init__(self, view: View, strategy: Strategy, forgone: Set[Part], slots_taken: int = 0) -> None:
        rules = self.rules = view.rules
        self.view, self.strategy, self.forgone = view, strategy, forgone
        self.turns_left = view.scenario.turns - view.turn + 1
        self.slots = PERIOD * view.slots - slots_taken - len(view.estate.damaged) // 2
        self.queue: list[Queued] = []
        self.planned: dict[Kind, int] = {}
        self.wanted: Stock = {}
        self.goal: int | None = None
        workers, income = view.crew.workers, view.income()
        self.keep: Stock = {"wood": firewood(view, strategy)}
        for good, jobs in rules.upkeep.jobs_per_unit.items() if rules.upkeep else ():
            self.keep[good] = self.keep.get(good, 0) + (
                workers // jobs if income[good] >= 0 else -PERIOD * income[good]
            )
        self.spare = {
            good: amount + (PERIOD - 1) * max(0, income[good]) - self.keep.get(good, 0)
            for good, amount in view.stock.items()
        }
        if view.affairs.pacts:
            self._set_aside(view.affairs.owed(view.id, view.turn, view.turn + 2 * PERIOD))

    def orders(self, quiet: bool = False) -> Orders:
        view, strategy = self.view, self.strategy
        gather, resting = self._provide()
        if self.turns_left > strategy.wind_down:
            self._extract()
        self._guard()
        self._raise_monument()
        self._shelter()
        self._explore()
        if self.turns_left > strategy.wind_down:
            self._employ()
            self._reach_out()
        if self.rules.neighbours:
            self._lay_out()
        self._assign(resting)
        fights = "firefighting" not in self.forgone
        standing = Standing(fights, True, gather or self._scarcest(), self.keep, quiet)
        return Orders(self.queue, view.turn + PERIOD, standing)

    def _set_aside(self, cost: Goods) -> None:
        for good in cost:
            self.spare[good] -= cost[good]

    def _order(self, action: moves.Queueable, cost: Goods, urgent: bool = True) -> bool:
        """An urgent order that cannot be paid for is saved up for."""
        if self.slots <= 0:
            return False
        for good in cost:
            if self.spare[good] < cost[good]:
                for each in cost:
                    self.wanted[each] = self.wanted.get(each, 0) + cost[each]
                if urgent:
                    self._set_aside(cost)
                return False
        self._set_aside(cost)
        self.queue.append(Queued(action))
        self.slots -= 1
        return True

    def _build(self, kind: Kind, urgent: bool = True) -> bool:
        if (good := self._dug_by(kind)) and not self._has_land(good, kind):
            return False
        if not (self.view.sites and self._order(Build(kind), self.rules.costs[kind], urgent)):
            return False
        self.planned[kind] = self.planned.get(kind, 0) + 1
        return True

    def _dug_by(self, kind: Kind) -> Resource | None:
        made = self.rules.yields.get(kind)
        return made.resource if made and made.resource in self.rules.extractors else None

    def _jobs(self, kind: Kind) -> int:
        """Those that there are or soon will be."""
        return self.view.crew.posts[kind] + self.view.estate.rising[kind] + self.planned.get(kind, 0)

    def _count(self, kind: Kind) -> int:
        return self.view.estate.count[kind] + self.planned.get(kind, 0)

    def _has_land(self, good: Resource, kind: Kind) -> bool:
        """Whether the deposits in reach can feed one more extractor. If barely, it notes the nearest one beyond."""
        view, chart, grid = self.view, self.view.chart, self.view.grid
        near = chart.deposits[good] & grid.around(view.sites, self.rules.extractor_range)
        left = sum(chart.amounts[cell] for cell in cells_in(near))
        share = left // (self._jobs(kind) + 1)
        far = chart.deposits[good] & ~grid.around(view.estate.reach)
        if far and self.goal is None and share < self.strategy.cover:
            self.goal = grid.nearest(far, view.home)
        return share >= _WORTH_AN_EXTRACTOR

    def _provide(self) -> tuple[Resource | None, list[Kind]]:
        """Returns the supply that spare actions must gather, and the providers that can rest."""
        view, strategy, rules = self.view, self.strategy, self.rules
        population = view.folk.population
        ration = rules.ration(population, False)
        growing = population < max(strategy.people, view.estate.housing) and self.turns_left > PERIOD
        gather, resting, starving = None, [], False
        for resource in SUPPLIES:
            kind, stock = PROVIDERS[resource], view.stock[resource]
            output = sum([job.amount for job in view.crew.jobs if job.kind == kind])
            for before in range(view.crew.posts[kind], self._count(kind)):
                output += rules.amount(kind, False, view.knack, before)
            for _ in range(PERIOD):
                store = rules.store + rules.warehouse_store * self._count("warehouse")
                ahead = outlook(view, strategy, resource, output, store)
                short = ahead.lowest < strategy.margin * ration * (ahead.when <= view.scenario.turns)
                lean = growing and stock + 2 * PERIOD * (output - ration) < strategy.larder * (population + PERIOD)
                if not (short or lean) or self.turns_left <= rules.build_turns[kind]:
                    break
                more = rules.amount(kind, False, view.knack, self._count(kind))
                cramped = ahead.overflows if short else store < strategy.larder * population
                if short and not cramped and not lean:
                    gain = outlook(view, strategy, resource, output, store, more).lowest - ahead.lowest
                    if gain < _WORTH_A_PROVIDER:
                        break
                if not self._build("warehouse" if cramped else kind):
                    break
                output += 0 if cramped else more
            sources = view.chart.river if resource == "water" else view.chart.deposits[resource]
            if ahead.lowest < 0 and not ahead.overflows and sources & view.estate.reach:
                gather = resource
            starving |= ahead.lowest < 0 and ahead.when <= view.turn + 3 * PERIOD
            lasts = stock >= (self.turns_left + 1) * (ration + PERIOD)
            calm = not view.spells or view.spells[0].first > view.turn + 3 * PERIOD
            if lasts or (
                calm and output > ration and stock - PERIOD * ration >= (strategy.larder if growing else 2) * population
            ):
                resting.append(kind)
        self._adopt("rationing", "tight" if starving else "normal")
        return gather, resting

    def _adopt(self, policy: moves.Policy, setting: moves.Setting) -> None:
        view = self.view
        if view.policies[policy] != setting and view.turn >= view.policies_free_on[policy]:
            self.queue.insert(0, Queued(SetPolicy(policy, setting)))
            self.slots -= 1

    def _extract(self) -> None:
        """Nearly all else is built of wood and stone, so one extractor of each comes first."""
        for kind in ("lumber_camp", "quarry"):
            if not self._jobs(kind):
                self._build(kind)

    def _guard(self) -> None:
        view, strategy = self.view, self.strategy
        if "defence" in self.forgone:
            return
        alarmed = view.turn >= strategy.guard_from and self.turns_left > 2 * PERIOD
        wanted = _GUARDS[: strategy.guard] if alarmed else ()
        if view.policies["military_posture"] != "expansionist":
            self._adopt("military_posture", "defensive" if None in wanted or view.threats else "peaceful")
        for place, kind in enumerate(wanted):
            if kind and self._count(kind) <= wanted[:place].count(kind):
                self._build(kind)
                return

    def _raise_monument(self) -> None:
        view, stages, turns = self.view, self.rules.stages, self.rules.build_turns["monument"]
        if not stages or view.turn < self.strategy.monument_from or self._count("monument") >= stages.count:
            return
        wait = max((site.build_left for site in view.estate.sites if site.kind == "monument"), default=0)
        if self.turns_left < turns + wait or self.planned.get("monument"):
            return
        if wait >= PERIOD:
            self._set_aside({good: amount // 2 for good, amount in self.rules.costs["monument"].items()})
        elif self._build("monument"):
            self.queue[-1] = Queued(self.queue[-1].action, view.turn + wait)

    def _shelter(self) -> None:
        view, rules = self.view, self.rules
        folk = view.folk
        roofs = rules.housing["headquarters"] + rules.housing["house"] * self._count("house")
        if roofs < min(self.strategy.people, folk.population + PERIOD + 1) and self.turns_left > 2 * PERIOD:
            self._build("house")
        if folk.sick + folk.injured > PERIOD + 1 and not self._count("clinic") and self.turns_left > 3 * PERIOD:
            self._build("clinic", urgent=False)

    def _explore(self) -> None:
        if "scouts" not in self.forgone and (scout := scouting(self.view, self.strategy)):
            self._order(scout, self.rules.scout_cost, urgent=False)

    def _employ(self) -> None:
        view, strategy, rules = self.view, self.strategy, self.rules
        hands = view.folk.population + strategy.spare_jobs - sum(map(self._jobs, rules.staffing))
        kinds = [kind for kind in _WORK if getattr(strategy, kind)]
        while hands > 0 and kinds and self.slots > 0:
            kind = max(kinds, key=self._appeal)
            fed = all(
                view.crew.output[good] + view.stock[good] // 12 >= (self._jobs(kind) + 1) * amount
                for good, amount in rules.yields[kind].inputs.items()
            )
            if fed and self._build(kind, urgent=False):
                hands -= 1
            else:
                kinds.remove(kind)

    def _appeal(self, kind: Kind) -> int:
        """What one more would make, as the strategy weighs it. A scarce good counts for more, and a glut for less."""
        rules, jobs = self.rules, self._jobs(kind)
        made, amount = rules.yields[kind], rules.amount(kind, False, self.view.knack, jobs)
        scarce = made.resource in rules.extractors and self.spare[made.resource] < self.strategy.plenty
        glutted = made.resource in rules.extractors and self.spare[made.resource] > _GLUT
        return (
            int(getattr(self.strategy, kind)) * (amount + 2) * (300 if scarce else 50 if glutted else 100) // (jobs + 2)
        )

    def _reach_out(self) -> None:
        """Moves a structure that can stand anywhere toward a deposit that is wanted, or else adds a farm there."""
        view, grid = self.view, self.view.grid
        if self.goal is None or not view.sites:
            return
        cell = grid.nearest(view.sites & ~view.estate.beside or view.sites, self.goal)
        if any(grid.distance(site.cell, self.goal) <= grid.distance(cell, self.goal) + 1 for site in view.estate.sites):
            return
        for place, queued in enumerate(self.queue):
            action = queued.action
            if isinstance(action, Build) and action.structure in ("house", "well", "warehouse", "market", "workshop"):
                del self.queue[place]
                self.queue.insert(0, Queued(Build(action.structure, *grid.xy(cell))))
                return
        if self._order(Build("farm", *grid.xy(cell)), self.rules.costs["farm"], urgent=False):
            self.queue.insert(0, self.queue.pop())

    def _lay_out(self) -> None:
        """Gives each structure the site that is best as things stand."""
        layout = None
        for place, queued in enumerate(self.queue):
            action = queued.action
            if isinstance(action, Build) and action.x is None and action.structure in NEIGHBOURLY:
                layout = layout or Layout(self.view)
                if (cell := layout.best_site(action.structure, layout.candidates(action.structure))) is not None:
                    layout.add(action.structure, cell)
                    self.queue[place] = Queued(Build(action.structure, *self.view.grid.xy(cell)), queued.from_turn)

    def _assign(self, resting: list[Kind]) -> None:
        """Providers go last while the weather stops them or the store is full, and workshops stop for the monument."""
        view, rules = self.view, self.rules
        ore = rules.costs["monument"].get("ore", 0)
        saving = self.wanted.get("ore", 0) >= ore > 0 and view.stock["ore"] < ore and self.spare["tools"] >= 0
        paused: tuple[Kind, ...] = ("workshop",) if saving else ()
        if not view.folk.sick + view.folk.injured:
            resting = [*resting, "clinic"]
        staffing = view.agenda.staffing
        for turn in range(view.turn, view.turn + PERIOD):
            weather = next((each.weather for each in view.spells if each.first <= turn <= each.last), None)
            last = [*resting, *(kind for good, kind in PROVIDERS.items() if not percent_in(weather, good))]
            first = tuple(kind for kind in rules.staffing if kind not in last and kind not in paused)
            order = (*first, *(kind for kind in rules.staffing if kind in last))
            if order != staffing:
                self.queue.append(Queued(SetJobs(first, paused), turn))
                staffing = order

    def _scarcest(self) -> Resource:
        view = self.view
        near = [good for good in self.rules.extractors if view.chart.deposits[good] & view.estate.reach]
        return min(near, key=lambda good: self.spare[good] + 20 * (good == "ore")) if near else "water"


def scouting(view: View, strategy: Strategy) -> moves.Scout | None:
    """The next scout, if one is due, goes toward the corner with most left to see."""
    grid = view.grid
    unknown, size = grid.everywhere ^ view.chart.known, grid.size
    if view.parties or view.folk.able < 2 or unknown.bit_count() < _WORTH_A_SCOUT:
        return None
    if 100 * view.chart.known.bit_count() >= strategy.charted * size**2 or view.turn == 1:
        return None
    corners = (0, size - 1, size * (size - 1), size * size - 1)
    corner = max(corners, key=lambda cell: (unknown & grid.discs[size - 2][cell]).bit_count())
    inland = unknown & ~grid.around(view.chart.known, 2) or unknown
    return moves.Scout(*grid.xy(grid.nearest(inland, corner)))
