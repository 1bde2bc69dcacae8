"""Plays many plans to the end of the match at once, on a sketch of the colony.

Each array has a column for each plan, which makes a plan about a hundred times cheaper than on the engine. Rivals are
a market with steady prices, and raids take what they take on average.
"""

from typing import NamedTuple

import numpy as np

from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.governors.planner.plans import CELLS_PER_TURN, SWAPS, Columns, Integers
from offworld.worlds.castle.governors.planner.prospects import Flows
from offworld.worlds.castle.governors.planner.sketch import (
    BARRACKS,
    HOUSE,
    KINDS,
    MOST_OF_A_KIND,
    STAGE,
    WALL,
    WAREHOUSE,
    Sketch,
    column,
)
from offworld.worlds.castle.governors.provisions import percent_in
from offworld.worlds.castle.rules import Weather

# Merit is in hundredths of a point.
POINT = 100

# Rows of the stock, and of the producers that make each good.
_FOOD, _WATER, _WOOD, _STONE, _ORE, _TOOLS, _INFLUENCE = range(len(RESOURCES))
_OFFSETS = np.arange(len(RESOURCES))[:, None] * (MOST_OF_A_KIND + 1)
_SELLERS = np.array([0, *(sellers for _, _, sellers in SWAPS)])
# An order that has waited this long is given up.
_PATIENCE = 5
_TURNS_TO_SETTLE = 12
_TURNS_PER_CHORE = 3
_TURNS_BETWEEN_RAIDS = 6
_SAFE_TURNS, _LATE_PERCENT = 15, 2
_PER_MISSING_UNIT, _PER_THIN_UNIT, _TURNS_TO_SPARE = 500, 15, 4


class Outlook(NamedTuple):
    """What lies ahead beside the plan.

    `busy` counts the actions that are already spoken for, and no trade is made before day `first_trade`. `threat` is
    the percent chance of a raid in each few turns.
    """

    flows: Flows
    busy: int
    first_trade: int
    threat: int


class Day(NamedTuple):
    """One turn of the first plan. `paused` has a flag for each producer, and `waiting` the items that are overdue."""

    builds: list[Kind]
    paused: list[bool]
    stock: list[int]
    waiting: list[int]


