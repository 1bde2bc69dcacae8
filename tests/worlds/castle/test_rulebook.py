import itertools
import re

import msgspec
import pytest

from offworld.worlds.castle.rules import Rules, Scenario
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.text.rulebook import briefing, rulebook

NUMBER_WORDS = r"\b(two|three|four|five|six|seven|eight|nine|ten|twice|half|third|quarter|fifth)\b"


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


def test_the_rulebook_states_every_number_in_the_rules_and_no_other():
    markers = {}
    rules = msgspec.convert(marked(msgspec.to_builtins(STANDARD), markers), Rules)
    scenario = msgspec.convert(marked(msgspec.to_builtins(STANDARD.scenarios["snow"]), markers), Scenario)
    text = "\n".join(rulebook(rules, scenario))
    stated = {int(number) for number in re.findall("[0-9]+", text)}
    assert stated <= markers.keys()
    assert not re.search(NUMBER_WORDS, text, re.IGNORECASE)
    # These shape the map, which the player sees for itself. The number of turns is in the briefing.
    unstated = {markers[number][0] for number in markers.keys() - stated}
    assert unstated == {"scenarios", "terrain", "density", "richness", "turns"}
    assert str(scenario.turns) in briefing(rules, scenario, "c1", ["c1"])


@pytest.mark.parametrize("name", STANDARD.scenarios)
def test_the_rulebook_is_short_and_tells_only_of_its_own_weather(name):
    scenario = STANDARD.scenarios[name]
    pages = rulebook(STANDARD, scenario)
    assert len(list(itertools.chain(*pages))) < 7_500
    told = [weather for weather in ("drought", "storm") if weather in "".join(pages)]
    assert told == ([scenario.weather.name] if scenario.weather else [])
