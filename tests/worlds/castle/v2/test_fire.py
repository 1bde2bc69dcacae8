import pytest

from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.calendar import draw_fires
from offworld.worlds.castle.engine.moves import Extinguish
from tests.worlds.castle.v2.sandbox import Sandbox


def alight(box, x, y):
    """A house that caught fire in the turn just played."""
    house = box.place("house", x, y)
    box.c1.fires[box.state.turn] = 0
    box.turn()
    assert house.burning
    return house


@pytest.mark.parametrize(("steps", "catches"), [(1, True), (3, True), (4, False)])
def test_fire_leaps_so_far_whoever_owns_the_structure(box, steps, catches):
    alight(box, 8, 8)
    other = box.place("house", 8 + steps, 8, "c2")
    box.turn()
    assert other.burning == catches


def test_each_fire_takes_only_the_nearest_that_does_not_burn_yet():
    box = Sandbox("damage.fire = 10")
    alight(box, 8, 8)
    others = [box.place("house", *place) for place in ((8, 7), (8, 10), (11, 8))]
    burning = []
    for _ in range(3):
        box.turn()
        burning.append([each.burning for each in others])
    assert burning == [[True, False, False], [True, True, False], [True, True, True]]


def test_it_leaps_over_the_headquarters(box):
    alight(box, 4, 3)
    beyond = box.place("house", 2, 3)
    box.turn()
    assert (beyond.burning, box.c1.estate.structures["s1"].burning) == (True, False)


def test_a_fire_that_is_put_out_at_once_does_not_spread(box):
    house = alight(box, 8, 8)
    other = box.place("house", 9, 8)
    box.turn(Extinguish(house.id))
    assert not other.burning


def test_fires_come_at_uneven_times_about_as_often_as_stated():
    scenario = WORLD.rules.scenarios["grassland"]
    turns = [list(draw_fires(WORLD.rules, scenario, Stream(seed))) for seed in range(100)]
    gaps = [each[1] - each[0] for each in turns]
    assert len(set(gaps)) > 2
    assert sum(gaps) / len(gaps) == pytest.approx(scenario.fire_period, rel=0.15)