class Rollouts:
    """After `play`, `stages` holds each plan's. For a single plan, `days` holds its first period."""

    def __init__(self, sketch: Sketch, columns: Columns, outlook: Outlook, plans: Integers) -> None:
        view, rules, width = sketch.view, sketch.view.rules, len(plans)
        self._sketch, self._rules, self._columns, self._outlook, self._plans = sketch, rules, columns, outlook, plans
        # Each plan's items in order, with the day on which each is due. The last cell of a plan is never due.
        schedule = np.pad(plans[:, columns.cell(view.turn) : columns.cells], ((0, 0), (0, 1)))
        cells = np.argsort(schedule == 0, axis=1, kind="stable")
        queue = np.take_along_axis(schedule, cells, axis=1)
        self._due = np.where(queue, cells // CELLS_PER_TURN, sketch.never).ravel()
        self._queue, self._head = queue.ravel(), np.arange(width) * schedule.shape[1]

        self._stock = np.repeat(column(view.stock), width, axis=1)
        self._changes = np.repeat(sketch.changes[:, :, None], width, axis=2)
        self._working, self._built = (np.zeros((STAGE + 1, width), np.int64) for _ in range(2))
        self._people, self._growth = np.full(width, view.folk.population), np.full(width, view.growth)
        self._roofs = np.full(
            width, rules.housing["headquarters"] + rules.housing["house"] * view.estate.count["house"]
        )
        rising = max((each.build_left for each in view.estate.sites if each.kind == "monument"), default=0)
        self.stages, self._stage_free = np.full(width, view.estate.count["monument"]), np.full(width, rising)
        self._unpaid, self._penalty = np.full(width, len(view.unpaid)), np.zeros(width, np.int64)
        self._slots, self._workers, self._raising = self._penalty.copy(), self._penalty, np.zeros(width, np.bool_)
        self._recipe = column(rules.yields["workshop"].inputs)
        self._arrivals: dict[int, Integers] = {}
        for day, goods, sign in outlook.flows:
            self._arrivals[day] = self._arrivals.get(day, 0) + sign * column(goods)
        unrepaired = (each for each in view.estate.damaged if not (each.repair_left or view.is_dry(each)))
        repairs = [column(rules.repair_cost(each.kind)) for each in unrepaired]
        self._debt = np.repeat(np.sum(repairs, axis=0), width, axis=1) if repairs else None
        self.days: list[Day] = []

    def play(self) -> Integers:
        """Returns each plan's merit."""
        view, rules, period, busy = self._sketch.view, self._rules, self._columns.period, self._outlook.busy
        calendar = {turn: each.weather for each in view.spells for turn in range(each.first, each.last + 1)}
        for day in range(self._sketch.days):
            turn = view.turn + day
            weather = calendar.get(turn)
            # Fires, scouts and rivals will take an action now and then.
            busy += day >= period and day % _TURNS_PER_CHORE == 1
            self._slots[:], busy = max(0, rules.actions - busy), max(0, busy - rules.actions)
            self._deal(day)
            items = self._build(day, weather or calendar.get(turn + 1))
            jobs = self._produce(day, weather)
            self._live(day, weather)
            if self._outlook.threat and turn > rules.raids.truce_turns and turn % _TURNS_BETWEEN_RAIDS == 0:
                self._suffer_raids()
            if len(self._plans) == 1 and day < period:
                paused = (jobs[:, 0] == 0) & (self._working[1 : _INFLUENCE + 2, 0] > 0)
                waiting = self._queue[self._head[0] :][self._due[self._head[0] :] <= day]
                builds = [KINDS[item - 1] for item in items]
                self.days.append(Day(builds, paused.tolist(), self._stock[:, 0].tolist(), waiting.tolist()))
        return self._points() - self._penalty

    def _deal(self, day: int) -> None:
        sketch, stock, period = self._sketch, self._stock, self._columns.period
        if day in self._arrivals:
            stock += self._arrivals[day]
        if day % period == 0 and self._outlook.first_trade <= day < sketch.days - period:
            swap = self._plans[:, self._columns.trade(sketch.view.turn + day)]
            paid = sketch.paid.take(swap, axis=1)
            trades = (swap > 0) & (stock >= paid).all(axis=0)
            stock -= paid * trades
            self._slots -= trades * _SELLERS[swap]
            self._arrivals[day + period] = (
                self._arrivals.get(day + period, 0) + sketch.bought.take(swap, axis=1) * trades
            )
        if self._debt is not None:
            paid = np.minimum(stock, self._debt)
            stock -= paid
            self._debt = self._debt - paid if (self._debt > paid).any() else None

    def _build(self, day: int, coming: Weather | None) -> list[int]:
        """Returns the first plan's items. The winter's firewood is not for building, and spare actions gather."""
        stock = self._stock
        firewood = 2 * self._people // coming.people_per_wood if coming and coming.people_per_wood else 0
        stock[_WOOD] -= firewood
        items = [*self._raise_stage(day), *self._house(day), *self._follow_queue(day)]
        stock[_WOOD] += firewood
        gathered, short_of_wood = self._slots * (self._rules.gather - 1), stock[_WOOD] < stock[_STONE]
        stock[_WOOD] += gathered * short_of_wood
        stock[_STONE] += gathered * ~short_of_wood
        return items

    def _raise_stage(self, day: int) -> list[int]:
        sketch, rule, turns = self._sketch, self._rules.stages, self._rules.build_turns["monument"]
        if rule is None:
            return []
        begun, cost = self._plans[:, Columns.MONUMENT] <= sketch.view.turn + day, sketch.costs[:, STAGE, None]
        self._raising = begun & (self.stages < rule.count) & (day <= sketch.days - turns)
        staged = self._raising & (self._stage_free <= day) & (self._slots > 0) & (self._stock >= cost).all(axis=0)
        if not staged.any():
            return []
        self._stock -= cost * staged
        self._slots -= staged
        self.stages += staged
        self._stage_free[staged] = day + turns
        # A plan that leaves no time to spare loses its best stages to the first mishap.
        late = max(0, day + turns + _SAFE_TURNS - sketch.days) * (day >= self._columns.period)
        self._penalty += staged * self.stages * rule.points * _LATE_PERCENT * late
        return [STAGE] if staged[0] else []

    def _house(self, day: int) -> list[int]:
        sketch, cost = self._sketch, self._sketch.costs[:, HOUSE, None]
        wanted = (self._roofs - self._people <= 2) & (self._plans[:, Columns.HOUSES] >= sketch.view.turn + day)
        housed = wanted & (self._slots > 0) & (self._stock >= cost).all(axis=0)
        self._stock -= cost * housed
        self._slots -= housed
        self._roofs += self._rules.housing["house"] * housed
        self._changes[min(sketch.never, day + sketch.delay[HOUSE]), HOUSE] += housed
        return [HOUSE] if housed[0] else []

    def _follow_queue(self, day: int) -> list[int]:
        sketch, stock, slots, head = self._sketch, self._stock, self._slots, self._head
        changes, built, a_day, items = self._changes.ravel(), self._built.ravel(), self._changes[0].size, []
        for _ in range(CELLS_PER_TURN):
            waited, item = day - self._due[head], self._queue[head]
            cost = sketch.costs.take(item, axis=1)
            paid_for = (waited >= 0) & (slots > 0) & (stock >= cost).all(axis=0)
            head += paid_for | (waited > _PATIENCE)
            plans = np.flatnonzero(paid_for)
            if not len(plans):
                break
            stock -= cost * paid_for
            slots -= paid_for
            item = item[plans]
            at = item * len(head) + plans
            before = built[at]
            built[at] = np.minimum(before + 1, MOST_OF_A_KIND)
            start = np.minimum(np.maximum(day + sketch.delay[item], sketch.start[item, before]), sketch.never)
            changes[start * a_day + at] += 1
            changes[np.minimum(start + sketch.life[item, before], sketch.never) * a_day + at] -= 1
            items += [int(item[0])] if paid_for[0] else []
        return items

    def _produce(self, day: int, weather: Weather | None) -> Integers:
        """Returns the jobs that are not paused."""
        sketch, rules, stock, recipe = self._sketch, self._rules, self._stock, self._recipe
        self._working += self._changes[day]
        store = rules.store + rules.warehouse_store * self._working[WAREHOUSE]
        percents = percent_in(weather, "food"), percent_in(weather, "water")
        jobs = self._open_jobs(store, percents)
        folk, is_soon = sketch.view.folk, day < self._columns.period
        staffed, free = (
            np.empty_like(jobs),
            np.maximum(self._people - (folk.population - folk.able if is_soon else 1), 0),
        )
        for row, wanted in zip(staffed, jobs, strict=True):
            free -= np.minimum(wanted, free, out=row)
        self._workers = staffed.sum(axis=0)
        made = sketch.outputs[staffed + _OFFSETS]
        if rules.neighbours and not is_soon and sketch.view.turn + day < _TURNS_TO_SETTLE:
            # A young colony has few neighbours to offer.
            made -= staffed * 2 // 3
        for good in np.flatnonzero(recipe).tolist():
            staffed[_TOOLS] = np.minimum(staffed[_TOOLS], np.maximum(stock[good] + made[good], 0) // recipe[good, 0])
        made[_TOOLS] = sketch.outputs[staffed[_TOOLS] + _OFFSETS[_TOOLS]]
        made -= recipe * staffed[_TOOLS]
        for good, percent in enumerate(percents):
            if percent != 100:
                made[good] = made[good] * percent // 100
        if rules.upkeep and self._unpaid.any():
            made -= np.maximum(made, 0) * np.minimum(100, self._unpaid * rules.upkeep.loss_percent) // 100
        stock += made
        np.minimum(stock[:_WOOD], store, out=stock[:_WOOD])
        return jobs

    def _open_jobs(self, store: Integers, percents: tuple[int, int]) -> Integers:
        """Providers rest in bad weather or with the store full, and workshops while a stage needs the ore."""
        stock, stage, ration = self._stock, self._sketch.costs[:, STAGE], self._ration()
        jobs: Integers = np.minimum(self._working[1 : _INFLUENCE + 2], MOST_OF_A_KIND)
        jobs[:_WOOD] *= stock[:_WOOD] + ration + ration // 4 <= store
        has_ore = stock[_ORE] > stage[_ORE] + self._recipe[_ORE] * jobs[_TOOLS]
        jobs[_TOOLS] *= ~self._raising | has_ore | (stock[_TOOLS] < stage[_TOOLS])
        for good, percent in enumerate(percents):
            if not percent:
                jobs[good] = 0
        return jobs

    def _ration(self) -> Integers:
        return np.asarray(-(-self._people // self._rules.people.per_ration))

    def _live(self, day: int, weather: Weather | None) -> None:
        """Needs, upkeep and growth. A shortage is not played out, but ruins a plan's merit."""
        rules, stock, people, ration = self._rules, self._stock, self._people, self._ration()
        stock[:_WOOD] -= ration
        if weather and weather.people_per_wood:
            stock[_WOOD] += -people // weather.people_per_wood
        stock[_FOOD] -= self._working[BARRACKS]
        if stock.min() < 0:
            self._penalty -= _PER_MISSING_UNIT * np.minimum(stock, 0).sum(axis=0)
        for good, per_unit in rules.upkeep.jobs_per_unit.items() if rules.upkeep else ():
            stock[RESOURCES.index(good)] -= self._workers // per_unit
        self._unpaid = (stock[_WOOD:] < 0).sum(axis=0)
        np.maximum(stock, 0, out=stock)
        least = np.minimum(stock[_FOOD], stock[_WATER])
        if day < self._sketch.days - _TURNS_TO_SPARE:
            self._penalty += _PER_THIN_UNIT * np.maximum(_TURNS_TO_SPARE * ration - least, 0)
        if births := rules.people.growth:
            room = people < rules.housing["headquarters"] + rules.housing["house"] * self._working[HOUSE]
            self._growth += np.minimum(least // people, births.most_a_turn) * room
            born = (self._growth >= births.per_birth) & room
            people += born
            self._growth -= births.per_birth * born

    def _chance_of_raid(self) -> Integers:
        """In hundredths of a percent, that one comes in a few turns and wins. A monument draws them."""
        raids, working = self._rules.raids, self._working
        defence = np.minimum(self._people // raids.people_per_defence, raids.most_from_people) + raids.posture
        defence += np.minimum(raids.per_wall * working[WALL], raids.most_from_walls)
        defence += raids.barracks * np.minimum(working[BARRACKS], raids.most_barracks)
        threat = self._outlook.threat + 8 * np.minimum(self.stages, 6)
        return np.asarray(self._sketch.chances.take(defence, mode="clip") * threat)

    def _suffer_raids(self) -> None:
        rules, stock = self._rules, self._stock
        loot = np.minimum(stock * rules.raids.loot_percent // 100, column(rules.raids.loot))
        repair = column(rules.repair_cost("monument")) * (self.stages > 0) + column(rules.repair_cost("house"))
        stock -= np.minimum(stock, ((loot + repair) * self._chance_of_raid() + 5_000) // 10_000)

    def _points(self) -> Integers:
        """Goods toward a further stage count for a little, so that the search can feel its way to one."""
        rules, stock, people, stages = self._rules, self._stock, self._people, self.stages
        scoring, worth = rules.scoring, (column(rules.scoring.worth) * stock).sum(axis=0)
        points: Integers = POINT * scoring.per_person * people + POINT * worth // max(1, scoring.stock_divisor)
        points += POINT * (self._workers * rules.worth(rules.costs["mine"]) + people * 7) // scoring.structure_divisor
        if rule := rules.stages:
            price = self._sketch.costs[:, STAGE, None]
            toward = np.where(price, POINT * stock // np.maximum(price, 1), POINT).clip(0, POINT)
            further = rule.points * np.maximum(stages + 1, rule.count // 2) * (stages < rule.count)
            points += POINT * rule.points * stages * (stages + 1) // 2
            points += further * (toward.min(axis=0) + toward.sum(axis=0) // len(RESOURCES)) // 4
            is_first = (stages == rule.count) * (not self._sketch.view.affairs.first_builder)
            points += POINT * scoring.monument_bonus * is_first
            if self._outlook.threat:
                # A stage that is struck in the last turns cannot be repaired in time.
                points -= rule.points * stages * self._chance_of_raid() // 100
        return points
