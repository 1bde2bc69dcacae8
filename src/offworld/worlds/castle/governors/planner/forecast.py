"""Plays many plans to the end of the match at once, on a sketch of the colony that has counts and no map.

The engine plays one plan in the time that this takes for a hundred. The sketch is made afresh from each view, so its
errors do not add up. Rivals are a market with steady prices, and raids take what they take on average.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from offworld.worlds.castle.basics.goods import RESOURCES, Goods
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.combat import odds
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.planner.plans import CELLS_PER_TURN, ITEMS, SWAPS, Columns, Integers
from offworld.worlds.castle.governors.planner.prospects import Flows, digging_rate, sites_for, turns_left_in
from offworld.worlds.castle.governors.provisions import percent_in
from offworld.worlds.castle.governors.values import Swap

# Rows of the stock, and of the producers that make each good.
FOOD, WATER, WOOD, STONE, ORE, TOOLS, INFLUENCE = range(len(RESOURCES))
_WAREHOUSE, _WALL, _BARRACKS = (1 + ITEMS.index(kind) for kind in ("warehouse", "wall", "barracks"))
_KINDS: tuple[Kind, ...] = (*ITEMS, "house", "monument")
_HOUSE, _STAGE = len(ITEMS) + 1, len(ITEMS) + 2
_SELLERS = np.array([0, *(sellers for _, _, sellers in SWAPS)])
_MOST_OF_A_KIND = 40
# An order that has waited this long is given up.
_PATIENCE = 5
_TURNS_TO_SETTLE = 12
_TURNS_PER_CHORE = 3
_SAFE_TURNS, _LATE_PERCENT = 15, 2
_TURNS_BETWEEN_RAIDS = 6
# Merit is in hundredths of a point.
_POINT = 100
_PER_MISSING_UNIT, _PER_THIN_UNIT = 500, 25
_TURNS_TO_SPARE = 2


class Turn(NamedTuple):
    """One of a plan's first turns. `paused` has a flag for each producer, and `stock` is what is left."""

    builds: list[Kind]
    paused: list[bool]
    stock: list[int]


class Run(NamedTuple):
    """The opening of one plan: its `turns`, and the items that are due but have to wait."""

    turns: list[Turn]
    waiting: list[int]


def column(goods: Goods) -> Integers:
    return np.array([[goods.get(good, 0)] for good in RESOURCES])


def _expected_bonus(view: View, kind: Kind) -> int:
    """In tenths of a unit: what a new producer gets from its neighbours, and gives to them."""
    neighbours = view.rules.neighbours
    return 4 * neighbours.likes if neighbours and kind in neighbours.effects else 0


