import pytest

from offworld.worlds.castle.engine.moves import Build, Demolish, Gather, Message, Scout, SetPolicy, Wait
from tests.worlds.castle.sandbox import Sandbox, cell, moved


@pytest.mark.parametrize(
    ("place", "gathered"),
    [
        ((1, 3), {"food": 4}),
        ((6, 3), {"water": 4}),
        ((3, 1), {"wood": 2}),
        ((3, 6), {"stone": 2}),
        ((1, 5), {"ore": 2}),
    ],
)
def test_materials_are_gathered_at_half_without_their_extractor(box, place, gathered):
    assert box.turn(Gather(*place)) == ["ok"]
    assert moved(box.c1, "actions") == gathered


def test_any_working_extractor_gives_full_gathers_of_its_own_material(box):
    box.place("lumber_camp", 5, 5)
    box.turn(Gather(3, 1), Gather(3, 6))
    assert moved(box.c1, "actions") == {"wood": 4, "stone": 2}
    assert box.state.land.amounts[cell(3, 1)] == 46
    assert (box.c1.tally.gathers, box.c1.tally.half_gathers) == (2, 1)


def test_a_scout_gathers_nothing(box):
    box.turn(Scout(17, 17), Gather(1, 3))
    assert moved(box.c1, "actions") == {"food": 3 - 12}


def test_gathering_is_cut_to_the_room_in_store(box):
    box.c1.stock["food"] = 69
    assert box.turn(Gather(1, 3), Gather(1, 3)) == ["ok", "store_full"]
    assert box.state.land.amounts[cell(1, 3)] == 49


def test_a_spent_deposit_leaves_free_land(box):
    box.state.land.amounts[cell(1, 3)] = 3
    assert box.turn(Gather(1, 3), Gather(1, 3)) == ["ok", "missed"]
    assert moved(box.c1, "actions") == {"food": 3}
    assert box.c1.tally.refused == 0
    assert box.turn(Gather(1, 3), Build("farm", 1, 3)) == ["nothing_there", "ok"]


def test_reach_is_five_steps_from_working_structures(box):
    assert box.turn(Build("farm", 9, 3), Build("farm", 8, 3)) == ["out_of_reach", "ok"]
    assert box.turn(Gather(10, 3)) == ["out_of_reach"]
    box.turn()
    assert box.turn(Gather(10, 3), Build("farm", 12, 3)) == ["ok", "unexplored"]
    assert box.turn(Build("farm", 9, 3)) == ["ok"]
    assert box.c1.tally.outposts == 1
    assert box.turn(Demolish("s2"), Gather(10, 3)) == ["ok", "out_of_reach"]


@pytest.mark.parametrize(
    ("action", "code"),
    [
        (Build("house", 6, 3), "not_free"),
        (Build("house", 1, 3), "not_free"),
        (Build("house", 3, 3), "not_free"),
        (Build("house", -1, 3), "off_map"),
        (Build("monument", 4, 4), "cannot_afford"),
        (Build("headquarters", 4, 4), "not_buildable"),
        (Gather(10**14, 0), "off_map"),
        (Gather(4, 4), "nothing_there"),
        (Demolish("s1"), "headquarters"),
        (Demolish("s9"), "no_such_structure"),
        (Scout(3, 3), "already_there"),
        (SetPolicy("rationing", "defensive"), "bad_value"),
        (SetPolicy("rationing", "normal"), "no_change"),
    ],
)
def test_a_refused_action_uses_its_slot_and_changes_nothing(box, action, code):
    idle = Sandbox()
    idle.turn()
    assert box.turn(action, action, Gather(1, 3)) == [code, code, "no_action_left"]
    assert (box.c1.stock, box.c1.folk, box.c1.estate.cells) == (idle.c1.stock, idle.c1.folk, idle.c1.estate.cells)
    assert (box.c1.tally.attempted, box.c1.tally.refused) == (3, 3)


def test_one_able_colonist_has_one_action_and_waiting_and_messages_use_none(box):
    box.meet()
    box.c1.folk.sicken(99)
    codes = box.turn(Wait(), Message("c2", "hello"), Gather(1, 3), Gather(1, 3))
    assert codes == ["ok", "ok", "ok", "no_action_left"]
    assert moved(box.c1, "actions") == {"food": 1}


@pytest.mark.parametrize(("kind", "turns"), [("house", 3), ("wall", 2)])
def test_building_is_paid_at_once_and_takes_turns(box, kind, turns):
    box.turn(Build(kind, 4, 4))
    assert moved(box.c1, "actions") == {resource: -n for resource, n in box.state.rules.costs[kind].items()}
    for _ in range(turns - 1):
        assert box.c1.estate.working[kind] == 0
        box.turn()
    assert box.c1.estate.working[kind] == 1


def test_of_two_colonies_building_on_one_cell_the_later_pays_nothing(box):
    box.place("farm", 8, 4)
    box.place("farm", 10, 4, "c2")
    box.turn(Build("house", 9, 4), c2=[Build("house", 9, 4)])
    outcomes = sorted((colony.results[0].code, colony.stock["wood"]) for colony in (box.c1, box.c2))
    assert outcomes == [("missed", 50), ("ok", 38)]


def test_colonies_take_turns_to_act_first(box):
    firsts = []
    for _ in range(3):
        firsts.append(box.state.living[0].id)
        box.turn()
    assert sorted(firsts) == ["c1", "c2", "c3"]


def test_a_policy_holds_for_three_turns(box):
    assert box.turn(SetPolicy("rationing", "tight"), SetPolicy("military_posture", "defensive")) == ["ok", "ok"]
    assert [box.turn(SetPolicy("rationing", "normal"))[0] for _ in range(3)] == ["too_soon", "too_soon", "ok"]
