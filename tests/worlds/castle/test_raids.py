import pytest

from offworld.worlds.castle.engine.combat import attack, defence
from offworld.worlds.castle.engine.moves import Build, Diplomacy, DiplomacyRespond, Raid, Scout, SetPolicy
from offworld.worlds.castle.engine.records import Party
from tests.worlds.castle.sandbox import moved


@pytest.fixture
def armed(box):
    """c1 has found c2, eleven steps away, and may raid."""
    box.turn(Scout(12, 3), SetPolicy("military_posture", "expansionist"))
    box.wait(9)
    return box


def test_no_raid_in_the_first_ten_turns(box):
    box.turn(Scout(12, 3), SetPolicy("military_posture", "defensive"))
    box.wait(8)
    assert [box.turn(Raid("c2")), box.turn(Raid("c2"))] == [["truce"], ["ok"]]


def test_a_raid_needs_a_found_target_a_posture_and_no_party_out(armed):
    assert armed.turn(Raid("c3"), c2=[Raid("c1")]) == ["not_found"]
    assert armed.c2.results[0].code == "peaceful"
    assert armed.turn(Raid("c2"), Raid("c2")) == ["ok", "party_out"]


def test_an_ally_cannot_be_raided(armed):
    armed.ally()
    assert armed.turn(Raid("c2")) == ["wrong_relation"]


def test_a_declared_war_saves_the_influence(armed):
    armed.turn(Diplomacy("c2", "declare_war"), Raid("c2"))
    assert moved(armed.c1, "actions") == {"food": -6}


def test_a_stronger_party_is_seen_coming_then_loots_injures_and_damages(armed):
    house = armed.c2.estate.structures["s1"]
    armed.c2.stock["stone"] = 4
    armed.turn(Raid("c2"))
    assert (moved(armed.c1, "actions"), armed.c1.folk.able) == ({"food": -6, "influence": -3}, 5)
    armed.wait(2)
    assert [party.errand for party in armed.c2.chart.parties] == ["raid"]
    assert armed.c2.rivals["c1"].relation == "unknown"
    armed.wait(1)
    assert moved(armed.c2, "raids") == {"food": -14, "wood": -20, "stone": -4}
    assert (armed.c2.folk.injured, house.condition, armed.c2.rivals["c1"].relation) == (3, 65, "war")
    armed.wait(3)
    armed.c1.stock["food"] = 20
    armed.turn()
    assert (moved(armed.c1, "raids"), armed.c1.folk.able) == ({"food": 14, "wood": 20, "stone": 4}, 8)


def test_an_attack_that_only_equals_the_defence_comes_home_injured(armed):
    armed.place("barracks", 14, 5, "c2")
    armed.place("wall", 14, 1, "c2")
    armed.wait(1)
    armed.turn(Raid("c2"), c2=[SetPolicy("military_posture", "defensive")])
    armed.wait(7)
    assert (armed.c1.folk.injured, armed.c1.tally.raids_lost) == (3, 1)
    assert (armed.c2.folk.injured, armed.c2.stock["wood"]) == (0, 50)


def test_the_best_defence_equals_the_best_attack(box):
    for x, kind in enumerate(("barracks", "barracks", "wall", "wall", "wall", "gate")):
        box.place(kind, x, 0)
    raids, estate = box.state.rules.raids, box.c1.estate
    assert attack(raids, raids.party, estate, "expansionist") == defence(raids, 99, estate, "defensive") == 11


def test_peace_turns_raiders_back(armed):
    armed.turn(Diplomacy("c2", "declare_war"))
    armed.turn(Raid("c2"), c2=[Diplomacy("c1", "peace")])
    armed.turn(DiplomacyRespond("p1", True))
    assert (armed.c1.parties, armed.c1.folk.able, armed.c2.stock["wood"]) == ([], 8, 50)


def test_a_raid_strikes_a_monument_first_and_stalls_it(armed):
    armed.place("house", 14, 5, "c2")
    armed.c2.stock.update(armed.state.rules.costs["monument"])
    armed.turn(Raid("c2"), c2=[Build("monument", 15, 4)])
    armed.wait(15)
    monument = armed.c2.estate.structures["s3"]
    assert (monument.condition, monument.build_left, armed.state.ending) == (65, 8, None)


@pytest.mark.parametrize("first", ["c1", "c2"])
def test_a_raid_ordered_as_the_target_accepts_peace_never_strikes(armed, first):
    armed.turn(Diplomacy("c2", "declare_war"))
    armed.turn(Diplomacy("c2", "peace"))
    armed.state.living.sort(key=lambda colony: colony.id != first)
    assert armed.turn(Raid("c2"), c2=[DiplomacyRespond("p1", True)]) == ["ok" if first == "c1" else "missed"]
    assert (armed.c1.parties, armed.c1.rivals["c2"].relation) == ([], "contacted")


@pytest.mark.parametrize("first", ["c1", "c2"])
def test_people_who_come_home_as_raiders_arrive_defend_whoever_acts_first(box, first):
    box.people(12, "c2")
    box.c2.policies["military_posture"] = "defensive"
    box.c1.parties.append(Party("raid", 3, [box.c1.home, box.c2.home, box.c1.home], "c2"))
    box.c2.parties.append(Party("scout", 1, [box.c2.home, box.c2.home + 1, box.c2.home], step=1))
    box.c1.folk.able, box.c1.folk.away, box.c2.folk.able, box.c2.folk.away = 5, 3, 11, 1
    box.state.living.sort(key=lambda colony: colony.id != first)
    box.turn()
    assert (box.c1.tally.raids_won, box.c1.tally.raids_lost) == (0, 1)


def test_raids_that_arrive_together_meet_the_same_defence(box):
    box.people(12, "c2")
    box.c2.policies["military_posture"] = "defensive"
    box.c1.policies["military_posture"] = "expansionist"
    for colony in (box.c1, box.c3):
        colony.parties.append(Party("raid", 3, [colony.home, box.c2.home, colony.home], "c2"))
        colony.folk.able, colony.folk.away = 5, 3
    box.state.living.sort(key=lambda colony: colony.id)
    box.turn()
    assert (box.c1.tally.raids_won, box.c3.tally.raids_lost) == (1, 1)
