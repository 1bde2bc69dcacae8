import pytest

from offworld.worlds.castle.engine.moves import Demolish
from tests.worlds.castle.sandbox import Sandbox, cell, moved


@pytest.mark.parametrize(
    ("kind", "place", "made"),
    [
        ("farm", (2, 2), {"food": 2}),
        ("farm", (4, 2), {"food": 3}),
        ("well", (2, 2), {"water": 2}),
        ("lumber_camp", (3, 2), {"wood": 2}),
        ("lumber_camp", (2, 2), {}),
        ("quarry", (3, 5), {"stone": 2}),
        ("mine", (2, 5), {"ore": 2}),
        ("workshop", (2, 2), {"ore": -2, "tools": 1}),
        ("market", (2, 2), {"influence": 2}),
    ],
)
def test_each_producer_yields_what_the_view_foretold(box, kind, place, made):
    box.place(kind, *place)
    before, income = dict(box.c1.stock), box.view().income()
    box.turn()
    assert moved(box.c1, "production") == made
    assert box.c1.stock == {resource: before[resource] + income[resource] for resource in before}


def test_workshops_stop_when_ore_runs_out(box):
    box.place("workshop", 2, 2)
    box.place("workshop", 4, 4)
    box.c1.stock["ore"] = 3
    box.turn()
    assert (box.c1.stock["ore"], box.c1.stock["tools"]) == (1, 7)


def test_food_and_water_are_staffed_first(box):
    box.people(2)
    for x, kind in enumerate(("market", "well", "workshop", "farm")):
        box.place(kind, x, 0)
    box.turn()
    assert moved(box.c1, "production") == {"food": 2, "water": 2}
    box.turn(Demolish("s5"))
    assert moved(box.c1, "production") == {"water": 2, "ore": -2, "tools": 1}


def test_a_dry_extractor_frees_its_worker(box):
    box.people(2)
    box.state.land.amounts[cell(3, 1)] = 3
    box.place("lumber_camp", 3, 2)
    box.place("lumber_camp", 3, 0)
    box.place("market", 4, 4)
    box.turn()
    assert moved(box.c1, "production") == {"wood": 3}
    box.turn()
    assert moved(box.c1, "production") == {"influence": 2}


def test_a_warehouse_raises_the_store(box):
    box.place("farm", 4, 2)
    box.c1.stock["food"] = 70
    box.turn()
    assert moved(box.c1, "production") == {}
    box.place("warehouse", 2, 2)
    box.c1.stock["food"] = 119
    box.turn()
    assert moved(box.c1, "production") == {"food": 1}


@pytest.mark.parametrize(
    ("scenario", "taken", "harvest", "sick"), [("desert", {"water": -7}, 2, 0), ("snow", {"wood": -2}, 1, 3)]
)
def test_bad_weather_comes_when_announced_and_lasts_five_turns(scenario, taken, harvest, sick):
    box = Sandbox(scenario)
    box.place("farm", 2, 2)
    box.wait(box.view().weather_turns)
    assert moved(box.c1, "weather") == {}
    assert (bool(box.view().weather), box.view().weather_turns) == (True, 5)
    box.wait(1)
    assert box.c1.folk.sick == sick
    box.wait(4)
    assert (moved(box.c1, "weather"), moved(box.c1, "production")) == (taken, {"food": harvest})
    assert box.c1.folk.sick <= sick
    assert not box.view().weather
