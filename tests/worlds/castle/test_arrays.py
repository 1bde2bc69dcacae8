import copy
from collections import defaultdict

import numpy as np
import pytest

from benchmarks.castle_matches import set_up
from offworld.core.episode import Branch
from offworld.core.streams import Stream
from offworld.worlds.castle.arrays import CastleArrays
from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.moves import Build, Diplomacy, Gather, TradeOffer, kind_of
from offworld.worlds.castle.engine.records import DONE, MISSED
from offworld.worlds.castle.rules.standard import STANDARD
from tests.worlds.castle.sandbox import Sandbox
from tests.worlds.castle.test_properties import meddle

pytestmark = pytest.mark.slow

TABLE = ["raider", "trader", "raider", "steward"]


def groups_of(arrays):
    """The orders by their sort, so that the rare sorts are drawn as often as those on a cell."""
    groups = defaultdict(list)
    for number, name in enumerate(arrays.actions):
        words = name.split()
        groups[(words[2], words[-1] == "proposal") if words[0] == "rival" else words[0]].append(number)
    return [np.array(numbers) for numbers in groups.values()]


def draw(groups, flags, stream):
    return int(stream.choice(stream.choice([found for group in groups if len(found := group[flags[group] == 1])])))


def turns(number, scenario="grassland"):
    """Each turn of a lively match, before anyone has moved."""
    match, bots = set_up(TABLE, number, scenario)
    while waiting := match.waiting():
        yield match
        for branch in waiting:
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))


def test_no_order_in_the_mask_is_refused_whatever_came_before_it():
    done = set()
    for number, scenario in enumerate(["grassland", "desert", "snow", "procedural"] * 2):
        arrays, stream = CastleArrays(STANDARD, scenario, 4), Stream(number, "orders")
        match, bots = set_up(TABLE, number, scenario)
        groups = groups_of(arrays)
        while waiting := match.waiting():
            # Bots keep the colonies alive and rich between the turns of random play.
            at_random = stream.chance(35)
            for branch in waiting:
                draft = arrays.draft(view := match.view(branch))
                for _ in range(arrays.steps * at_random):
                    draft.add(draw(groups, draft.observe()["action_mask"], stream))
                match.submit(branch, draft.move if at_random else bots[branch.seat].decide(view))
            for branch in waiting if at_random else ():
                results = match.view(branch).results
                assert {result.code for result in results} <= {DONE, MISSED}, results
                done.update(kind_of(result.action) for result in results)
    assert len(done) == 12


def test_every_first_order_outside_the_mask_is_refused():
    arrays, stream = CastleArrays(STANDARD, "procedural", 4), Stream(1, "orders")
    groups = groups_of(arrays)
    for match in turns(2, "procedural"):
        view = match.view(Branch("c1"))
        outside = 1 - arrays.draft(view).observe()["action_mask"]
        # A refusal changes nothing but the colony's records.
        state = copy.deepcopy(match.state) if view.turn % 7 == 0 else None
        for _ in range(150 if state else 0):
            draft = arrays.draft(view)
            draft.add(draw(groups, outside, stream))
            carry_out(state, state.colonies["c1"], draft.move)
            assert state.colonies["c1"].results[-1].code not in (DONE, MISSED)


def test_hidden_state_changes_no_array():
    arrays = CastleArrays(STANDARD, "grassland", 4)
    for match in turns(3):
        if match.state.turn % 12 == 0:
            twin = copy.deepcopy(match)
            meddle(twin.state, twin.state.colonies["c1"], Stream(1, "hidden"))
            seen = [
                {seat: arrays.draft(each.view(Branch(seat))).observe() for seat in ("c1", "c3")}
                for each in (match, twin)
            ]
            np.testing.assert_equal(seen[0]["c1"], seen[1]["c1"])
            assert not np.array_equal(seen[0]["c3"]["facts"], seen[1]["c3"]["facts"])


@pytest.mark.parametrize("scenario", ["desert", "procedural"])
def test_the_names_say_what_the_numbers_are(scenario):
    box, arrays = Sandbox(), CastleArrays(STANDARD, scenario, 3)
    box.place("wall", 4, 4, "c3")
    box.turn(Diplomacy("c2", "contact"), Build("house", 2, 4))
    box.turn(Gather(1, 3), c2=[TradeOffer("c1", {"wood": 7}, {"ore": 3})])
    draft = arrays.draft(box.view())
    draft.add(arrays.actions.index("build farm 5,2"))
    seen = draft.observe()
    facts = dict(zip(arrays.layouts["facts"].names, seen["facts"], strict=True))
    planes = dict(zip(arrays.layouts["map"].names, seen["map"], strict=True))

    expected = {
        "step": 1,
        "orders left": 1,
        "turn": 3,
        "stock wood": 38,
        "spare wood": 32,
        "population": 8,
        "income water": -2,
        "rising house": 1,
        "working headquarters": 1,
        "military_posture peaceful": 1,
        "last done": 1,
        "last actions food": 4,
        "last needs food": -2,
        "rival 1 contacted": 1,
        "rival 1 offer 1 gives wood": 7,
        "rival 1 offer 1 asks ore": 3,
        "rival 2 unknown": 1,
    }
    assert {name: facts[name] for name in expected} == expected
    places = {
        "house": (2, 4),
        "unfinished": (2, 4),
        "food": (1, 3),
        "wall": (4, 4),
        "rival 2": (4, 4),
        "ordered": (5, 2),
    }
    assert {name: tuple(np.argwhere(planes[name].T).ravel()) for name in places} == places
    assert (planes["amount"][3, 1], planes["on map"].sum()) == (46, 18 * 18)
