"""The act tool, with orders that last for several turns."""

import json

import msgspec
import pytest

from offworld.core.episode import Branch, Effect
from offworld.core.play import call_tool
from offworld.worlds import castle
from offworld.worlds.castle.text.moves import call_of, move_from_call
from offworld.worlds.castle.world import Castle
from tests.worlds.castle.test_tools import pages
from tests.worlds.castle.v2.sandbox import RULES, WORLD

C1, C2 = Branch("c1"), Branch("c2")
FARM = {"kind": "build", "structure": "farm"}
TERM = {"by": "me", "duty": "no_raid", "turn": 9}
PACT = {"kind": "pact_offer", "target_colony_id": "c2", "terms": [TERM]}
CONTACT = {"kind": "diplomacy", "target_colony_id": "c1", "operation": "contact"}


def start(seats=2, turns=20):
    return WORLD.start(1, WORLD.resolve({"turns": turns}), seats)


@pytest.fixture
def match():
    return start()


def act(match, branch, turn, **arguments):
    return call_tool(match, branch, "act", {"turn": turn, **arguments})


def test_the_example_in_the_briefing_plays():
    match = castle.WORLD.start(1, castle.WORLD.resolve({}), 1)
    example = match.briefing("c1").partition("act(")[2].partition("). ")[0]
    for name in ("turn", "queue", "standing", "until"):
        example = example.replace(f"{name}=", f'"{name}": ')
    arguments = json.loads(f"{{{example}}}")
    assert call_tool(match, C1, "act", arguments) == (Effect.MOVE, None)
    assert (match.state.turn, match.state.colonies["c1"].tally.refused) == (arguments["until"], 0)


def test_one_turn_a_call_still_works(match):
    for turn in range(1, 21):
        assert match.observe(C1).startswith(f"Turn {turn} of 20")
        assert act(match, C1, turn, actions=[]) == act(match, C2, turn) == (Effect.MOVE, None)
    assert match.observe(C1).startswith("Match over")


def test_a_table_where_all_sleep_runs_on_to_the_first_to_wake_and_then_to_the_end(match):
    act(match, C1, 1, until=9)
    act(match, C2, 1, until=5)
    assert (match.state.turn, list(match.waiting()), match.is_done(C1)) == (5, [C2], False)
    act(match, C2, 5, until=9)
    assert (match.state.turn, list(match.waiting())) == (9, [C1, C2])
    act(match, C1, 9, until=10**14)
    act(match, C2, 9, until=21)
    assert (list(match.waiting()), match.outcome().ending) == ([], "turns")
    assert match.observe(C1).splitlines()[1] == "Turns 9-20:"


def test_sleeping_scores_as_passing_does():
    asleep, passing = start(1), start(1)
    for match, until in ((asleep, 99), (passing, 2)):
        act(match, C1, 1, queue=[FARM] * 5, standing={"gather": "wood", "douse": True}, until=until)
        while match.waiting():
            match.skip(C1)
    one, other = (match.outcome().seats["c1"] for match in (asleep, passing))
    assert (one.score, one.curves, one.attempted) == (other.score, other.curves, other.attempted)


def test_a_colony_that_dies_in_its_sleep_is_told():
    match = start(turns=60)
    match.state.colonies["c1"].stock["water"] = 0
    while waiting := match.waiting():
        act(match, waiting[0], match.state.turn, until=99)
    assert match.is_done(C1)
    assert "a colonist died" in match.observe(C1)


def test_the_same_call_again_plays_once_while_asleep_and_after_waking(match):
    call = {"queue": [FARM], "standing": {"keep": {"wood": 1, "ore": 2}}, "until": 9}
    act(match, C1, 1, **call)
    act(match, C2, 1, until=5)
    again = call | {"standing": {"keep": {"ore": 2, "wood": 1, "food": 0}}, "actions": []}
    for wake in (5, None):
        digest = match.digest()
        assert (act(match, C1, 1, **again), match.digest()) == ((Effect.REPEAT, None), digest)
        if wake:
            act(match, C2, wake, until=99)
    act(match, C1, 9)
    late = act(match, C1, 1, **call)
    assert (late.effect, late.text.splitlines()[0]) == (
        Effect.REPEAT,
        "You already played turn 1. The current turn is 10.",
    )
    assert match.state.colonies["c1"].estate.count["farm"] == 1


@pytest.mark.parametrize("turn", [1, 2, 5, 9])
def test_a_sleeping_seat_cannot_act_and_is_not_told_when_a_rival_is_asked(turn):
    replies = set()
    for rival_wakes in (5, 6):
        match = start()
        act(match, C1, 1, until=9)
        act(match, C2, 1, until=rival_wakes)
        digest = match.digest()
        replies.add(act(match, C1, turn, queue=[FARM]))
        assert (match.digest(), list(match.waiting())) == (digest, [C2])
    ((effect, text),) = replies
    assert (effect, text.endswith("call observe.")) == (Effect.REFUSED, True)


