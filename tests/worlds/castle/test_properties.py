"""Matches of skilled, random and lawless moves, with what must always hold checked on every turn."""

import copy
import gc
import os
import subprocess
import sys
from collections import Counter

import msgspec
import pytest

from offworld.core.episode import Branch
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds.castle import VERSIONS
from offworld.worlds.castle.basics.goods import MATERIALS, RESOURCES
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.land import Land
from offworld.worlds.castle.engine.pacts import Pact, Promise
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.phases.alerts import review
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.records import DONE, MISSED, Letter, Offer, Party
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.text.known_map import known_map
from offworld.worlds.castle.text.observation import observation
from tests.worlds.castle.lawless import any_action, lawless_table
from tests.worlds.castle.sandbox import moved

pytestmark = pytest.mark.slow

TABLES = [
    pytest.param(world, number, scenario, 2 + (number + shift) % 5, id=f"{world.id}-{scenario}-{number}")
    for world in VERSIONS
    for shift, scenario in enumerate(world.scenarios)
    for number in range(5)
]


def at_tables(step=1):
    return pytest.mark.parametrize(("world", "number", "scenario", "seats"), TABLES[::step])


def turns(world, number, scenario, seats):
    """Yields the state as each turn opens, and at the end, whether or not anyone is asked."""
    match, bots = lawless_table(world, number, seats, scenario=scenario)
    state = match.state
    yield state
    while not state.ending:
        asked = [colony for colony in state.living if colony.agenda.is_asked]
        resolve(state, {colony.id: bots[colony.id].decide(view_of(state, colony)) for colony in asked})
        yield state


def escrow(state):
    return sum((Counter(offer.give) for each in state.colonies.values() for offer in each.offers_out), Counter())


@at_tables()
def test_stocks_stay_whole_the_ledger_explains_them_and_dealings_create_nothing(world, number, scenario, seats):
    stocks, held, looted = {}, Counter(), Counter()
    for state in turns(world, number, scenario, seats):
        traded = escrow(state)
        traded.subtract(held)
        paid = Counter()
        for name, before in stocks.items():
            colony = state.colonies[name]
            for total, source in ((traded, "trade"), (paid, "pacts"), (looted, "raids")):
                total.update(moved(colony, source))
            for _, goods, sign in colony.ledger:
                before.update({resource: sign * amount for resource, amount in goods.items()})
            assert dict(before) == colony.stock
            assert min(colony.stock.values()) >= 0
        assert not (+traded or +paid or +looted)
        stocks, held = {colony.id: Counter(colony.stock) for colony in state.living}, escrow(state)


