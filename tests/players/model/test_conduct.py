"""What a model does wrong is billed, counted and scored, and is never a fault."""

import pytest

from offworld.players.model.policy import MAX_CALLS_PER_REPLY, MAX_REPLIES_PER_TURN, TOO_MANY_CALLS
from offworld.players.spec import Price
from tests.players.model.match import PROSE, act, messages, meter, play
from tests.support.providers import Call, Failure, Reply, turn_of

NO_CALL = {
    "prose": PROSE,
    "truncated": Reply(text="First I will", ending="length"),
    "declined": Reply(ending="refusal"),
}


@pytest.mark.slow
def test_three_replies_with_no_call_pass_the_turn(serve, wire, journal):
    only_reasoning, blank = Reply(ending="length"), Reply(text=" \n")
    replies = [reply for reply in [*NO_CALL.values(), Reply(), only_reasoning, blank] for _ in range(3)]
    provider = serve(wire, script=dict(enumerate(replies, 1)))
    played = play(journal, provider.spec(), turns=7)

    assert played.status == "finished", played.fault
    assert meter(played).skips == {"prose": 3, "truncated": 2, "declined": 1}
    assert meter(played).reminders == 12
    assert meter(played).usage == provider.billed
    assert [turn_of(request) for request in provider.requests[:7]] == [1, 1, 1, 2, 2, 2, 3]


def test_reminders_are_counted_anew_each_turn(serve, journal):
    played = play(journal, serve(script=dict.fromkeys([1, 2, 4, 5], PROSE)).spec())
    assert (played.status, meter(played).reminders, meter(played).skips) == ("finished", 4, {})


@pytest.mark.slow
def test_unreadable_calls_cost_no_turn_and_poison_no_later_request(serve, wire, journal):
    calls = [
        Call("act", '{"turn": 1, "actions": [{"ki'),
        Call("act", "[1, 2]"),
        Call("functions.act", {}),
        Call("act", {"turn": "\ud83d"}),
        Call("act", '{"turn": ' + "[" * 150 + "]" * 150 + "}"),
    ]
    script = {2 * number + 1: Reply([call]) for number, call in enumerate(calls)}
    provider = serve(wire, script=script)
    played = play(journal, provider.spec(), turns=5)

    assert played.status == "finished", played.fault
    assert meter(played).malformed + meter(played).reminders == len(calls)
    assert (meter(played).skips, meter(played).usage) == ({}, provider.billed)


def test_blank_text_beside_a_call_poisons_no_later_request(serve, journal):
    played = play(journal, serve("anthropic", script={1: Reply([act(1)], text="\n\n")}).spec())
    assert played.status == "finished", played.fault


def test_arguments_in_a_code_fence_are_read(serve, journal):
    fenced = Call("act", f"```json\n{act(1).json}\n```")
    played = play(journal, serve(script={1: Reply([fenced])}).spec())
    assert (meter(played).malformed, meter(played).requests) == (0, 3)


@pytest.mark.slow
@pytest.mark.parametrize("call", [Call("observe", {}), Call("act", "{"), Call("notes", {"text": "More."})])
def test_a_model_that_never_moves_passes_its_turns(serve, journal, call):
    played = play(journal, serve(policy=lambda request: Reply([call])).spec(), turns=2)
    assert (played.status, meter(played).skips) == ("finished", {"stalled": 2})
    assert meter(played).requests == 2 * MAX_REPLIES_PER_TURN


def test_calls_beyond_the_limit_are_answered_but_not_run(serve, journal):
    provider = serve(script={1: Reply([Call("rules", {})] * MAX_CALLS_PER_REPLY + [act(1)])})
    play(journal, provider.spec(), turns=1)
    assert provider.requests[1].texts[-1] == TOO_MANY_CALLS


def test_a_spent_token_budget_is_scored(serve, journal):
    provider = serve()
    played = play(journal, provider.spec(), token_budget=100)
    assert (played.status, meter(played).retired, len(provider.requests)) == ("finished", "token_budget", 1)


@pytest.mark.slow
def test_a_filter_that_answers_with_an_error_is_a_refusal(serve, journal):
    flagged = Failure(400, "Your prompt was flagged as potentially violating our usage policy.", "invalid_prompt")
    played = play(journal, serve("openai", script=dict.fromkeys([1, 2, 3], flagged)).spec())
    assert (played.status, meter(played).skips) == ("finished", {"declined": 1})


def test_a_call_that_the_server_cannot_parse_is_the_models_doing(serve, journal):
    unparsed = Failure(500, "Failed to parse tool call arguments as JSON: parse error at line 1")
    played = play(journal, serve(script={1: unparsed}).spec(price=Price(1, 1)))
    assert (played.status, meter(played).reminders) == ("finished", 1)
    assert messages(journal, "response")[0].dollars > 0


@pytest.mark.parametrize(
    "text",
    [
        'I could call {"name": "act", "arguments": {"turn": 1}}, or use the tool_call for `act`.',
        'act(turn=1, actions=[{"kind": "wait"}])',
        '<tool_call>\n{"name": "act", "arguments": {"turn": 1, "actions": [}}\n</tool_call>',
        '<tool_call>\n{"name": "win", "arguments": {}}\n</tool_call>',
    ],
)
def test_talk_of_calls_and_botched_markup_are_the_models_doing(serve, journal, text):
    played = play(journal, serve(policy=lambda request: Reply(text=text)).spec(), turns=1)
    assert (played.status, meter(played).skips, meter(played).requests) == ("finished", {"prose": 1}, 3)


def test_bare_json_is_the_models_doing_where_calls_have_been_parsed(serve, journal):
    played = play(journal, serve(script={2: Reply(text=f'{{"name": "act", "arguments": {act(2).json}}}')}).spec())
    assert (played.status, meter(played).reminders) == ("finished", 1)


@pytest.mark.slow
def test_a_model_that_ends_at_once_has_replied(serve, wire, journal):
    played = play(journal, serve(wire, script={1: Reply(thinks=False)}).spec())
    assert (played.status, meter(played).reminders) == ("finished", 1)


def test_a_limit_that_pydantic_ai_lowers_can_still_be_spent(serve, journal):
    provider = serve("anthropic", model="claude-haiku-4-5", script={1: Reply(ending="length")})
    played = play(journal, provider.spec(settings={"max_tokens": 200_000}))
    assert (played.status, meter(played).reminders, provider.requests[0].max_tokens) == ("finished", 1, 64_000)
