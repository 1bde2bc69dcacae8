"""What producers make: falling returns, knacks, the order of jobs, and upkeep."""

import pytest

from offworld.worlds.castle.engine.moves import Demolish, SetJobs, SetPolicy
from tests.worlds.castle.sandbox import moved
from tests.worlds.castle.v2.sandbox import Sandbox


def place(box, kind, count, row=8):
    return [box.place(kind, x, row) for x in (0, 1, 2, 3, 9, 10, 11, 12, 13)[:count]]


def made(box, *actions):
    box.turn(*actions)
    return moved(box.c1, "production")


def test_returns_fall_with_the_older_jobs_of_a_kind_but_not_below_a_unit(box):
    box.people(9)
    box.place("house", 2, 2)
    wells = place(box, "well", 9)
    assert made(box) == {"water": 4 + 4 + 3 + 3 + 2 + 2 + 1 + 1 + 1}
    assert made(box, Demolish(wells[0].id), Demolish(wells[1].id)) == {"water": 4 + 4 + 3 + 3 + 2 + 2 + 1}
    assert f"well 7 (+{box.c1.crew.output['water']}, next +1)" in box.shown()


def test_workshops_are_spared(box):
    place(box, "workshop", 4)
    assert made(box) == {"ore": -8, "tools": 4}


@pytest.mark.parametrize("falloff", [0, 2])
@pytest.mark.parametrize(("knack", "wood"), [(2, 6), (-2, 2), (-9, 1)])
def test_a_knack_changes_what_an_extractor_digs_and_leaves_a_unit(falloff, knack, wood):
    box = Sandbox(f"falloff = {falloff}", knack={"wood": knack})
    assert f"lumber_camp 0 (next +{wood})" in box.shown()
    box.place("lumber_camp", 3, 2)
    assert made(box) == {"wood": wood}
    assert f"3,1={50 - wood}" in box.shown()


def test_set_jobs_staffs_some_first_pauses_others_and_replaces_the_last_order(box):
    box.people(2)
    for row, kind in enumerate(("farm", "well", "market"), 8):
        place(box, kind, 1, row)
    assert made(box, SetJobs(first=["market"])) == {"food": 4, "influence": 2}
    assert made(box, SetJobs(first=["farm"], paused=["farm", "market"])) == {"water": 4}
    assert "farm 0 of 1 (paused" in box.shown()
    assert made(box, SetJobs()) == {"food": 4, "water": 4}


def test_a_job_that_opens_while_its_kind_is_paused_is_not_staffed(box):
    box.turn(SetJobs(paused=["well"]))
    place(box, "well", 3)
    assert (made(box), box.c1.crew.worth) == ({}, 0)
    assert made(box, SetJobs()) == {"water": 4 + 4 + 3}


def test_set_jobs_takes_no_action_and_only_kinds_with_jobs(box):
    policies = SetPolicy("rationing", "tight"), SetPolicy("military_posture", "defensive")
    assert box.turn(*policies, SetJobs(), SetJobs(["house"])) == ["ok", "ok", "ok", "no_such_job"]


def test_upkeep_counts_staffed_jobs_barracks_and_the_posture(box):
    place(box, "well", 6)
    place(box, "barracks", 2, row=9)
    box.turn(SetPolicy("military_posture", "defensive"))
    assert moved(box.c1, "upkeep") == {"wood": -1, "tools": -1, "food": -5}
    box.people(5)
    box.turn()
    assert moved(box.c1, "upkeep") == {"wood": -1, "food": -5}
    box.turn(SetJobs(paused=["well"]))
    assert moved(box.c1, "upkeep") == {"food": -5}


@pytest.mark.parametrize(("lacking", "water"), [((), 18), (("tools",), 14), (("wood", "tools"), 9)])
def test_each_unpaid_good_cuts_the_next_turn_and_no_other(box, lacking, water):
    place(box, "well", 6)
    box.c1.stock.update(dict.fromkeys(lacking, 0))
    assert made(box) == {"water": 18}
    assert (f"Upkeep unpaid: {', '.join(lacking)}." in box.shown()) == bool(lacking)
    assert box.view().income()["water"] == water - 2
    box.c1.stock.update(wood=9, tools=9)
    assert [made(box), made(box)] == [{"water": water}, {"water": 18}]


def test_the_loss_never_turns_output_into_a_debt():
    box = Sandbox("upkeep.loss_percent = 80")
    place(box, "well", 6)
    box.c1.stock.update(wood=0, tools=0)
    box.turn()
    assert made(box) == {}
