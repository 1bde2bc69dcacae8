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


def positions(seed, every):
    world = worlds.load("castle")
    episode = world.start(seed, world.resolve({"turns": 50}), 4)
    bots = {
        seat: world.bot(name, Stream(seed, seat))
        for seat, name in zip(episode.seats, ["raider", "trader", "random", "raider"], strict=True)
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
    yield from (order for rival in controls["rivals"].values() for order in rival["orders"])
    yield from (order for orders in controls["answers"].values() for order in orders)


def test_no_order_that_a_person_is_offered_and_can_pay_for_is_refused():
    kinds, stream = set(), Stream(1)
    for episode in positions(3, every=3):
        branch = stream.choice(episode.waiting())
        view = episode.view(branch)
        for order in offered(episode.controls(branch.seat), view.scenario.size, stream):
            if covers(view.stock, order["cost"]) and (order["action"]["kind"] not in kinds or stream.chance(8)):
                trial = deepcopy(episode)
                call_tool(trial, branch, "act", {"turn": view.turn, "actions": [order["action"]]})
                while trial.moment == episode.moment:
                    trial.skip(trial.waiting()[0])
                assert trial.view(branch).results[0].code in (DONE, MISSED), order
                kinds.add(order["action"]["kind"])
    assert kinds >= {"gather", "build", "scout", "demolish", "set_policy", "diplomacy", "raid"}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_colony_is_shown_the_truth_where_it_sees_and_nothing_where_it_has_not_been(seed):
    for episode in positions(seed, every=5):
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
