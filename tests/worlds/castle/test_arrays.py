import copy
from collections import defaultdict
from itertools import islice

import numpy as np
import pytest

from offworld.core.episode import Branch
from offworld.core.streams import Stream
from offworld.worlds.castle import VERSIONS
from offworld.worlds.castle.arrays import CastleArrays
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.agenda import Agenda
from offworld.worlds.castle.engine.moves import Build, Diplomacy, Gather, Message, PactOffer, Term, TradeOffer, kind_of
from offworld.worlds.castle.engine.records import DONE, MISSED
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.standard import STANDARD
from tests.worlds.castle.drawn_rules import drawn_changes
from tests.worlds.castle.sandbox import Sandbox
from tests.worlds.castle.test_properties import meddle

pytestmark = pytest.mark.slow

TABLE = ["raider", "trader", "raider", "steward"]
EACH_VERSION = pytest.mark.parametrize("world", VERSIONS, ids=lambda world: world.id)


def groups_of(arrays):
    """The orders by their sort, so that the rare sorts are drawn as often as those on a cell."""
    groups = defaultdict(list)
    for number, name in enumerate(arrays.actions):
        words = name.split()
        groups[(words[2], words[-1] == "proposal", "pact" in words) if words[0] == "rival" else words[0]].append(number)
    return [np.array(numbers) for numbers in groups.values()]


def draw(groups, flags, stream):
    return int(stream.choice(stream.choice([found for group in groups if len(found := group[flags[group] == 1])])))


def set_up(world, number, scenario):
    """A lively match, with its bots and its arrays."""
    options = world.resolve({"scenario": scenario})
    match = world.start(number, options, 4)
    bots = {seat: world.bot(name, Stream(number, seat)) for seat, name in zip(match.seats, TABLE, strict=True)}
    return match, bots, world.arrays(options, 4)


def turns(match, bots):
    """Each turn on which c1 is asked, before anyone has moved."""
    while waiting := match.waiting():
        if Branch("c1") in waiting:
            yield match
        for branch in waiting:
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))


@pytest.mark.parametrize(("world", "kinds"), [(VERSIONS[0], 12), (VERSIONS[1], 17)])
def test_no_order_in_the_mask_is_refused_whatever_came_before_it(world, kinds):
    done = set()
    for number, scenario in enumerate(["grassland", "desert", "snow", "procedural"] * 2):
        match, bots, arrays = set_up(world, number, scenario)
        groups, stream = groups_of(arrays), Stream(number, "orders")
        while waiting := match.waiting():
            # Bots keep the colonies alive and rich between the turns of random play.
            at_random, turn, moves = stream.chance(35), match.state.turn, {}
            for branch in waiting:
                draft = arrays.draft(view := match.view(branch))
                for _ in range(arrays.steps * at_random):
                    draft.add(draw(groups, draft.observe()["action_mask"], stream))
                moves[branch] = draft.move if at_random else bots[branch.seat].decide(view)
            for branch, move in moves.items():
                match.submit(branch, move)
            for branch in waiting if at_random else ():
                results = list(match.turns())[turn - 1][1][branch.seat][: len(moves[branch])]
                assert {result.code for result in results} <= {DONE, MISSED}, results
                done.update(kind_of(result.action) for result in results)
    assert len(done) == kinds


@EACH_VERSION
def test_every_first_order_outside_the_mask_is_refused(world):
    match, bots, arrays = set_up(world, 2, "procedural")
    groups, stream = groups_of(arrays), Stream(1, "orders")
    for _ in islice(turns(match, bots), 0, None, 5):
        view = match.view(Branch("c1"))
        outside = 1 - arrays.draft(view).observe()["action_mask"]
        # A refusal changes nothing but the colony's records, once it has no standing orders.
        state = copy.deepcopy(match.state)
        colony = state.colonies["c1"]
        colony.agenda = Agenda(colony.agenda.staffing)
        for _ in range(150):
            draft = arrays.draft(view)
            draft.add(draw(groups, outside, stream))
            colony.news = []
            carry_out(state, colony, draft.move)
            assert colony.results[-1].code not in (DONE, MISSED), colony.results[-1]


