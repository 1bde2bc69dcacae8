"""What goods are worth to a governor, and what it would buy."""

from typing import NamedTuple

from offworld.worlds.castle.basics.goods import RESOURCES, SUPPLIES, Goods, Resource, Stock
from offworld.worlds.castle.engine.pacts import due_from
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.provisions import firewood
from offworld.worlds.castle.governors.strategy import Strategy

# Values are in tenths of the score's own worth.
_TENTHS = 10
_OF_SUPPLIES = 3
_NEEDED: Goods = {"wood": 36, "stone": 36, "ore": 12, "tools": 8, "influence": 6}
_INCOME_TURNS = 3
_LAST_TURNS = 8
_GLUT = 1500


class Swap(NamedTuple):
    give: Goods
    receive: Goods


class Values:
    """A good counts three times its price up to a third of what is `needed`, twice up to all of it, and then once.

    So no series of deals can lead a governor round in a circle. `held` counts what pacts and a few turns will bring.
    """

    def __init__(self, view: View, strategy: Strategy) -> None:
        rules, turn, last = view.rules, view.turn, view.scenario.turns
        self.view = view
        self.prices = {good: _TENTHS * rules.scoring.worth.get(good, 0) or _OF_SUPPLIES for good in RESOURCES}
        self.owed = view.affairs.owed(view.id, turn, last) if view.affairs.pacts else {}
        coming = due_from((each for each in view.affairs.promises() if each.to == view.id), turn, last)
        # Anything can be promised, and nobody can eat a promise.
        expected = {good: min(amount // 2, _NEEDED.get(good, 0)) for good, amount in coming.items()}
        self.income = view.income()
        self.held = {
            good: amount + _INCOME_TURNS * self.income[good] - self.owed.get(good, 0) + expected.get(good, 0)
            for good, amount in view.stock.items()
        }
        ration = rules.ration(view.folk.population, False)
        needed: Stock = dict.fromkeys(SUPPLIES, min(view.estate.store, min(last - turn + 1, 8) * ration))
        needed |= {
            good: amount * min(last - turn, 2 * _LAST_TURNS) // (2 * _LAST_TURNS) for good, amount in _NEEDED.items()
        }
        needed["wood"] += firewood(view, strategy)
        stages = rules.stages
        in_time = strategy.monument_from - _INCOME_TURNS <= turn < last - rules.build_turns["monument"]
        if in_time and stages and view.estate.count["monument"] < stages.count:
            for good, amount in rules.costs["monument"].items():
                needed[good] += amount * 3 // 2
        self.needed = needed

    def gain(self, received: Goods, paid: Goods) -> int:
        total, store = 0, self.view.estate.store
        for good in {**received, **paid}:
            before, needed = self.held[good], self.needed[good]
            after = before + received.get(good, 0) - paid.get(good, 0)
            price = premium = self.prices[good]
            if good in SUPPLIES:
                after, before, premium = min(after, store), min(before, store), 2 * _TENTHS
            total += price * (after - before)
            for level in (needed, needed // 3):
                total += premium * (min(after, level) - min(before, level))
        return total

    def price_of(self, goods: Goods) -> int:
        return sum(self.prices[good] * amount for good, amount in goods.items())

    def surplus(self, good: Resource) -> int:
        return min(self.view.stock[good] - self.owed.get(good, 0), self.held[good] - self.needed[good])

    def lacks(self) -> list[Resource]:
        """The most pressing first."""
        lacking = [good for good in _NEEDED if self.held[good] < self.needed[good] * 3 // 4]
        return sorted(lacking, key=self._fullness)

    def most_wanted(self) -> Resource:
        return min(_NEEDED, key=self._fullness)

    def _fullness(self, good: Resource) -> int:
        return self.held[good] * 100 // (self.needed[good] + 1)

    def bid(self, good: Resource, usual: int) -> int:
        """In percent of its price: more for what is nearly gone, if something else piles up."""
        glutted = max(self.surplus(each) * self.prices[each] for each in _NEEDED) > _GLUT
        return usual * 8 // 5 if glutted and 2 * self.held[good] < self.needed[good] else usual

    def amount_to_buy(self, good: Resource, lot: int) -> int:
        return max(1, min(self.needed[good] * 3 // 2 - self.held[good], lot * self.prices["wood"] // self.prices[good]))

    def swap(self, good: Resource, lot: int, percent: int) -> Swap | None:
        """Buys the good with what there is most of to spare, at `percent` of its price."""
        amount = self.amount_to_buy(good, lot)
        cost, give = amount * self.prices[good] * percent // 100, {}
        left = cost
        for each in sorted(_NEEDED, key=lambda each: -self.surplus(each) * self.prices[each])[:2]:
            if each != good and left > 0 and (surplus := self.surplus(each)) > 0:
                give[each] = min(surplus, -(-left // self.prices[each]))
                left -= give[each] * self.prices[each]
        if 2 * left > cost:
            return None
        return Swap(give, {good: max(1, amount * (cost - max(0, left)) // cost)})
