"""Whether food, water and firewood will last."""

from typing import NamedTuple

from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.strategy import Strategy
from offworld.worlds.castle.rules import Weather

PROVIDERS: dict[Resource, Kind] = {"food": "farm", "water": "well"}
_LOOK_AHEAD = 8


class Outlook(NamedTuple):
    """`lowest` is the least stock to come, on turn `when`. `overflows` says that the store fills before that."""

    lowest: int
    when: int
    overflows: bool


def percent_in(weather: Weather | None, resource: Resource) -> int:
    if weather is None:
        return 100
    return weather.farm_percent if resource == "food" else weather.well_percent


def population_on(view: View, strategy: Strategy, turn: int) -> int:
    now, growth = view.folk.population, view.rules.people.growth
    if growth is None:
        return now
    rate = min(strategy.larder, growth.most_a_turn)
    return max(now, min(max(strategy.people, view.estate.housing), now + (turn - view.turn) * rate // growth.per_birth))


def outlook(view: View, strategy: Strategy, resource: Resource, output: int, store: int, more: int = 0) -> Outlook:
    """With that much made in a mild turn, and `more` once that is built, through the spells within `foresight`."""
    rules, end, turn = view.rules, view.scenario.turns + 1, view.turn
    stretches: list[tuple[int, int]] = []
    for spell in view.spells:
        if spell.first > turn + strategy.foresight:
            break
        stretches += (spell.first, 100), (spell.last + 1, percent_in(spell.weather, resource))
    stretches.append((turn + _LOOK_AHEAD, 100))
    stock, full, ready = view.stock[resource], False, turn + rules.build_turns[PROVIDERS[resource]]
    extra = _guards_share(view, resource)
    worst = Outlook(max(stock, store), turn, False)
    for until, percent in stretches:
        if (until := min(until, end)) <= turn:
            continue
        ration = rules.ration(population_on(view, strategy, (turn + until) // 2), False) + extra
        stock += (output * percent // 100 - ration) * (until - turn)
        stock += more * percent // 100 * max(0, until - max(turn, ready))
        if stock >= store:
            stock, full = store, True
        if stock < worst.lowest:
            worst = Outlook(stock, until, full)
        turn = until
    return worst


def firewood(view: View, strategy: Strategy) -> int:
    """What must be in stock for the next winter, beyond what the camps bring in meanwhile."""
    for spell in view.spells:
        if spell.weather.people_per_wood and spell.first <= view.turn + min(strategy.foresight, _LOOK_AHEAD):
            turns = min(spell.last, view.scenario.turns) + 1 - max(spell.first, view.turn)
            daily = spell.weather.firewood(population_on(view, strategy, spell.last))
            coming = view.crew.output["wood"] * 2 // 3 * (turns + max(0, spell.first - view.turn - 3))
            return max(daily + 2, turns * daily - coming)
    return 0


def _guards_share(view: View, resource: Resource) -> int:
    if not (upkeep := view.rules.upkeep):
        return 0
    posture = view.policies["military_posture"] != "peaceful"
    return view.estate.count["barracks"] * upkeep.barracks.get(resource, 0) + posture * upkeep.posture.get(resource, 0)
