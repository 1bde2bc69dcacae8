"""Where a structure goes when its order names no cell."""

import pytest

from offworld.worlds.castle.engine.moves import Build, Gather
from tests.worlds.castle.sandbox import RIVER_X, cell
from tests.worlds.castle.v2.sandbox import Sandbox, orders


def built(box, kind):
    assert box.turn(Build(kind)) == ["ok"]
    return list(box.c1.estate.structures.values())[-1].cell


def test_a_structure_goes_near_home_and_beside_no_other(box):
    grid = box.state.grid
    cells = [box.c1.home, *(built(box, "house") for _ in range(4))]
    assert [grid.distance(box.c1.home, each) for each in cells[1:]] == [2] * 4
    assert min(grid.distance(one, other) for one in cells for other in cells if one != other) > 1
    assert f"Began: house {grid.name(cells[-1])}" in box.shown()


def test_a_farm_goes_by_the_river(box):
    x, _ = box.state.grid.xy(built(box, "farm"))
    assert abs(x - RIVER_X) <= box.state.rules.river_range


@pytest.mark.parametrize(("kind", "deposit"), [("lumber_camp", (3, 1)), ("quarry", (3, 6)), ("mine", (1, 5))])
def test_an_extractor_goes_beside_its_deposit(box, kind, deposit):
    assert box.state.grid.distance(built(box, kind), cell(*deposit)) == 1


def test_an_extractor_takes_the_fuller_deposit(box):
    box.place("watchtower", 8, 3)
    box.state.dig(cell(3, 1), 48)
    box.turn()
    assert box.state.grid.distance(built(box, "lumber_camp"), cell(10, 3)) == 1


def test_an_extractor_with_no_known_deposit_is_refused_and_costs_nothing(box):
    box.state.dig(cell(3, 1), 50)
    box.place("house", 5, 3)
    assert box.turn(Build("lumber_camp")) == ["no_site"]
    assert box.c1.stock["wood"] == 100


def test_a_queued_build_on_a_taken_cell_moves_nearby_and_an_action_does_not(box):
    box.place("house", 2, 2)
    assert box.turn(Build("farm", 2, 2), orders(Build("well", 2, 2))) == ["not_free", "ok"]
    assert box.state.grid.distance(box.c1.estate.structures["s3"].cell, cell(2, 2)) == 1


def test_nobody_builds_on_a_rivals_home_land_and_only_what_is_seen_of_it_is_known():
    box = Sandbox("home_range = 5")
    assert not box.c1.chart.taken & ~box.c1.chart.known
    assert box.turn(Build("farm", 9, 3)) == ["out_of_reach"]
    box.place("house", 8, 3)
    assert box.turn(Build("farm", 9, 3), Build("farm", 9, 4)) == ["not_free", "ok"]
    assert box.turn(Gather(10, 3)) == ["ok"]
