import pytest

from offworld.worlds.castle.engine.land import PartySighting, Sighting
from offworld.worlds.castle.engine.moves import Build, Demolish, Diplomacy, Gather, Scout
from offworld.worlds.castle.text.known_map import known_map
from tests.worlds.castle.sandbox import Sandbox, cell


def sees(colony, x, y):
    return bool(colony.chart.visible >> cell(x, y) & 1)


@pytest.mark.parametrize(("kind", "radius"), [("house", 2), ("watchtower", 7)])
def test_sight_around_structures(box, kind, radius):
    assert (sees(box.c1, 8, 3), sees(box.c1, 9, 3), sees(box.c1, 6, 6)) == (True, False, False)
    structure = box.place(kind, 8, 3)
    assert (sees(box.c1, 8 + radius, 3), sees(box.c1, 9 + radius, 3)) == (True, False)
    box.turn(Demolish(structure.id))
    assert not sees(box.c1, 9, 3)


@pytest.mark.parametrize(("scenario", "turns"), [("grassland", 6), ("snow", 10)])
def test_a_scout_is_away_for_the_whole_journey(scenario, turns):
    box = Sandbox(scenario)
    box.turn(Scout(12, 3))
    for _ in range(turns - 1):
        assert box.c1.folk.away == 1
        box.turn()
    assert (box.c1.folk.away, box.c1.parties) == (0, [])
    assert box.c1.rivals["c2"].home == cell(14, 3)
    assert [box.c1.chart.known >> cell(10, y) & 1 for y in (5, 6)] == [1, 0]


def test_a_party_is_seen_only_where_there_is_sight(box):
    box.turn(Scout(12, 3))
    assert box.c2.chart.parties == []
    box.turn()
    assert (box.c2.chart.parties, box.c3.chart.parties) == ([PartySighting("c1", "scout", cell(9, 3))], [])


def test_the_last_able_colonist_cannot_scout(box):
    box.people(2)
    assert box.turn(Scout(9, 9), Scout(9, 9)) == ["ok", "nobody_to_send"]


def test_a_colony_remembers_what_it_last_saw_and_when(box):
    tower = box.place("watchtower", 8, 3)
    box.turn()
    box.turn(Demolish(tower.id))
    box.turn(c2=[Gather(10, 3), Build("house", 12, 3)])
    assert "wood: 3,1=50 10,3=6(t2)" in known_map(box.view())
    assert cell(12, 3) not in box.c1.chart.structures
    box.place("watchtower", 8, 3)
    assert "wood: 3,1=50 10,3=4" in known_map(box.view())
    assert box.c1.chart.structures[cell(12, 3)] == Sighting("c2", "house", "unfinished")


def test_work_on_a_cell_that_changed_unseen_is_a_miss_and_shows_the_cell(box):
    tower = box.place("watchtower", 8, 3)
    box.place("farm", 7, 3)
    box.turn(Demolish(tower.id))
    box.state.dig(cell(10, 3), 6)
    box.place("wall", 11, 3, "c2")
    assert box.turn(Gather(10, 3), Build("house", 11, 3)) == ["missed", "missed"]
    assert box.turn(Gather(10, 3), Build("house", 11, 3)) == ["nothing_there", "not_free"]


def test_allies_share_sight_while_allied(box):
    box.ally()
    assert (sees(box.c1, 17, 3), sees(box.c2, 0, 3), sees(box.c3, 17, 3)) == (True, True, False)
    box.turn(Diplomacy("c2", "declare_war"))
    assert not sees(box.c1, 17, 3)
