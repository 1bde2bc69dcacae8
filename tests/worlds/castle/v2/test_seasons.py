import re
from itertools import pairwise

import pytest

from offworld.core.episode import Branch
from offworld.worlds.castle import WORLD
from tests.worlds.castle.sandbox import moved, news
from tests.worlds.castle.v2.sandbox import DROUGHT, WINTER


@pytest.mark.parametrize(
    ("weather", "made", "firewood"), [(WINTER, {"water": 4}, {"wood": -3}), (DROUGHT, {"food": 2}, {})]
)
def test_a_season_lasts_as_forecast_and_the_income_shown_is_right(box, weather, made, firewood):
    box.place("farm", 2, 2)
    box.place("well", 2, 4)
    box.weather(weather, 2, 3)
    for turn in range(1, 5):
        expected = {good: box.c1.stock[good] + change for good, change in box.view().income().items()}
        box.turn()
        assert moved(box.c1, "production") == (made if turn in (2, 3) else {"food": 4, "water": 4})
        assert moved(box.c1, "needs") == {"food": -2, "water": -2} | (firewood if turn in (2, 3) else {})
        assert box.c1.stock == expected


def test_firewood_is_as_vital_as_food(box):
    box.weather(WINTER, 1, 9)
    box.c1.stock["wood"] = 5
    box.turn()
    assert box.c1.folk.shortfalls == 0
    box.turn()
    assert (box.c1.stock["wood"], box.c1.folk.hunger, box.c1.folk.shortfalls) == (0, 1, 1)
    assert news(box.c1) == "firewood ran short, and 2 fell sick"
    box.skip(2)
    assert box.c1.folk.population == 6


def test_a_turn_that_lacks_both_food_and_firewood_is_one_shortage(box):
    box.weather(WINTER, 1, 9)
    box.c1.stock.update(wood=0, food=0)
    box.turn()
    assert (box.c1.folk.hunger, box.c1.folk.shortfalls) == (1, 1)


@pytest.mark.parametrize("scenario", WORLD.scenarios)
def test_the_rulebook_and_the_forecast_give_the_spells_that_come(scenario):
    calendars = set()
    for seed in range(8):
        match = WORLD.start(seed, WORLD.resolve({"scenario": scenario}), 1)
        spells = match.state.spells
        assert all(earlier.last < later.first for earlier, later in pairwise(spells))
        told = re.findall(r"A (\w+) comes in turns ([-0-9, ]+)\.", "".join(match.rulebook("c1")))
        assert {(name, span) for name, spans in told for span in spans.split(", ")} == {
            (each.weather.name, f"{each.first}-{each.last}") for each in spells
        }
        assert f"{spells[0].weather.name} {spells[0].first}-{spells[0].last}" in match.observe(Branch("c1"))
        calendars.add(tuple(each.first for each in spells))
    assert len(calendars) > 1
