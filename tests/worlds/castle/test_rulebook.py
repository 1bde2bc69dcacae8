import itertools
import re

import msgspec
import pytest

from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.calendar import Spell
from offworld.worlds.castle.rules import Rules, Scenario
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.text.rulebook import briefing, rulebook

NUMBER_WORDS = r"\b(two|three|four|five|six|seven|eight|nine|ten|twice|half|third|quarter|fifth)\b"
# These shape the map, the seed's numbers and the rivals, which a player meets as they are. The briefing has the turns.
UNTOLD = {"scenarios", "terrain", "density", "richness", "turns", "variety", "rivals"}


def marked(value, markers, path=()):
    """The value with each number replaced by one of its own, which `markers` maps to where it stands."""
    if isinstance(value, dict):
        return {key: marked(item, markers, (*path, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [marked(item, markers, path) for item in value]
    if isinstance(value, int):
        markers[1000 + len(markers)] = path
        return 999 + len(markers)
    return value


def unstated(rules, scenario):
    """Where the numbers stand that the rulebook leaves out. It may hold no others but the sums that it works out."""
    markers = {}
    rules = msgspec.convert(marked(msgspec.to_builtins(rules), markers), Rules)
    scenario = msgspec.convert(marked(msgspec.to_builtins(scenario), markers), Scenario)
    spells = [Spell(season, season.period, season.length) for season in scenario.seasons.values()]
    text = "\n".join(rulebook(rules, scenario, spells))
    stated = {int(number) for number in re.findall("[0-9]+", text)}
    sums = set()
    if stages := rules.stages:
        sums = {stages.count * amount for amount in rules.costs["monument"].values()}
        sums |= {stages.worth(count + 1) for count in range(stages.count)}
    assert stated <= markers.keys() | sums
    # Even odds between equals are no number of the rules.
    assert not re.search(NUMBER_WORDS, text.replace("wins half the time", ""), re.IGNORECASE)
    assert str(scenario.turns) in briefing(rules, scenario, "c1", ["c1"], {})
    paths = [markers[number] for number in markers.keys() - stated]
    return {path[-1] for path in paths if path[0] not in UNTOLD}


def test_the_first_rulebook_states_every_number_in_the_rules_and_no_other():
    assert unstated(STANDARD, STANDARD.scenarios["snow"]) == set()


def test_the_newest_rulebook_does_too_but_for_the_mechanics_that_it_replaces():
    """What each producer likes is listed, and not counted."""
    assert unstated(WORLD.rules, WORLD.rules.scenarios["grassland"]) == {
        "likes",
        "dislikes",
        "growth_period",
        "growth_reserve",
        "monument_per_turn_left",
        "bare_gather_percent",
    }


@pytest.mark.parametrize("name", STANDARD.scenarios)
def test_the_rulebook_is_short_and_tells_only_of_its_own_weather(name):
    scenario = STANDARD.scenarios[name]
    pages = rulebook(STANDARD, scenario)
    assert len(list(itertools.chain(*pages))) < 7_500
    told = [weather for weather in ("drought", "storm") if weather in "".join(pages)]
    assert told == ([scenario.weather.name] if scenario.weather else [])