@at_tables(2)
def test_materials_come_only_from_deposits_and_tools_only_from_ore(world, number, scenario, seats):
    in_ground, living = None, []
    for state in turns(world, number, scenario, seats):
        made, left = Counter(), Counter()
        for colony in living:
            for source, goods, sign in colony.ledger:
                made.update(goods if sign > 0 and source in ("production", "actions") else {})
        recipe = state.rules.yields["workshop"]
        made["ore"] += -(-made["tools"] // recipe.amount) * recipe.inputs["ore"]
        for cell, amount in state.land.amounts.items():
            left[state.land.resources[cell]] += amount
        assert not in_ground or all(made[good] <= in_ground[good] - left[good] for good in MATERIALS)
        in_ground, living = left, state.living.copy()


def test_nobody_defaults_on_a_turn_for_which_it_was_not_asked_and_every_verdict_comes_about():
    verdicts = set()
    for number in range(12):
        asked = set()
        for state in turns(VERSIONS[-1], number, "grassland", 5):
            asked |= {(colony.id, state.turn) for colony in state.living if colony.agenda.is_asked}
        promises = [promise for each in state.dealings if isinstance(each, Pact) for promise in each.promises]
        assert {(each.maker, each.judged_on) for each in promises if each.cause == "lacked_goods"} <= asked
        for colony in state.colonies.values():
            own = [each for each in promises if each.maker == colony.id]
            assert colony.affairs.record.broken == sum(each.verdict == "broken" for each in own)
            assert colony.affairs.record.kept == sum(
                each.verdict == "kept"
                and each.is_for_later
                and sum(each.sent.values()) >= state.rules.pacts.least_goods
                for each in own
            )
        verdicts |= {each.verdict for each in promises}
    assert verdicts == {"kept", "broken", "impossible"}


@at_tables()
def test_what_is_kept_in_step_equals_what_is_worked_out_afresh(world, number, scenario, seats):
    for state in turns(world, number, scenario, seats):
        rules, discs, land = state.rules, state.grid.discs, state.land
        for colony in state.living:
            folk, estate, chart = colony.folk, colony.estate, colony.chart
            assert folk.population == folk.able + folk.sick + folk.injured + folk.away
            assert min(msgspec.structs.astuple(folk)) >= 0
            assert folk.away == sum(party.size for party in colony.parties)

            working = [each for each in estate.structures.values() if each.is_sound(rules) and not each.build_left]
            assert +Counter(estate.working) == Counter(each.kind for each in working)
            assert estate.housing == sum(rules.housing.get(each.kind, 0) for each in working)
            reach = discs[rules.reach][colony.home]
            for each in working:
                reach |= discs[rules.reach][each.cell]
            assert estate.reach == reach

            mined = {kind: land.deposits[resource] for resource, kind in rules.extractors.items()}
            posts = [each for each in working if discs[1][each.cell] & mined.get(each.kind, -1)]
            jobs = [kind for kind in colony.agenda.staffing for each in posts if each.kind == kind]
            assert +Counter(colony.crew.staffed) == Counter(jobs[: folk.able])
            assert colony.crew.worth == sum(rules.worth(rules.costs[kind]) for kind in jobs[: folk.able])

            output, older = Counter(), Counter()
            for job in colony.crew.jobs[: colony.crew.workers]:
                if (made := rules.yields.get(job.kind)) and not made.inputs:
                    by_river, bonus = state.place(colony, job.cell).by_river(rules.river_range), 0
                    if near := rules.neighbours:
                        kinds = {
                            each.kind for each in working if state.grid.distance(each.cell, job.cell) <= near.steps
                        }
                        bonus = sum(near.effects[job.kind].get(kind, 0) for kind in kinds)
                    output[made.resource] += rules.amount(job.kind, by_river, colony.knack, older[job.kind], bonus)
                    older[job.kind] += 1
            assert +Counter(colony.crew.output) == output

            for cell in cells_in(chart.visible & ~estate.cells & ~land.river):
                assert (chart.amounts.get(cell), chart.structures.get(cell)) == (
                    land.amounts.get(cell),
                    land.looks.get(cell),
                )
                is_taken = cell in land.amounts or cell in land.looks or colony.barred >> cell & 1
                assert chart.taken >> cell & 1 == is_taken


def meddle(state, watcher, stream):
    """Changes much of what `watcher` cannot see."""
    hidden = state.grid.everywhere & ~watcher.chart.visible
    rivals = [colony for colony in state.living if colony is not watcher]
    strangers = [colony for colony in rivals if colony.id not in watcher.allies]
    for rival in rivals:
        rival.stock.update({resource: stream.below(70) for resource in RESOURCES})
        rival.folk.population += 5
        rival.folk.sick += 5
        rival.policies.update(rationing="tight", military_posture="defensive")
        rival.inbox.append(Letter(rival.id, state.turn, "secret", {}))
        rival.offers_numbered += 7
        rival.proposals_numbered += 7
        rival.estate.founded += 7
        rival.agenda.queue.append(moves.Queued(moves.Raid(watcher.id)))
        rival.agenda.until += 1
        rival.agenda.alerts.append("fire")
        rival.affairs.robberies = ((state.turn, {"wood": 3}),)
        rival.affairs.received = {"k98": {"ore": 2}}
        rival.growth, rival.unpaid, rival.knack = 1, ("wood",), {"ore": 9}
    if len(strangers) > 1:
        one, other = strangers[:2]
        relate(one, other, "war", state.turn)
        other.offers["o99"] = Offer(one.id, other.id, {}, {"wood": 1}, state.turn)
        promise = Promise(one.id, other.id, "join_raid", state.turn + 9, {}, watcher.id)
        one.affairs.pacts["k99"] = other.affairs.pacts["k99"] = Pact("k99", one.id, other.id, [promise], state.turn)
    for cell in cells_in(hidden & ~state.land.river):
        structure = state.land.structures.get(cell)
        if cell in state.land.amounts:
            state.dig(cell, stream.choice([1, 1000]))
        elif structure and structure.owner not in watcher.allies:
            state.harm(structure, stream.choice([40, 100]))
        elif not structure and strangers and stream.chance(50):
            state.found(strangers[0], stream.choice(["wall", "monument"]), cell, stream.below(2))
            # A colony has one raid out at a time, so a second would be taken for the one that was seen.
            if all(threat.sender != strangers[0].id for threat in watcher.threats):
                strangers[0].parties.append(Party("raid", 1, [cell, watcher.home, cell], watcher.id))
    watcher.fires[state.turn + 1] = 0
    state.living.reverse()


def all_that_is_shown(state, colony):
    """The view also says whether the colony is asked, and why."""
    if state.rules.queueing:
        review(state)
    view = view_of(state, colony)
    return msgspec.json.encode(view), observation(view), known_map(view)


def refusals(state, colony, actions):
    """A miss counts as allowed, like an action that works."""
    found, colony.shown = [], colony.stock | view_of(state, colony).forces
    for action in actions:
        carry_out(state, colony, [action])
        result = colony.results[-1]
        found.append(None if result.code in (DONE, MISSED) else result)
        if found[-1] is None:
            break
    return found


@at_tables(2)
def test_changing_what_a_colony_cannot_see_changes_nothing_that_it_is_told(world, number, scenario, seats):
    stream = Stream(number, "meddling")
    for state in turns(world, number, scenario, seats):
        if state.turn % 9 or state.ending:
            continue
        name = stream.choice(state.living).id
        plain, changed = (copy.deepcopy(state) for _ in range(2))
        look(plain)
        look(changed)
        meddle(changed, changed.colonies[name], stream)
        look(changed)
        assert all_that_is_shown(changed, changed.colonies[name]) == all_that_is_shown(plain, plain.colonies[name])
        actions = [any_action(stream, view_of(plain, plain.colonies[name])) for _ in range(20)]
        assert refusals(changed, changed.colonies[name], actions) == refusals(plain, plain.colonies[name], actions)


@pytest.mark.parametrize("world", VERSIONS, ids=lambda world: world.id)
def test_a_view_holds_no_path_to_hidden_state(world):
    match, bots = lawless_table(world, 1, 4, turns=50)
    play(match, bots)
    reached, queue = {}, [match.view(Branch("c1"))]
    while queue:
        value = queue.pop()
        if id(value) not in reached and not isinstance(value, type):
            reached[id(value)] = value
            queue += msgspec.structs.astuple(value) if isinstance(value, msgspec.Struct) else gc.get_referents(value)
    assert id(match.state.colonies["c1"].estate.structures["s1"]) in reached
    assert not any(isinstance(value, State | Colony | Land) for value in reached.values())
    for rival in ("c2", "c3", "c4"):
        colony = match.state.colonies[rival]
        private = (colony.stock, colony.folk, colony.policies, colony.inbox, colony.agenda, colony.affairs)
        assert not any(id(value) in reached for value in (*private, *colony.estate.structures.values()))


@at_tables(3)
def test_submission_order_changes_nothing(world, number, scenario, seats):
    digests = set()
    for order in range(3):
        match, bots = lawless_table(world, number, seats, scenario=scenario)
        stream = Stream(order, "order")
        while waiting := match.waiting():
            for branch in stream.shuffled(waiting):
                match.submit(branch, bots[branch.seat].decide(match.view(branch)))
        digests.add(match.digest())
    assert len(digests) == 1


def digests():
    matches = [lawless_table(world, 4, 6, scenario="procedural") for world in VERSIONS]
    for match, bots in matches:
        play(match, bots)
    return " ".join(match.digest() for match, _ in matches)


def test_the_digest_is_the_same_in_other_processes():
    expected = digests()
    program = "from tests.worlds.castle.test_properties import digests; print(digests())"
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
        printed = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
        assert printed.stdout.strip() == expected
