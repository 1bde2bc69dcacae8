"""Follows one strategy toward the monument, with no search."""

from offworld.worlds.castle.basics.goods import SUPPLIES, Resource, covers
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots import bargaining, economy, housekeeping
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.planner import places
from offworld.worlds.castle.bots.planner.costs import lacking_for, missing_defences, shortfall, working_stock
from offworld.worlds.castle.bots.planner.strategy import Strategy
from offworld.worlds.castle.engine.moves import Demolish, Gather, Move, Scout
from offworld.worlds.castle.engine.view import View

# It fortifies once no more than this percentage of the monument's worth is lacking.
_FORTIFY_AT = 60
# A workshop is added if the store and the mines can feed it for this long.
_TURNS_OF_INPUT = 8
# Gathering without the extractor is put off, and counts as this many times less urgent.
_BARE_HANDS = 5


def next_move(view: View, strategy: Strategy, threatened: bool) -> Move:
    """`threatened` says whether there are rivals to guard against, which an imagined view does not show."""
    turn = _Turn(view, strategy, threatened)
    for duty in (turn.survive, turn.fortify, turn.explore, turn.add_producers, turn.gather):
        if turn.plan.slots:
            duty()
    return turn.plan.actions


class _Turn:
    def __init__(self, view: View, strategy: Strategy, threatened: bool) -> None:
        rules = self.rules = view.rules
        self.view, self.strategy, self.threatened = view, strategy, threatened
        self.plan = plan = Plan(view)
        plan.idle_hands += sum(site.kind not in rules.staffing for site in view.estate.sites)
        self.defences = missing_defences(view) if threatened else {}
        self.lacking = lacking_for(view, self.defences)
        self.outlook = places.outlook(plan, self.lacking, strategy.cover)
        self.producers = {made.resource: kind for kind, made in rules.yields.items() if made.resource not in SUPPLIES}
        self.rates = {
            resource: economy.at_work(plan, kind) * rules.yields[kind].amount
            for resource, kind in self.producers.items()
        }

    def survive(self) -> None:
        """Begins the monument too, before anything else can spend its price."""
        plan, view, housing = self.plan, self.view, self.rules.housing
        folk, count = view.folk, view.estate.count
        if view.estate.damaged:
            housekeeping.tend_damage(plan)
        if not (count["monument"] or self.defences) and plan.can_build("monument"):
            self._erect("monument", view.home)
        housekeeping.provide(plan)
        room = housing["headquarters"] + housing["house"] * count["house"] - folk.population
        if room < 0 or (room <= 1 and count["house"] < self.strategy.houses):
            self._erect("house")
        if folk.sick + folk.injured > 1 and not count["clinic"] and view.stock["tools"]:
            self._erect("clinic")
        if view.offers:
            bargaining.answer_offers(plan, {**bargaining.ENOUGH, **self.rules.costs["monument"]})

    def fortify(self) -> None:
        view = self.view
        near = 100 * shortfall(view, self.lacking) <= _FORTIFY_AT * self.rules.worth(self.rules.costs["monument"])
        if self.threatened and (near or view.raided_on):
            self.plan.adopt("military_posture", "defensive")
            for kind in self.defences:
                self._erect(kind)

    def explore(self) -> None:
        plan, view, rules = self.plan, self.view, self.rules
        if not self.outlook.unfound or len(view.parties) >= self.strategy.scouts or view.folk.able <= rules.actions + 1:
            return
        fed = plan.spare["food"] - rules.scout_cost.get("food", 0) > rules.people.growth_reserve * view.folk.population
        if fed and (cell := places.scouting_goal(plan)) is not None:
            plan.order(Scout(*plan.grid.xy(cell)), rules.scout_cost)

    def add_producers(self) -> None:
        """For the resources that would come last, and then an outpost if one is pressing."""
        plan, estate, lacking = self.plan, self.view.estate, self.lacking
        for resource, kind in self.producers.items():
            # It would use up what is lacking, to make what is not.
            inputs = self.rules.yields[kind].inputs
            if estate.count[kind] and lacking[resource] <= 0 and any(lacking[each] > -inputs[each] for each in inputs):
                plan.order(Demolish(next(each.id for each in estate.structures.values() if each.kind == kind)))
        delays = {resource: self._delay(resource) for resource in self.producers if lacking[resource] > 0}
        # Everything is built of wood, so it comes first while none is cut.
        for resource in sorted(delays, key=lambda each: (each != "wood" or self.rates[each] > 0, -delays[each])):
            pays = plan.idle_hands > 0 and delays[resource] >= self.strategy.payback
            if plan.slots and (pays or not estate.count[self.producers[resource]]):
                self._add_producer(resource)
        if self.outlook.pressing and not (estate.sites or plan.claimed):
            cheapest = min(self.rules.staffing, key=lambda kind: self.rules.worth(self.rules.costs[kind]))
            blind = not self.view.chart.known >> self.outlook.goal & 1
            self._erect("watchtower" if blind and plan.can_build("watchtower") else cheapest)

    def gather(self) -> None:
        """First for what is being saved up for, and then what its producers would be slowest to make."""
        plan, extractors = self.plan, self.rules.extractors

        def urgency(resource: Resource) -> tuple[bool, float]:
            share = 1 if self.view.estate.working[extractors[resource]] else 1 / _BARE_HANDS
            turns = self.lacking[resource] / (self.rates.get(resource, 0) + 1)
            return plan.spare[resource] < 0, turns * share * self.strategy.weight(resource)

        for _ in range(plan.slots):
            for resource in sorted(extractors, key=urgency, reverse=True):
                if (cell := places.gathering_cell(plan, resource)) is not None:
                    plan.order(Gather(*plan.grid.xy(cell)))
                    plan.spare[resource] += self.rules.gather
                    self.lacking[resource] -= self.rules.gather
                    break

    def _delay(self, resource: Resource) -> float:
        """About how many turns the resource holds the monument up, as the strategy weighs it."""
        rules = self.rules
        gathered = rules.gather * rules.actions / (len(rules.extractors) + 1) if resource in rules.extractors else 1
        lacking = self.lacking[resource] + working_stock(rules, resource)
        return self.strategy.weight(resource) / 100 * lacking / (self.rates[resource] + (gathered or 1))

    def _add_producer(self, resource: Resource) -> None:
        plan, stock, kind = self.plan, self.view.stock, self.producers[resource]
        cost, made = self.rules.costs[kind], self.rules.yields[kind]
        if resource not in self.rules.extractors:
            workers = economy.at_work(plan, kind) + 1
            supply = {each: stock[each] // _TURNS_OF_INPUT + self.rates.get(each, 0) for each in made.inputs}
            if not stock[resource] or covers(supply, {each: workers * amount for each, amount in made.inputs.items()}):
                self._erect(kind)
        elif (cell := places.extractor_site(plan, resource)) is not None:
            if plan.can_build(kind):
                plan.build(kind, cell)
            elif plan.spare["tools"] >= cost.get("tools", 0):
                plan.set_aside(cost)

    def _erect(self, kind: Kind, goal: int | None = None) -> None:
        """Builds if it can, and otherwise saves up."""
        plan = self.plan
        if not plan.can_build(kind):
            plan.set_aside(self.rules.costs[kind])
        elif (cell := places.site_toward(plan, self.outlook.goal if goal is None else goal)) is not None:
            plan.build(kind, cell)
            plan.idle_hands += kind not in self.rules.staffing
