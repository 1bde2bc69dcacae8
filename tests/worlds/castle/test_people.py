import pytest

from offworld.worlds.castle.engine.moves import Scout, SetPolicy, TradeOffer
from tests.worlds.castle.sandbox import moved, news


@pytest.mark.parametrize(("population", "normal", "tight"), [(1, 1, 1), (8, 2, 1), (9, 3, 2), (21, 6, 3)])
def test_everyone_eats_and_drinks(box, population, normal, tight):
    box.people(population)
    box.turn()
    assert moved(box.c1, "needs") == {"food": -normal, "water": -normal}
    box.turn(SetPolicy("rationing", "tight"))
    assert moved(box.c1, "needs") == {"food": -tight, "water": -tight}


@pytest.mark.parametrize("resource", ["food", "water"])
def test_a_shortfall_sickens_and_the_third_kills(box, resource):
    box.c1.stock[resource] = 1
    folk, seen = box.c1.folk, []
    for _ in range(3):
        box.turn()
        seen.append((folk.population, folk.sick, folk.hunger))
    assert seen == [(8, 1, 1), (8, 2, 2), (7, 2, 0)]
    assert (box.c1.stock[resource], folk.shortfalls) == (0, 3)


def test_a_good_turn_lowers_hunger(box):
    box.c1.folk.hunger = 2
    box.turn()
    assert box.c1.folk.hunger == 1


def test_illness_and_injury_leave_one_able(box):
    folk = box.c1.folk
    assert (folk.sicken(5), folk.injure(5), folk.able) == (5, 2, 1)


def test_those_without_a_roof_fall_sick_and_nobody_heals(box):
    box.people(10)
    box.wait(7)
    assert box.c1.folk.sick == 2


def test_the_supplied_heal_slowly_and_a_clinic_quickly(box):
    box.c1.folk.sicken(3)
    box.c1.folk.injure(2)
    box.wait(6)
    assert box.c1.folk.able == 4
    box.place("clinic", 2, 2)
    box.wait(3)
    assert (box.c1.folk.able, box.c1.folk.sick, box.c1.folk.injured) == (7, 0, 1)
    box.turn(SetPolicy("rationing", "tight"))
    assert box.c1.folk.injured == 1


@pytest.mark.parametrize(
    ("house", "water", "rationing", "population"),
    [(True, 22, "normal", 9), (False, 22, "normal", 8), (True, 21, "normal", 8), (True, 60, "tight", 8)],
)
def test_growth_takes_a_roof_reserves_and_full_rations(box, house, water, rationing, population):
    if house:
        box.place("house", 2, 2)
    box.c1.stock["water"] = water
    box.c1.policies["rationing"] = rationing
    box.turn()
    box.turn()
    assert box.c1.folk.population == 8
    box.turn()
    assert box.c1.folk.population == population


def test_travellers_die_last(box):
    box.people(2)
    box.c1.stock["water"] = 0
    box.turn(Scout(17, 17))
    box.turn()
    box.turn()
    assert (box.c1.folk.population, box.c1.folk.away, box.view().slots) == (1, 1, 0)
    for _ in range(3):
        box.turn()
    assert (box.c1.folk.population, box.c1.parties) == (0, [])


def test_a_fallen_colony_leaves_the_map_and_its_dealings(box):
    box.ally()
    box.turn(TradeOffer("c2", {"wood": 5}))
    box.people(1, "c2")
    box.c2.stock["food"], box.c2.folk.hunger = 0, 2
    box.turn()
    assert "c2 has died out" in news(box.c3)
    assert (box.c1.allies, box.c1.offers_out, box.c1.stock["wood"]) == ([], [], 50)
    assert box.c2.home not in box.state.land.structures
    assert box.turn(TradeOffer("c2", {"wood": 5})) == ["fallen"]
    assert box.state.ending is None