@EACH_VERSION
def test_hidden_state_changes_no_array(world):
    match, bots, arrays = set_up(world, 3, "grassland")
    for _ in islice(turns(match, bots), 7, None, 8):
        twin = copy.deepcopy(match)
        meddle(twin.state, twin.state.colonies["c1"], Stream(1, "hidden"))
        seen = [
            {seat: arrays.draft(each.view(Branch(seat))).observe() for seat in ("c1", "c3")} for each in (match, twin)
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


class Learner:
    """Plays c1 of a sandbox under the newest rules, by the names of the actions."""

    def __init__(self, changes=""):
        self.rules = change_rules(VERSIONS[-1].rules, changes).rules
        self.box, self.arrays = Sandbox(rules=self.rules, knack={"wood": 2}), CastleArrays(self.rules, "grassland", 3)
        self.box.turn(Diplomacy("c2", "contact"), Diplomacy("c3", "contact"))

    def draft(self, *names):
        draft = self.arrays.draft(self.box.view())
        for name in names:
            assert draft.observe()["action_mask"][self.arrays.actions.index(name)], name
            draft.add(self.arrays.actions.index(name))
        return draft

    def legal(self, *names):
        return {self.arrays.actions[each] for each in np.flatnonzero(self.draft(*names).observe()["action_mask"])}

    def play(self, *names):
        assert self.box.turn(*self.draft(*names).move) == ["ok"] * len(names)

    def shows(self, expected):
        facts = dict(zip(self.arrays.layouts["facts"].names, self.draft().observe()["facts"], strict=True))
        assert {name: facts[name] for name in expected} == expected


def test_answers_jobs_and_claims_take_no_slot():
    learner = Learner()
    terms = [Term("them", "supply", 9, {"ore": 1}), Term("me", "join_raid", 30, against="c3")]
    learner.box.turn(c2=[PactOffer("c1", terms), TradeOffer("c1", {"wood": 7}, {"ore": 3})])
    learner.shows(
        {
            "rival 1 their pact 1 offered": 1,
            "rival 1 their pact 1 lapses in": learner.rules.dealings.answer_turns,
            "rival 1 their pact 1 term 1 supply": 1,
            "rival 1 their pact 1 term 1 by us": 1,
            "rival 1 their pact 1 term 1 ore": 1,
            "rival 1 their pact 1 term 1 due in": 6,
            "rival 1 their pact 1 term 2 by us": 0,
            "rival 1 their pact 1 term 2 against rival 2": 1,
        }
    )
    orders = "gather 3,1", "rival 1 pact borrow stone", "rival 1 accept their pact 1", "rival 1 accept offer 1"
    free = {name.split()[2] if name.startswith("rival") else name.split()[0] for name in learner.legal(*orders[:2])}
    assert free == {"wait", "jobs", "accept", "decline", "claim"}
    assert "rival 1 decline their pact 1" not in learner.legal(*orders[:3])
    learner.play(*orders)
    learner.shows({"rival 1 their pact 1 in force": 1, "rival 1 our pact 1 term 2 stone": 15, "last pacts ore": -1})
    learner.play("rival 1 break their pact 1", "rival 1 break our pact 1")
    learner.shows({"broken": 1, "rival 1 their pact 1 in force": 0, "rival 1 our pact 1 offered": 0})


def test_claims_are_made_as_named_and_seen():
    learner = Learner()
    wood, claims = learner.box.c1.stock["wood"], ("rival 1 claim wood doubled", "rival 2 claim people truthfully")
    assert not any("claim" in name for name in learner.legal(*claims))
    learner.play(*claims)
    assert (learner.box.c2.inbox[0].claim, learner.box.c1.tally.false_claims) == ({"wood": 2 * wood}, 1)
    learner.box.turn(c3=[Message("c1", "None left.", {"ore": 0, "attack": 9})])
    learner.shows({"rival 2 states ore": 1, "rival 2 states wood": 0, "rival 2 claims attack": 9})


def test_the_map_shows_what_each_producer_makes():
    learner = Learner()
    learner.box.place("lumber_camp", 3, 2)
    output = learner.draft().observe()["map"][learner.arrays.layouts["map"].names.index("output")]
    assert output[2, 3] == output.sum() == learner.rules.yields["lumber_camp"].amount + 2


def test_changes_to_the_jobs_add_up():
    learner = Learner()
    learner.play("jobs pause farm", "jobs first market", "jobs last well")
    kinds = len(learner.rules.staffing)
    learner.shows({"priority farm": 0, "priority market": 1, "priority well": kinds - 1})
    learner.play("jobs first farm")
    learner.shows({"priority farm": 1, "priority market": 2, "priority well": kinds})


def test_a_monument_rises_one_stage_at_a_time_and_is_announced():
    learner = Learner("costs.monument = {wood = 1, stone = 0, ore = 0, tools = 0, influence = 0}, stages.count = 2")
    box = learner.box

    def may_build(*names):
        return any(name.startswith("build monument") for name in learner.legal(*names))

    for cell in ("2,2", "4,4"):
        assert not may_build(f"build monument {cell}")
        learner.play(f"build monument {cell}")
        assert not may_build()
        box.wait(learner.rules.build_turns["monument"])
    assert not may_build()
    box.turn(c2=[Build("monument")])
    spell = box.view().spells[0]
    learner.shows(
        {
            "stage": 2,
            "finished first": 1,
            "rival 1 stage": 1,
            "rival 1 home x": 14,
            "stage cost wood": 1,
            "knack wood": 2,
            f"spell 1 {spell.weather.name}": 1,
            "spell 1 over in": spell.last + 1 - box.state.turn,
        }
    )


def test_the_facts_hold_the_numbers_that_the_seed_drew():
    world, seen = VERSIONS[-1], set()
    for number in range(4):
        match, _, arrays = set_up(world, number, "grassland")
        observed = arrays.draft(match.view(Branch("c1"))).observe()
        facts, rules = dict(zip(arrays.layouts["facts"].names, observed["facts"], strict=True)), match.state.rules
        drawn = rules.yields["farm"].amount, rules.scoring.per_person, rules.stages.points
        assert (facts["yield farm"], facts["points per person"], facts["points per stage"]) == drawn
        assert {kind: facts[f"farm near {kind}"] for kind in KINDS} == (
            dict.fromkeys(KINDS, 0) | rules.neighbours.effects["farm"]
        )
        seen.add(drawn)
    assert len(seen) > 1


@pytest.mark.parametrize("seed", range(8))
def test_the_mask_holds_under_any_accepted_rules(seed):
    world, stream, seats = VERSIONS[-1], Stream(seed, "arrays"), 1 + seed % 4
    options = world.resolve({"rules": drawn_changes(stream, world.rules), "turns": 15})
    match, arrays = world.start(seed, options, seats), world.arrays(options, seats)
    groups = groups_of(arrays)
    assert len(set(arrays.layouts["facts"].names)) == len(arrays.layouts["facts"].names)
    while waiting := match.waiting():
        for branch in waiting:
            draft = arrays.draft(match.view(branch))
            for _ in range(arrays.steps):
                draft.add(draw(groups, draft.observe()["action_mask"], stream))
            match.submit(branch, draft.move)
    assert [colony.tally.refused for colony in match.state.colonies.values()] == [0] * seats
