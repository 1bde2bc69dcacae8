from itertools import pairwise

import pytest

from offworld.players.model.policy import MAX_NOTES_CHARACTERS, RESTART_WARNING
from tests.players.model.match import act, messages, meter, never_cut, play
from tests.support.providers import Call, Mishap, Reply, turn_of


def test_a_context_only_grows_until_it_restarts_with_the_notes(serve, journal):
    provider = serve()
    play(journal, provider.spec(context_turns=3), turns=7)
    requests = provider.requests

    assert [len(request.items) == 1 for request in requests] == [True, False, False] * 2 + [True]
    assert [RESTART_WARNING in request.texts[-1] for request in requests] == [False, False, True] * 2 + [False]
    for before, after in pairwise(requests):
        assert (after.system, after.tools) == (before.system, before.tools)
        assert len(after.items) == 1 or after.items[: len(before.items)] == before.items
    assert "Noted in turn 3.\n\nTurn 4 of 7" in requests[3].texts[0]
    assert "Noted in turn 3." not in requests[6].texts[0]


def test_the_system_prompt_holds_the_rules_and_the_journal_holds_each_message_once(serve, journal):
    provider, seats = serve(), []
    play(journal, provider.spec(context_turns=2), adjust=seats.append)

    assert all(text in provider.requests[0].system for text in [seats[0].briefing, *seats[0].rulebook, "every 2 turn"])
    said = messages(journal)
    assert "".join("R" if each.restart else each.role[2] for each in said) == "qsqsqRsq"
    assert ["system" in each.body for each in said].count(True) == 1
    assert said[-1].body["results"][-1]["text"].startswith("Match over")


def test_a_context_of_one_turn_warns_every_turn(serve, journal):
    provider = serve()
    play(journal, provider.spec(context_turns=1))
    assert [(len(each.items), RESTART_WARNING in each.texts[0]) for each in provider.requests] == [(1, True)] * 3


def test_two_moves_in_one_reply_do_not_skip_the_warning(serve, journal):
    provider = serve(script={1: Reply([act(1), act(2)])})
    play(journal, provider.spec(context_turns=2), turns=4)
    assert RESTART_WARNING in provider.requests[1].texts[-1]
    assert "Noted in turn 3." in provider.requests[2].texts[0]


def test_notes_are_bounded_and_outlast_a_malformed_call(serve, journal):
    calls = [act(1), Call("notes", {"text": "§" * 9000}), Call("notes", {"txt": "lost"})]
    provider = serve(script={1: Reply(calls)})
    play(journal, provider.spec(context_turns=1), turns=2)
    assert provider.requests[1].texts[0].count("§") == MAX_NOTES_CHARACTERS


@pytest.mark.slow
def test_an_overflow_restarts_the_context_early(serve, wire, journal):
    provider = serve(wire, script={3: Mishap.OVERFLOW})
    played = play(journal, provider.spec())
    assert (played.status, meter(played).skips) == ("finished", {})
    assert (len(provider.requests[3].items), turn_of(provider.requests[3])) == (1, 3)


@pytest.mark.parametrize(("overflows", "requests"), [([1], 1), ([2, 3], 3)])
def test_a_fresh_context_that_overflows_is_a_fault(serve, journal, overflows, requests):
    provider = serve(script=dict.fromkeys(overflows, Mishap.OVERFLOW))
    played = play(journal, provider.spec())
    assert (played.status, len(provider.requests)) == ("fault", requests)
    assert "cannot hold the rules and one observation" in played.fault


def test_reading_into_an_overflow_again_and_again_passes_the_turn(serve, journal):
    provider = serve(policy=lambda request: Mishap.OVERFLOW if request.items[1:] else Reply([Call("map", {})]))
    assert meter(play(journal, provider.spec(), turns=1)).skips == {"stalled": 1}


def test_a_conversation_is_never_cut_where_observations_do_not_stand_alone(serve, journal):
    provider = serve(script={4: Mishap.OVERFLOW})
    played = play(journal, provider.spec(context_turns=1), turns=4, adjust=never_cut)
    assert [len(request.texts) for request in provider.requests] == [1, 2, 3, 4]
    assert "notes" not in provider.requests[0].tools
    assert played.status == "fault"
