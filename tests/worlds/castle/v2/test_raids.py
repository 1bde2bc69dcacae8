import pytest

from offworld.worlds.castle.engine.combat import is_beaten
from offworld.worlds.castle.engine.moves import Raid
from offworld.worlds.castle.engine.records import Party
from tests.worlds.castle.sandbox import moved
from tests.worlds.castle.v2.sandbox import Sandbox


@pytest.mark.parametrize(
    ("raiders", "barracks", "percent"), [(1, 0, 50), (2, 0, 70), (4, 0, 85), (1, 1, 20), (1, 2, 15)]
)
def test_a_raid_wins_as_often_as_the_rulebook_says(raiders, barracks, percent):
    box = Sandbox("raids.luck.point_percent = 10, raids.luck.upset_percent = 15")
    for x in range(barracks):
        box.place("barracks", 12 + x, 5, "c2")
    wins = 0
    for box.state.seed in range(1000):
        wins += not is_beaten(box.state, box.c1, Party("raid", raiders, []), box.c2)
    assert wins / 10 == pytest.approx(percent, abs=4)


def test_barracks_add_up_to_their_limit(box):
    forces = []
    for x in range(3):
        box.place("barracks", x, 8)
        forces.append((box.view().forces["attack"], box.view().forces["defence"]))
    assert forces == [(9, 5), (12, 8), (12, 8)]


def test_a_win_takes_a_share_of_each_good_up_to_its_limit(box):
    box.arm()
    box.c2.stock.update(wood=59, stone=9)
    box.turn(Raid("c2"))
    box.skip(3)
    assert moved(box.c2, "raids") == {"food": -14, "wood": -5}
    box.skip(4)
    assert moved(box.c1, "raids") == {"food": 14, "wood": 5}
