"""When bad weather comes, which everyone is told, and when fires break out, which nobody is."""

from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.castle.rules import Rules, Scenario, Weather

_LOTS = 2**30
_FEWEST_MILD_TURNS = 5


class Spell(NamedTuple):
    """Bad weather from turn `first` through turn `last`."""

    weather: Weather
    first: int
    last: int


def draw_spells(rules: Rules, scenario: Scenario, seed: int) -> tuple[Spell, ...]:
    """In order. Weather that comes by the clock has a spell past the last turn, since its forecast never ends."""
    if weather := scenario.weather:
        first = Stream(seed, "weather").between(weather.length + 1, weather.period)
        starts = range(first, scenario.turns + weather.period + 1, weather.period)
        return tuple(Spell(weather, start, start + weather.length - 1) for start in starts)
    if not (scenario.seasons and rules.variety):
        return ()
    stream, shift, stretch = Stream(seed, "weather"), rules.variety.season_start, rules.variety.season_length
    due = [
        (start + stream.between(-shift, shift), max(1, each.length + stream.between(-stretch, stretch)), each)
        for each in scenario.seasons.values()
        for start in range(stream.between(3 * each.period // 4, each.period), scenario.turns + shift, each.period)
    ]
    spells: list[Spell] = []
    for start, length, each in sorted(due, key=lambda spell: spell[0]):
        start = max(start, (spells[-1].last if spells else 0) + _FEWEST_MILD_TURNS + 1)
        if start <= scenario.turns:
            spells.append(Spell(each, start, start + length - 1))
    return tuple(spells)


def draw_fires(rules: Rules, scenario: Scenario, stream: Stream) -> dict[int, int]:
    """Each turn on which one breaks out, with the lot that picks the structure."""
    period, fires = scenario.fire_period, {}
    spread = period * rules.variety.fire_percent // 100 if rules.variety else 0
    turn = period // 2 + stream.between(1, period)
    while turn <= scenario.turns:
        fires[turn] = stream.below(_LOTS)
        turn += period + (stream.between(-spread, spread) if spread else 0)
    return fires
