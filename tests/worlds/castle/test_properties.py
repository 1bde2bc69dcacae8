"""Matches of skilled, random and lawless moves, with what must always hold checked on every turn."""

import copy
import gc
import os
import subprocess
import sys
from collections import Counter

import msgspec
import pytest

from benchmarks.castle_matches import CASTLE, set_up
from offworld.core.episode import Branch
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.land import Land
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.records import DONE, MISSED, Letter, Offer, Party
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.text.known_map import known_map
from offworld.worlds.castle.text.observation import observation
from tests.worlds.castle.sandbox import moved

pytestmark = pytest.mark.slow

TABLES = [
    (number, scenario, 2 + (number + shift) % 5)
    for shift, scenario in enumerate(CASTLE.scenarios)
    for number in range(5)
]


def any_action(stream, view):
    """Often legal and often not."""
    pick = stream.choice
    x, y = (pick([stream.below(view.scenario.size)] * 9 + [-1, 10**14]) for _ in range(2))
    rival, structure = pick([*view.rivals, *view.rivals, view.id, "c9"]), pick([*view.estate.structures, "s0"])
    give, receive = ({pick(RESOURCES): pick([-3, 0, 1, 4, 9, 30, 10**14])} for _ in range(2))
    return pick(
        [
            moves.Gather(x, y),
            moves.Build(pick(KINDS), x, y),
            moves.Scout(x, y),
            pick([moves.Extinguish, moves.Repair, moves.Demolish])(structure),
            moves.Message(rival, "words", give),
            moves.Diplomacy(rival, pick(["contact", "contact", "alliance", "alliance", "peace", "declare_war"])),
            moves.DiplomacyRespond(pick([*view.proposals, "p1"]), stream.chance(80)),
            moves.TradeOffer(rival, give, receive),
            moves.TradeRespond(pick([*view.offers, "o1"]), stream.chance(80)),
            moves.Raid(rival),
            moves.SetPolicy(pick(list(moves.SETTINGS)), pick(["normal", "tight", "defensive", "expansionist"])),
        ]
    )


class Lawless:
    """Mixes another bot's actions with any at all, so that it lives long enough to meet every rule."""

    def __init__(self, stream):
        self._stream = stream
        self._bot = CASTLE.bot(stream.choice(["steward", "trader", "raider", "builder", "random"]), stream)

    def decide(self, view):
        wild = [any_action(self._stream, view) for _ in range(self._stream.below(3))]
        return self._stream.shuffled([*self._bot.decide(view), *wild])


def turns(number, scenario, seats):
    """Yields the state as each turn opens, and at the end."""
    match, bots = set_up([Lawless] * seats, number, scenario)
    yield match.state
    while waiting := match.waiting():
        for branch in waiting:
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))
        yield match.state


def escrow(state):
    return sum((Counter(offer.give) for each in state.colonies.values() for offer in each.offers_out), Counter())


@pytest.mark.parametrize(("number", "scenario", "seats"), TABLES)
def test_stocks_stay_whole_the_ledger_explains_them_and_trade_creates_nothing(number, scenario, seats):
    stocks, held = {}, Counter()
    for state in turns(number, scenario, seats):
        traded = escrow(state)
        traded.subtract(held)
        for name, before in stocks.items():
            colony = state.colonies[name]
            traded.update(moved(colony, "trade"))
            for _, goods, sign in colony.ledger:
                before.update({resource: sign * amount for resource, amount in goods.items()})
            assert dict(before) == colony.stock
            assert min(colony.stock.values()) >= 0
        assert all(amount <= 0 for amount in traded.values())
        stocks, held = {colony.id: Counter(colony.stock) for colony in state.living}, escrow(state)


@pytest.mark.parametrize(("number", "scenario", "seats"), TABLES)
def test_what_is_kept_in_step_equals_what_is_worked_out_afresh(number, scenario, seats):
    for state in turns(number, scenario, seats):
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
            jobs = [kind for kind in rules.staffing for each in posts if each.kind == kind]
            assert +Counter(colony.crew.staffed) == Counter(jobs[: folk.able])
            assert colony.crew.worth == sum(rules.worth(rules.costs[kind]) for kind in jobs[: folk.able])

            for cell in cells_in(chart.visible & ~estate.cells & ~land.river):
                assert (chart.amounts.get(cell), chart.structures.get(cell)) == (
                    land.amounts.get(cell),
                    land.looks.get(cell),
                )
                assert chart.taken >> cell & 1 == (cell in land.amounts or cell in land.looks)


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
    if len(strangers) > 1:
        one, other = strangers[:2]
        relate(one, other, "war", state.turn)
        other.offers["o99"] = Offer(one.id, other.id, {}, {"wood": 1}, state.turn)
    for cell in cells_in(hidden & ~state.land.river):
        structure = state.land.structures.get(cell)
        if cell in state.land.amounts:
            state.dig(cell, stream.choice([1, 1000]))
        elif structure and structure.owner not in watcher.allies:
            state.harm(structure, stream.choice([40, 100]))
        elif not structure and strangers and stream.chance(50):
            state.found(strangers[0], stream.choice(["wall", "monument"]), cell, stream.below(2))
            strangers[0].parties.append(Party("raid", 1, [cell], watcher.id))
    watcher.fires[state.turn + 1] = 0
    state.living.reverse()


def all_that_is_shown(state, colony):
    view = view_of(state, colony)
    return msgspec.json.encode(view), observation(view), known_map(view)


def refusals(state, colony, actions):
    """A miss counts as allowed, like an action that works."""
    found = []
    for action in actions:
        carry_out(state, colony, [action])
        result = colony.results[-1]
        found.append(None if result.code in (DONE, MISSED) else result)
        if found[-1] is None:
            break
    return found


@pytest.mark.parametrize(("number", "scenario", "seats"), TABLES[::2])
def test_changing_what_a_colony_cannot_see_changes_nothing_that_it_is_told(number, scenario, seats):
    stream = Stream(number, "meddling")
    for state in turns(number, scenario, seats):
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


def test_a_view_holds_no_path_to_hidden_state():
    match, bots = set_up(["trader", "trader", "raider", "random"], 1, turns=50)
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
        private = (colony.stock, colony.folk, colony.policies, colony.inbox, *colony.estate.structures.values())
        assert not any(id(value) in reached for value in private)


@pytest.mark.parametrize(("number", "scenario", "seats"), TABLES[::3])
def test_submission_order_changes_nothing(number, scenario, seats):
    digests = set()
    for order in range(3):
        match, bots = set_up([Lawless] * seats, number, scenario)
        stream = Stream(order, "order")
        while waiting := match.waiting():
            for branch in stream.shuffled(waiting):
                match.submit(branch, bots[branch.seat].decide(match.view(branch)))
        digests.add(match.digest())
    assert len(digests) == 1


def test_the_digest_is_the_same_in_other_processes():
    program = (
        "from benchmarks.castle_matches import *; match, bots = set_up(list(CASTLE.bots)[-6:], 4, 'procedural'); "
        "play(match, bots); print(match.digest())"
    )
    match, bots = set_up(list(CASTLE.bots)[-6:], 4, "procedural")
    play(match, bots)
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
        printed = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
        assert printed.stdout.strip() == match.digest()
