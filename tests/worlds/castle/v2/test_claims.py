"""A claim is held against what its sender was shown, and its reader learns nothing of the truth."""

import pytest

from offworld.worlds.castle.engine.moves import Build, Message, SetPolicy, TradeOffer, TradeRespond


@pytest.mark.parametrize(
    ("claim", "is_false"),
    [
        ({"wood": 100, "ore": 0}, False),
        ({"wood": 101}, True),
        ({"wood": 99}, True),
        ({"wood": 0}, True),
        ({"ore": 1}, True),
        ({"people": 8, "attack": 6, "defence": 2}, False),
        ({"people": 9}, True),
        ({"attack": 0}, True),
        ({"wood": 100, "defence": 3}, True),
    ],
)
def test_a_claim_is_false_in_either_direction(met, claim, is_false):
    met.c1.stock["ore"] = 0
    met.turn(Message("c2", "", claim))
    (statement,) = met.state.dealings
    assert (met.c1.tally.false_claims, statement.claim != statement.truth) == (is_false, is_false)
    stated = ", ".join(f"{amount} {fact}" for fact, amount in claim.items())
    assert met.shown("c2").endswith(f'- c1 on turn 2, claiming to have {stated}: ""')


def test_what_was_shown_stays_true_whatever_is_played_first(met):
    met.turn(TradeOffer("c2", {"stone": 10}, {"wood": 10}))
    shown = met.view().stock | met.view().forces
    met.put_first("c2")
    changes = Build("farm"), SetPolicy("military_posture", "defensive")
    met.turn(*changes, Message("c2", "", shown), c2=[TradeRespond("o1", True)])
    assert (met.c1.tally.messages, met.c1.tally.false_claims) == (1, 0)
    met.turn(Message("c2", "", shown))
    assert met.c1.tally.false_claims == 1


def test_prose_and_a_refused_message_state_nothing(met):
    lies = Message("c2", "I have 500 wood"), Message("c3", "", {"wood": 500})
    assert met.turn(*lies) == ["ok", "wrong_relation"]
    assert met.turn(Message("c2", "", {"people": -1})) == ["bad_amount"]
    assert (met.c1.tally.false_claims, met.state.dealings) == (0, [])
