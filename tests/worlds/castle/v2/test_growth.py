"""Births follow the surplus, and a shortage strikes a share of the people."""

import pytest

from offworld.worlds.castle.engine.moves import SetPolicy
from tests.worlds.castle.v2.sandbox import Sandbox


@pytest.mark.parametrize(("food", "water", "rise"), [(500, 500, 3), (18, 500, 2), (500, 17, 1), (9, 9, 0)])
def test_growth_rises_by_the_lesser_supply_left_for_each_person(box, food, water, rise):
    box.place("house", 2, 2)
    box.c1.stock.update(food=food, water=water)
    box.turn()
    assert box.c1.growth == rise


def test_what_is_left_over_from_a_birth_counts_toward_the_next(box):
    box.place("house", 2, 2)
    seen = []
    for _ in range(8):
        box.turn()
        seen.append(box.c1.folk.population)
    assert seen == [8, 8, 9, 9, 9, 10, 10, 11]
    assert "Growth 0/8 (+3)." in box.shown()


def test_growth_halts_without_room_and_on_tight_rations(box):
    box.skip(5)
    assert "Growth 0/8 (no room)." in box.shown()
    box.place("house", 2, 2)
    box.turn(SetPolicy("rationing", "tight"))
    box.skip(5)
    assert "Growth 0/8 (rationed)." in box.shown()
    assert box.c1.folk.population == 8


@pytest.mark.parametrize(("people", "victims"), [(3, 1), (8, 2), (13, 3)])
def test_a_shortage_sickens_a_share_and_at_last_kills_as_many(box, people, victims):
    box.people(people)
    box.c1.estate.housing, box.c1.stock["food"] = people, 0
    box.turn()
    assert box.c1.folk.sick == victims
    box.skip(2)
    assert (box.c1.folk.population, box.c1.folk.hunger) == (people - victims, 0)
    assert box.view().score_parts["shortages"] == -3


def test_rest_heals_a_share(box):
    box.c1.folk.sicken(5)
    box.skip(box.state.rules.people.recovery_period)
    assert box.c1.folk.sick == 3


def test_the_last_colony_alive_plays_on_and_the_dead_keep_no_stock_points():
    box = Sandbox(colonies=2, turns=40)
    box.c2.stock["food"] = 0
    box.skip(39)
    assert (box.c2.folk.population, box.state.ending) == (0, None)
    assert box.view("c2").score_parts["stock"] == 0
    assert "Final scores" not in box.shown("c2")
    box.turn()
    assert box.state.ending == "turns"