def test_a_turn_that_was_slept_through_is_refused_with_the_current_one(match):
    act(match, C1, 1, until=9)
    act(match, C2, 1, until=9)
    assert act(match, C1, 2) == (Effect.REFUSED, "Refused: turn 2 is not open to you. The current turn is 9.")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"queue": [FARM] * 13}, "queue holds 13 items. The most is 12"),
        ({"queue": [FARM, {"kind": "build"}]}, "queue[1].structure is missing"),
        ({"queue": [FARM | {"x": 3}]}, "queue[0].y is missing"),
        ({"queue": [{"kind": "gather", "x": 1, "y": 1}]}, "queue[0].kind must be one of: build"),
        ({"queue": [FARM | {"from_turn": 10**15}]}, "queue[0].from_turn must be a whole number"),
        ({"queue": [{"kind": "raid", "target_colony_id": "\ud800"}]}, "queue[0].target_colony_id is not valid Unicode"),
        ({"queue": [{"kind": "set_jobs", "first": ["farm"] * 9}]}, "queue[0].first holds 9 items"),
        ({"actions": [{"kind": "set_jobs", "paused": ["house"]}]}, "paused[0] must be one of: farm"),
        ({"actions": [{"kind": "orders"}]}, "kind must be one of"),
        ({"actions": [FARM] * 13}, "actions holds 13 items. The most is 12"),
        ({"actions": [PACT | {"terms": [TERM] * 5}]}, "actions[0].terms holds 5 items. The most is 4"),
        ({"actions": [PACT | {"terms": None}]}, "actions[0].terms is missing"),
        ({"actions": [PACT | {"terms": [{"by": "me"}]}]}, "terms[0].duty is missing"),
        ({"actions": [PACT | {"terms": [TERM | {"by": "c1"}]}]}, "by must be one of: me, them"),
        ({"actions": [PACT | {"terms": [TERM | {"goods": {"people": 1}}]}]}, "Unknown field"),
        ({"actions": [PACT | {"message": "x" * 201}]}, "message has 201 characters"),
        ({"actions": [{"kind": "pact_respond", "pact_id": "k211"}]}, "accept is missing"),
        ({"standing": {"keep": {"wood": -1}}}, "standing.keep cannot be negative"),
        ({"standing": {"gather": "tools"}}, "standing.gather must be one of: nothing"),
        ({"until": "winter"}, "until must be a whole number"),
    ],
)
def test_a_malformed_call_names_the_field_and_keeps_the_turn(match, arguments, named):
    digest = match.digest()
    reply = act(match, C1, 1, **arguments)
    assert (reply.effect, match.digest()) == (Effect.MALFORMED, digest)
    assert named in reply.text


def test_a_call_as_clients_mangle_it_is_the_clean_one(match):
    other = start()
    term = {"by": "them", "duty": "join_raid", "turn": 9, "against": "c3"}
    act(match, C1, 1, actions=[PACT | {"terms": [term]}], queue=[FARM], standing={"douse": True}, until=4)
    padded = FARM | {"x": None, "y": None, "from_turn": 0, "structure_id": "", "first": []}
    pact = PACT | {"terms": term | {"duty": "JOIN_RAID", "against": " C3", "goods": {"wood": 0}}}
    act(other, C1, "1", actions=pact, queue=json.dumps([padded]), standing='{"douse": "true", "keep": null}', until=4.0)
    assert (list(other.waiting()), other.digest()) == ([C2], match.digest())


@pytest.mark.parametrize(
    "arguments",
    [
        {"actions": []},
        {"actions": [], "queue": []},
        {"actions": [FARM, FARM | {"x": 0, "y": 0}], "until": 7},
        {"actions": [], "queue": [FARM | {"from_turn": 4}, {"kind": "set_jobs", "paused": ["mine"]}]},
        {"actions": [], "standing": {"douse": False, "gather": "nothing", "keep": {}, "quiet": True}},
        {"actions": [PACT, {"kind": "message", "target_colony_id": "c2", "text": "", "claim": {"wood": 0}}]},
    ],
)
def test_a_call_comes_back_from_its_move_and_from_the_journal(match, arguments):
    move = move_from_call(RULES, arguments)
    assert call_of(move) == arguments
    assert match.read_move(msgspec.json.decode(msgspec.json.encode(move))) == move


@pytest.mark.parametrize(
    "encoded",
    [
        [{"kind": "orders"}, {"kind": "wait"}],
        [{"kind": "orders"}, {"kind": "orders"}],
        [{"kind": "orders", "until": 10**15}],
        [{"kind": "orders", "queue": [{"action": {"kind": "orders"}}]}],
        [{"kind": "orders", "queue": [{"action": FARM | {"y": 1}}]}],
        [PACT | {"terms": [TERM | {"goods": {"wood": 10**15}}]}],
    ],
)
def test_read_move_rejects_what_is_no_move(match, encoded):
    with pytest.raises(msgspec.ValidationError):
        match.read_move(encoded)


@pytest.mark.parametrize("action", [FARM, PACT, {"kind": "orders", "until": 5}, {"kind": "set_jobs"}])
def test_the_first_version_takes_none_of_the_new_moves(action):
    world = Castle(castle.V1)
    match = world.start(1, world.resolve({}), 2)
    assert act(match, C1, 1, actions=[action]).effect is Effect.MALFORMED
    with pytest.raises(msgspec.ValidationError):
        match.read_move([action])


def test_all_that_reaches_a_long_sleeper_is_paged_and_no_letter_is_lost():
    match, huge = start(seats=4, turns=12), dict.fromkeys(RULES.starting_stock, 10**15 - 1)
    words = "\U000e0001" * 200
    letter = {"kind": "message", "target_colony_id": "c1", "text": words, "claim": huge}
    pact = PACT | {"target_colony_id": "c1", "terms": [{"by": "them", "duty": "deliver", "goods": huge}] * 4}
    act(match, C1, 1, until=12, standing={"quiet": True})
    while C1 not in (waiting := match.waiting()):
        act(match, waiting[0], match.state.turn, actions=[CONTACT, pact, letter, letter])
    text = "\n".join(pages(match, C1, "observe"))
    assert text.count(json.dumps(words)) == 3 * 2 * 11
    assert "Pact offer" in text
