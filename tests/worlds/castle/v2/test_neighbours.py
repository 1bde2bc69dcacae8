"""What a producer's neighbours do to it, and whose land is whose."""

import pytest
from msgspec.structs import replace

from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.moves import Build, Demolish
from offworld.worlds.castle.rules import Neighbours
from offworld.worlds.castle.rules.variety import draw_rules
from offworld.worlds.castle.text.known_map import known_map
from tests.worlds.castle import sandbox
from tests.worlds.castle.sandbox import cell, moved
from tests.worlds.castle.v2.sandbox import RULES, Sandbox, codes, orders

EFFECTS = {"well": {"house": 1, "market": 1, "warehouse": -1}}


@pytest.fixture
def box():
    box = Sandbox.__new__(Sandbox)
    sandbox.Sandbox.__init__(box, rules=replace(RULES, neighbours=Neighbours(2, 2, 1, EFFECTS)))
    box.place("well", 1, 1)
    return box


def water(box):
    box.turn()
    return moved(box.c1, "production")["water"]


@pytest.mark.parametrize(
    ("beside", "made"),
    [
        ([], 4),
        ([("house", 1, 2)], 5),
        ([("house", 1, 2), ("house", 2, 2)], 5),
        ([("house", 1, 2), ("market", 2, 2)], 6),
        ([("house", 1, 2), ("warehouse", 0, 0)], 4),
        ([("house", 2, 3), ("wall", 1, 2)], 4),
    ],
)
def test_each_kind_within_two_steps_counts_once(box, beside, made):
    for kind, x, y in beside:
        box.place(kind, x, y)
    assert water(box) == made


def test_a_neighbour_counts_only_while_it_works_and_only_for_its_owner(box):
    box.place("market", 0, 1, colony="c2")
    box.turn(Build("house", 1, 2))
    assert [water(box), water(box)] == [4, 5]
    house = box.state.land.structures[cell(1, 2)]
    box.state.harm(house, 40)
    assert water(box) == 4
    warehouse = box.place("warehouse", 0, 0)
    assert water(box) == 3
    box.turn(Demolish(warehouse.id))
    assert moved(box.c1, "production")["water"] == 4


def test_the_map_shows_each_kind_and_what_it_makes(box):
    box.place("house", 1, 2)
    box.turn()
    lines = known_map(box.view())
    assert "well: s2@1,1(+5)" in lines
    assert [line.split()[2] for line in lines if line.startswith((" 1  ", " 2  "))] == ["W", "U"]


def test_a_seed_draws_each_producers_likes_and_the_rulebook_lists_them():
    first, other = (draw_rules(WORLD.rules, seed).neighbours for seed in (1, 2))
    assert first == draw_rules(WORLD.rules, 1).neighbours != other
    text = "".join(WORLD.start(1, WORLD.resolve({}), 4).rulebook("c1"))
    for kind, effects in first.effects.items():
        assert kind not in effects and sorted(effects.values()) == [-1] * first.dislikes + [1] * first.likes
        assert f"- {kind} likes {', '.join(each for each in effects if effects[each] > 0)}; dislikes" in text


def test_nobody_builds_on_a_rivals_home_land_and_a_queue_moves_aside():
    box = Sandbox("home_range = 5")
    box.place("watchtower", 7, 2)
    assert box.turn(Build("farm", 9, 3), Build("farm", 8, 3)) == ["not_free", "ok"]
    assert "x" in known_map(box.view())[6]
    box.turn(orders(Build("house", 10, 2)))
    house = list(box.c1.estate.structures.values())[-1]
    assert codes(box.c1) == ["ok"] and box.state.grid.distance(house.cell, cell(10, 2)) == 1
    assert box.state.grid.distance(house.cell, box.c2.home) > 5


def test_a_queue_says_what_holds_it_up():
    box = Sandbox()
    box.turn(orders(Build("farm"), keep={"wood": 100}))
    assert "Queue (held up: too little stock to spare): build farm" in box.shown()
    box.turn(orders(keep={}))
    assert "Queue" not in box.shown()