class Forecast:
    """`swaps` has the terms that it expects for each of `SWAPS` that can be had. `threat` is the percent chance of a
    raid in each few turns. `guards` says whether walls and barracks may be built.
    """

    def __init__(
        self, view: View, columns: Columns, swaps: Mapping[int, Swap], threat: int, guards: bool, flows: Flows
    ) -> None:
        rules = view.rules
        self.view, self.columns, self.flows, self._threat = view, columns, list(flows), threat
        self.turns_played = self._first_trade = 0
        self._busy = sum(each.burning + (not each.repair_left) for each in view.estate.damaged if not view.is_dry(each))
        kinds = _KINDS
        self._costs = np.hstack([column({}), *(column(rules.costs[kind]) for kind in kinds)])
        self._paid, self._bought = (np.zeros((len(RESOURCES), len(SWAPS) + 1), np.int64) for _ in range(2))
        for index, swap in swaps.items():
            self._paid[:, [index]], self._bought[:, [index]] = column(swap.give), column(swap.receive)
        self._span = span = view.scenario.turns + 2 - view.turn
        # By item, and by how many of it the plan has built: the first turn of work, and the turns of work.
        self._start = np.zeros((_STAGE + 1, _MOST_OF_A_KIND + 1), np.int64)
        self._life = np.full_like(self._start, span)
        self._delay = np.array([0, *(rules.build_turns[kind] - 1 for kind in kinds)])
        self._changes = np.zeros((span + 1, _STAGE + 1), np.int64)
        self._survey(kinds)
        if not guards:
            self._life[[_WALL, _BARRACKS]] = 0
        self._outputs = np.cumsum([[0, *self._amounts(place)] for place in range(len(RESOURCES))], axis=1).ravel()
        strongest = rules.raids.per_raider * rules.raids.party + rules.raids.posture + rules.raids.barracks
        chances = np.array([odds(rules.raids, strongest - defence) for defence in range(3 * _MOST_OF_A_KIND)])
        # Raiders mostly stay away from a colony that would beat them.
        self._chances = np.where(chances > 30, chances, chances // 2)

    def _survey(self, kinds: Sequence[Kind]) -> None:
        """Notes when each structure that the colony has starts and stops working, and where more could dig."""
        view, rules, span = self.view, self.view.rules, self._span
        dug = {kind: good for good, kind in rules.extractors.items()}
        for each in view.estate.structures.values():
            kind: Kind = "wall" if each.kind == "gate" else each.kind
            if kind in kinds:
                start = min(span, each.build_left - 1 if each.build_left else 0 if each.working else 2)
                life = turns_left_in(view, dug[kind], each.cell) if kind in dug else span
                self._changes[start, 1 + kinds.index(kind)] += 1
                self._changes[min(span, start + life), 1 + kinds.index(kind)] -= 1
        for kind, good in dug.items():
            item, rate = 1 + kinds.index(kind), digging_rate(view, good)
            self._life[item] = 0
            for place, site in enumerate(sites_for(view, good)[:_MOST_OF_A_KIND]):
                self._start[item, place] = site.ready_on - view.turn + self._delay[item]
                self._life[item, place] = site.amount // rate

    def _amounts(self, place: int) -> list[int]:
        view, kind = self.view, ITEMS[place]
        known = [job.amount for job in view.crew.jobs if job.kind == kind and job.resource][:_MOST_OF_A_KIND]
        by_river = bool(view.sites & view.grid.around(view.chart.river, view.rules.river_range))
        tenths = _expected_bonus(view, kind)
        more = range(len(known), _MOST_OF_A_KIND)
        bonuses = [tenths * (n - len(known) + 1) // 10 - tenths * (n - len(known)) // 10 for n in more]
        return known + [
            view.rules.amount(kind, by_river, view.knack, *each) for each in zip(more, bonuses, strict=True)
        ]

    def note_offer(self, swap: Swap) -> None:
        """Its price is in escrow for now. About every second offer is taken."""
        period = self.columns.period
        half = ({good: amount // 2 for good, amount in goods.items()} for goods in swap)
        self.flows += [(0, swap.give, -1), *((period, goods, 1) for goods in half)]

    def settle_dealings(self, slots: int) -> None:
        """This period's dealings are made, and they and its chores take that many actions."""
        self._busy, self._first_trade = self._busy + slots, self.columns.period

    def merit(self, plans: Integers, sober_percent: int = 100) -> Integers:
        """Beyond the first so many percent of the plans, each stage counts as its share of a whole monument.

        A few stages are worth little, so a search that only counted their true worth would never get to many.
        """
        merit, stages, _ = self._play(plans)
        if rule := self.view.rules.stages:
            hope = rule.points * stages * (rule.count - stages) // 2
            merit += _POINT * hope * (100 * np.arange(len(plans)) >= sober_percent * len(plans))
        return merit

    def stages(self, plan: Integers) -> int:
        return int(self._play(plan[None])[1][0])

    def opening(self, plan: Integers) -> Run:
        return self._play(plan[None])[2]

    def _play(self, plans: Integers) -> tuple[Integers, Integers, Run]:
        view, columns, rules = self.view, self.columns, self.view.rules
        width, span, now = len(plans), self._span, view.turn
        self.turns_played += width * (span - 1)
        every, costs = np.arange(width), self._costs
        schedule = np.pad(plans[:, columns.cell(now) : columns.cells], ((0, 0), (0, 1)))
        cells = np.argsort(schedule == 0, axis=1, kind="stable")
        queue = np.take_along_axis(schedule, cells, axis=1)
        due = np.where(queue, cells // CELLS_PER_TURN, span).ravel()
        queue, head = queue.ravel(), every * schedule.shape[1]

        stock = np.repeat(column(view.stock), width, axis=1)
        changes = np.zeros((span + 1, _STAGE + 1, width), np.int16) + self._changes[:, :, None].astype(np.int16)
        working, built = (np.zeros((_STAGE + 1, width), np.int64) for _ in range(2))
        people, growth = np.full(width, view.folk.population), np.full(width, view.growth)
        house, stage = costs[:, [_HOUSE]], costs[:, [_STAGE]]
        roofs = np.full(width, rules.housing["headquarters"] + rules.housing["house"] * view.estate.count["house"])
        stages = np.full(width, view.estate.count["monument"])
        stage_free = np.full(
            width, max((each.build_left for each in view.estate.sites if each.kind == "monument"), default=0)
        )
        first_stage, last_house = plans[:, Columns.MONUMENT] - now, plans[:, Columns.HOUSES] - now
        most_stages = rules.stages.count if rules.stages else 0
        last_stage = span - 1 - rules.build_turns["monument"]
        lateness = rules.stages.points * _LATE_PERCENT if rules.stages else 0
        unpaid, penalty = np.full(width, len(view.unpaid)), np.zeros(width, np.int64)
        upkeep, births = rules.upkeep, rules.people.growth
        recipe = column(rules.yields["workshop"].inputs)
        inputs = [(row, int(amount)) for row, amount in enumerate(recipe[:, 0]) if amount]
        offsets = np.arange(len(RESOURCES))[:, None] * (_MOST_OF_A_KIND + 1)
        absent = view.folk.population - view.folk.able
        arrivals: dict[int, Integers] = {}
        for day, goods, sign in self.flows:
            arrivals[day] = arrivals.get(day, 0) + sign * column(goods)
        run, busy = Run([], []), self._busy
        unrepaired = [each for each in view.estate.damaged if not (each.repair_left or view.is_dry(each))]
        debt = sum(column(rules.repair_cost(each.kind)) for each in unrepaired) + 0 * stock if unrepaired else None

        for day in range(span - 1):
            turn = now + day
            weather = next((each.weather for each in view.spells if each.first <= turn <= each.last), None)
            # Fires, scouts and rivals will take an action now and then.
            busy += day >= columns.period and day % _TURNS_PER_CHORE == 1
            slots, busy = np.full(width, max(0, rules.actions - busy)), max(0, busy - rules.actions)
            if day in arrivals:
                stock += arrivals[day]
            if day % columns.period == 0 and self._first_trade <= day < span - 4:
                swap = plans[:, columns.trade(turn)]
                paid = self._paid.take(swap, axis=1)
                trades = (swap > 0) & (stock >= paid).all(axis=0)
                stock -= paid * trades
                slots -= trades * _SELLERS[swap]
                arrivals[day + 3] = arrivals.get(day + 3, 0) + self._bought.take(swap, axis=1) * trades

            if debt is not None:
                paid = np.minimum(stock, debt)
                stock, debt = stock - paid, debt - paid if (debt > paid).any() else None
            # The winter's firewood is not for building.
            cold = weather or next((each.weather for each in view.spells if each.first == turn + 1), None)
            firewood = 2 * people // cold.people_per_wood if cold and cold.people_per_wood else 0
            stock[WOOD] -= firewood
            raising = (first_stage <= day) & (stages < most_stages) & (day <= last_stage)
            staged = raising & (stage_free <= day) & (slots > 0) & (stock >= stage).all(axis=0)
            if staged.any():
                stock -= stage * staged
                slots -= staged
                stages += staged
                # A plan that leaves no time to spare loses its best stages to the first mishap.
                penalty += staged * stages * lateness * max(0, day - last_stage + _SAFE_TURNS) * (day >= columns.period)
                stage_free[staged] = day + rules.build_turns["monument"]
            housed = (roofs - people <= 2) & (last_house >= day) & (slots > 0) & (stock >= house).all(axis=0)
            stock -= house * housed
            slots -= housed
            roofs += rules.housing["house"] * housed
            changes[min(span, day + self._delay[_HOUSE]), _HOUSE] += housed
            items = []
            for _ in range(CELLS_PER_TURN):
                waited, item = day - due[head], queue[head]
                cost = costs.take(item, axis=1)
                paid_for = (waited >= 0) & (slots > 0) & (stock >= cost).all(axis=0)
                head += paid_for | (waited > _PATIENCE)
                rows = np.flatnonzero(paid_for)
                if not len(rows):
                    break
                stock -= cost * paid_for
                slots -= paid_for
                item = item[rows]
                at = item * width + rows
                before = built.take(at)
                built.ravel()[at] = np.minimum(before + 1, _MOST_OF_A_KIND)
                start = np.minimum(np.maximum(day + self._delay[item], self._start[item, before]), span)
                changes.ravel()[start * changes[0].size + at] += 1
                changes.ravel()[np.minimum(start + self._life[item, before], span) * changes[0].size + at] -= 1
                items += [int(item[0])] if paid_for[0] else []
            stock[WOOD] += firewood
            gathered, short_of_wood = slots * (rules.gather - 1), stock[WOOD] < stock[STONE]
            stock[WOOD] += gathered * short_of_wood
            stock[STONE] += gathered * ~short_of_wood

            working += changes[day]
            store = rules.store + rules.warehouse_store * working[_WAREHOUSE]
            ration = (people + rules.people.per_ration - 1) // rules.people.per_ration
            jobs = np.minimum(working[1 : INFLUENCE + 2], _MOST_OF_A_KIND)
            # Providers rest in bad weather or with the store full, and workshops while a stage needs the ore.
            jobs[:WOOD] *= stock[:WOOD] + ration + ration // 4 <= store
            jobs[TOOLS] *= (
                ~raising | (stock[ORE] > stage[ORE] + recipe[ORE] * jobs[TOOLS]) | (stock[TOOLS] < stage[TOOLS])
            )
            percents = [percent_in(weather, "food"), percent_in(weather, "water")]
            for row, percent in enumerate(percents):
                if not percent:
                    jobs[row] = 0
            hands = people - (absent if day < columns.period else 1)
            staffed, free = np.empty_like(jobs), np.maximum(hands, 0)
            for row, wanted in zip(staffed, jobs, strict=True):
                free -= np.minimum(wanted, free, out=row)
            workers = staffed.sum(axis=0)
            made = self._outputs[staffed + offsets]
            if rules.neighbours and day >= columns.period and turn < _TURNS_TO_SETTLE:
                # A young colony has few neighbours to offer.
                made -= staffed * 2 // 3
            for row, amount in inputs:
                staffed[TOOLS] = np.minimum(staffed[TOOLS], np.maximum(stock[row] + made[row], 0) // amount)
            made[TOOLS] = self._outputs[staffed[TOOLS] + offsets[TOOLS]]
            made -= recipe * staffed[TOOLS]
            for row, percent in enumerate(percents):
                if percent != 100:
                    made[row] = made[row] * percent // 100
            if upkeep and unpaid.any():
                made -= np.maximum(made, 0) * np.minimum(100, unpaid * upkeep.loss_percent) // 100
            stock += made
            stock[:WOOD] = np.minimum(stock[:WOOD], store) - ration
            if weather and weather.people_per_wood:
                stock[WOOD] -= (people + weather.people_per_wood - 1) // weather.people_per_wood
            stock[FOOD] -= working[_BARRACKS]
            if stock.min() < 0:
                penalty -= _PER_MISSING_UNIT * np.minimum(stock, 0).sum(axis=0)
            for good, per_unit in upkeep.jobs_per_unit.items() if upkeep else ():
                stock[RESOURCES.index(good)] -= workers // per_unit
            unpaid = (stock[WOOD:] < 0).sum(axis=0)
            np.maximum(stock, 0, out=stock)
            least = np.minimum(stock[FOOD], stock[WATER])
            if day < span - 3:
                penalty += _PER_THIN_UNIT * np.maximum(_TURNS_TO_SPARE * ration - least, 0)
            if births:
                room = people < rules.housing["headquarters"] + rules.housing["house"] * working[_HOUSE]
                growth += np.minimum(least // people, births.most_a_turn) * room
                born = (growth >= births.per_birth) & room
                people += born
                growth -= births.per_birth * born
            if self._threat and turn > rules.raids.truce_turns and turn % _TURNS_BETWEEN_RAIDS == 0:
                stock -= self._raided(stock, working, people, stages)

            if width == 1 and day < columns.period:
                paused = ((jobs[:, 0] == 0) & (working[1 : INFLUENCE + 2, 0] > 0)).tolist()
                builds = [_KINDS[item - 1] for item in [_STAGE] * int(staged[0]) + [_HOUSE] * int(housed[0]) + items]
                run.turns.append(Turn(builds, paused, stock[:, 0].tolist()))
                late = queue[head[0] :][due[head[0] :] <= day]
                run = run._replace(waiting=late.tolist())
        if self._threat and rules.stages:
            # A stage that is struck in the last turns cannot be repaired in time.
            penalty += rules.stages.points * stages * self._chance_of_raid(working, people, stages) // 100
        return self._points(stock, people, stages, workers) - penalty, stages, run

    def _chance_of_raid(self, working: Integers, people: Integers, stages: Integers) -> Integers:
        """In hundredths of a percent, that one comes in a few turns and wins."""
        raids = self.view.rules.raids
        defence = np.minimum(people // raids.people_per_defence, raids.most_from_people) + raids.posture
        defence += np.minimum(raids.per_wall * working[_WALL], raids.most_from_walls)
        defence += raids.barracks * np.minimum(working[_BARRACKS], raids.most_barracks)
        return np.array(self._chances.take(defence, mode="clip") * (self._threat + 8 * np.minimum(stages, 6)))

    def _raided(self, stock: Integers, working: Integers, people: Integers, stages: Integers) -> Integers:
        rules = self.view.rules
        raids, chance = rules.raids, self._chance_of_raid(working, people, stages)
        loot = np.minimum(stock * raids.loot_percent // 100, column(raids.loot))
        repair = column(rules.repair_cost("monument")) * (stages > 0) + column(rules.repair_cost("house"))
        return np.array(np.minimum(stock, ((loot + repair) * chance + 5_000) // 10_000))

    def _points(self, stock: Integers, people: Integers, stages: Integers, workers: Integers) -> Integers:
        """Goods toward a further stage count for a little, so that the search can feel its way to one."""
        view, rules = self.view, self.view.rules
        scoring = rules.scoring
        worth = (column(scoring.worth) * stock).sum(axis=0)
        points = _POINT * scoring.per_person * people + _POINT * worth // max(1, scoring.stock_divisor)
        points += _POINT * (workers * rules.worth(rules.costs["mine"]) + people * 7) // scoring.structure_divisor
        if rules.stages:
            price = self._costs[:, [_STAGE]]
            toward = np.where(price, _POINT * stock // np.maximum(price, 1), _POINT).clip(0, _POINT)
            further = (
                rules.stages.points * np.maximum(stages + 1, rules.stages.count // 2) * (stages < rules.stages.count)
            )
            points += _POINT * rules.stages.points * stages * (stages + 1) // 2
            points += further * (toward.min(axis=0) + toward.sum(axis=0) // len(RESOURCES)) // 4
            points += (
                _POINT * scoring.monument_bonus * (stages == rules.stages.count) * (not view.affairs.first_builder)
            )
        return np.array(points)
