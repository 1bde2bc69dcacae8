from copy import deepcopy

import msgspec
import pytest

from offworld import worlds
from offworld.core.episode import Branch
from offworld.core.play import call_tool
from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import covers
from offworld.worlds.castle.engine.records import DONE, MISSED

pytestmark = pytest.mark.slow


PLAYERS = {
    "castle-v1": ["raider", "trader", "random", "raider"],
    "castle-v2": ["raider", "trader", "random", "liar"],
}


def positions(world_id, seed, every):
    world = worlds.load(world_id)
    episode = world.start(seed, world.resolve({"turns": 50}), 4)
    bots = {
        seat: world.bot(name, Stream(seed, seat)) for seat, name in zip(episode.seats, PLAYERS[world_id], strict=True)
    }
    while waiting := tuple(episode.waiting()):
        if episode.moment % every == 0:
            yield episode
        for branch in waiting:
            episode.submit(branch, bots[branch.seat].decide(episode.view(branch)))


def offered(controls, size, stream):
    for order in controls["map"]:
        y, x = divmod(stream.choice(order["cells"]), size)
        yield order | {"action": order["action"] | ({"x": x, "y": y} if "x" in order["action"] else {})}
    yield from controls["policies"]
    yield from controls["queueing"]["usual_sites"] if controls["queueing"] else ()
    yield from (order for rival in controls["rivals"].values() for order in rival["orders"])
    yield from (order for orders in controls["answers"].values() for order in orders)


def is_refused(episode, branch, action):
    trial = deepcopy(episode)
    call_tool(trial, branch, "act", {"turn": trial.state.turn, "actions": [action]})
    while trial.moment == episode.moment:
        trial.skip(trial.waiting()[0])
    return trial.view(branch).results[0].code not in (DONE, MISSED)


@pytest.mark.parametrize("world_id", PLAYERS)
def test_an_order_that_a_person_can_pay_for_is_refused_only_if_it_was_offered_with_an_objection(world_id):
    tried, stream = set(), Stream(1)
    for episode in positions(world_id, 3, every=1):
        for branch in episode.waiting():
            view = episode.view(branch)
            for order in offered(episode.controls(branch.seat), view.scenario.size, stream):
                case = order["action"]["kind"], bool(order["objection"])
                if covers(view.stock, order["cost"]) and (case not in tried or stream.below(200) == 0):
                    assert is_refused(episode, branch, order["action"]) == bool(order["objection"]), order
                    tried.add(case)
    legal = {kind for kind, objected in tried if not objected}
    assert legal >= {"gather", "build", "scout", "demolish", "set_policy", "diplomacy", "raid"}
    if world_id == "castle-v2":
        assert tried >= {("pact_respond", False), ("break_pact", False), ("build", True), ("raid", True)}


def test_a_colony_is_shown_its_own_pacts_the_records_of_those_it_has_met_and_no_truth():
    others_pacts = statements = 0
    for episode in positions("castle-v2", 1, every=1):
        whole = episode.whole_picture()
        statements += len(whole["statements"])
        for seat in episode.seats:
            own = episode.picture(seat)
            colony = own["colonies"][seat]
            theirs = [pact for pact in whole["pacts"] if seat in (pact["sender"], pact["recipient"])]
            others_pacts += len(whole["pacts"]) - len(theirs)
            assert all(pact in own["pacts"] for pact in theirs)
            assert all(seat in (pact["sender"], pact["recipient"]) for pact in own["pacts"])
            met = {rival for rival, relation in colony["relations"].items() if relation != "unknown"}
            assert colony["records"].keys() <= met | {seat}
            assert b'"truth"' not in msgspec.json.encode(own)
            assert sum(colony["parts"].values()) == colony["score"] == whole["colonies"][seat]["score"]
    assert others_pacts and statements


@pytest.mark.parametrize("world_id", PLAYERS)
def test_a_colony_is_shown_the_truth_where_it_sees_and_nothing_where_it_has_not_been(world_id):
    for episode in positions(world_id, 2, every=5):
        truth = episode.whole_picture()
        for seat in (branch.seat for branch in episode.waiting()):
            own = msgspec.json.decode(msgspec.json.encode(episode.picture(seat)))

            def standing(picture, grounds, own=own):
                things = [(each["cell"], each["owner"], each["kind"], each["state"]) for each in picture["structures"]]
                return {
                    thing for thing in [*things, *map(tuple, picture["deposits"])] if own["ground"][thing[0]] in grounds
                }

            assert standing(own, "LR") == standing(truth, "LR")
            assert not standing(own, "?")
            assert list(own["colonies"]) == [seat]
            assert all(
                each.keys() == {"cell", "owner", "kind", "state"} for each in own["structures"] if each["owner"] != seat
            )
            assert own["colonies"][seat]["score"] == episode.view(Branch(seat)).score
