"""A server's fault that looks like a reply is never the model's failure."""

from dataclasses import replace

import pytest

from offworld.core.errors import AccessFault
from offworld.players.model.failures import is_overflow
from tests.players.model.match import MARKUP, PROSE, act, discarded, failures, messages, meter, never_cut, play
from tests.support.providers import Call, Failure, Reply, play_castle, turn_of
from tests.support.providers.meter import input_tokens

pytestmark = pytest.mark.slow

FULL_WINDOW = Reply(ending="window", reasoning_tokens=3)
# More than the words of the first prompt, so that the first request cannot show the cut.
CUT_TO = 2500


def counting(count, **changes):
    """Plays, and reports `count(request)` tokens of input."""
    return lambda request: replace(play_castle(request), input_tokens=count(request), **changes)


@pytest.mark.parametrize(
    "step",
    [
        FULL_WINDOW,
        replace(FULL_WINDOW, calls=[Call("act", {})]),
        replace(FULL_WINDOW, reports_usage=False),
        Failure(400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
    ],
)
def test_a_full_window_restarts_the_context(serve, wire, journal, step):
    provider = serve(wire, script={3: step})
    played = play(journal, provider.spec())
    assert (played.status, failures(played)) == ("finished", 0)
    assert (len(provider.requests[3].items), turn_of(provider.requests[3])) == (1, 3)


def test_a_full_window_is_a_fault_where_the_conversation_is_never_cut(serve, journal):
    played = play(journal, serve(script={2: FULL_WINDOW}).spec(), adjust=never_cut)
    assert (played.status, failures(played)) == ("fault", 0)
    assert "off at 4 tokens, though max_tokens is 16,000" in played.fault


def test_a_servers_own_limit_on_replies_is_named(serve, journal):
    played = play(journal, serve(script={2: Reply(ending="window", reasoning_tokens=4095)}).spec())
    assert (played.status, "set max_tokens to 4096" in played.fault) == ("fault", True)


@pytest.mark.parametrize(
    ("status", "said", "overflows"),
    [
        (422, "`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 9000 `inputs` tokens", True),
        (400, "Input is too long for requested model.", True),
        (400, "Too many tokens in the prompt.", True),
        (400, "Range of input length should be [1, 8192], and it is 9011", True),
        (400, "输入长度9120超过上限8192", True),
        (400, "25,100 requested, 16,384 available", True),
        (413, "Payload Too Large", True),
        (500, "Context size has been exceeded.", True),
        (413, "Request too large on tokens per minute (TPM): Limit 6000, Requested 9000", False),
        (429, "Too many tokens, please wait before trying again.", False),
        (500, "context deadline exceeded", False),
        (400, "Invalid 'input[3].call_id': string too long. Expected maximum length 64, but got 71.", False),
        (400, "Unexpected token at position 9120 (request 5531-8192-ab).", False),
        (400, "reasoning_content must be sent back.", False),
    ],
)
def test_an_overflow_is_known_by_its_words_or_its_numbers(status, said, overflows):
    assert is_overflow(said, status, input_tokens=9000, max_tokens=16_000) == overflows


@pytest.mark.parametrize("reasoning", [40, 3000])
def test_a_prompt_that_is_cut_to_one_length_stops_the_run_and_is_never_scored(serve, wire, journal, reasoning):
    provider = serve(wire, policy=counting(lambda request: CUT_TO, reasoning_tokens=reasoning))
    with pytest.raises(AccessFault, match="cuts the prompt: it counts 2,500 tokens"):
        play(journal, provider.spec(), turns=10)
    assert len(provider.requests) <= 4
    provider.policy = play_castle
    resumed = play(journal, provider.spec(), turns=10)
    assert (resumed.status, "Delete its journal" in resumed.fault) == ("fault", True)


def test_a_cut_is_found_where_each_context_lasts_one_turn(serve, journal):
    def noting(request):
        calls = [Call("notes", {"text": "a long note " * 100}), act(turn_of(request))]
        return Reply(calls, input_tokens=CUT_TO)

    with pytest.raises(AccessFault, match="cuts the prompt"):
        play(journal, serve(policy=noting).spec(context_turns=1))


def test_a_cut_that_is_found_before_a_move_rests_on_it_can_be_resumed(serve, wire, journal):
    provider = serve(wire, policy=counting(lambda request: CUT_TO if turn_of(request) > 3 else None))
    played = play(journal, provider.spec(), turns=5)
    assert (played.status, "cuts the prompt" in played.fault, len(discarded(journal))) == ("fault", True, 2)
    provider.policy = play_castle
    resumed = play(journal, provider.spec(), turns=5)
    assert (resumed.status, failures(resumed)) == ("finished", 0)


def test_a_server_that_drops_old_messages_to_stay_within_its_window_is_found(serve, journal):
    provider = serve(policy=counting(lambda request: min(input_tokens(request), 4000 - request.number % 3 * 20)))
    played = play(journal, provider.spec(), turns=10)
    assert (played.status, "cuts the prompt" in played.fault) == ("fault", True)


def without_cache(request):
    earlier = replace(request, items=request.items[:-3])
    return input_tokens(request) - (input_tokens(earlier) if request.number % 4 != 1 else 0)


def without_old_reasoning(request):
    latest = max(index for index, item in enumerate(request.items) if item.kind == "user")
    return input_tokens(request) + 3000 * sum(item.kind == "thought" for item in request.items[latest:])


@pytest.mark.parametrize(
    "count",
    [
        without_cache,
        without_old_reasoning,
        lambda request: input_tokens(request) + (3000 if request.number % 2 == 0 and request.items[1:] else 0),
        lambda request: input_tokens(request) // 128 * 128,
        lambda request: 100,
        lambda request: 0,
    ],
)
def test_a_count_that_falls_for_a_good_reason_is_no_cut(serve, journal, count):
    def policy(request):
        reply = PROSE if request.number in (4, 5) else play_castle(request)
        return replace(reply, input_tokens=count(request), reasoning_tokens=3000)

    played = play(journal, serve(policy=policy).spec(context_turns=6), turns=8)
    assert (played.status, discarded(journal)) == ("finished", [])


@pytest.mark.parametrize(
    "outage",
    [
        Reply(thinks=False, output_tokens=0),
        Reply(thinks=False, reports_usage=False),
        Reply(thinks=False, ending="calls", output_tokens=30),
        Reply(output_tokens=60),
    ],
)
def test_an_outage_dressed_as_a_reply_is_retried(serve, wire, journal, outage):
    provider = serve(wire, script=dict.fromkeys([2, 3, 4], outage))
    played = play(journal, provider.spec())
    assert (played.status, failures(played), len(provider.requests)) == ("finished", 0, 6)


def test_a_missing_tool_parser_is_named_and_not_scored(serve, wire, journal):
    provider = serve(wire, policy=lambda request: Reply(text=MARKUP))
    played = play(journal, provider.spec())
    assert (played.status, failures(played), len(provider.requests)) == ("fault", 0, 3)
    assert "tool parser" in played.fault
    provider.policy = play_castle
    resumed = play(journal, provider.spec())
    assert (resumed.status, failures(resumed)) == ("finished", 0)


@pytest.mark.parametrize(
    "text",
    [
        "I will wait.\n<tool_call>\n<function=act>\n<parameter=turn>\n1\n</parameter>\n</function>\n</tool_call>",
        '[TOOL_CALLS]act[ARGS]{"turn": 1}',
        '<|python_tag|>{"name": "act", "parameters": {"turn": 1}}',
        '<|channel|>commentary to=functions.act <|constrain|>json<|message|>{"turn": 1}<|call|>',
        '<|tool_calls_section_begin|><|tool_call_begin|>functions.act:0<|tool_call_argument_begin|>{"turn": 1}',
        '<\uff5ctool\u2581calls\u2581begin\uff5c>act<\uff5ctool\u2581sep\uff5c>{"turn": 1}',
        '<minimax:tool_call><invoke name="act"><parameter name="turn">1</parameter></invoke>',
        '{"name": "act", "parameters": {"turn": 1}}',
        '```json\n{"name": "act", "arguments": {"turn": 1}}\n```',
        '[act(turn=1, actions=[{"kind": "wait"}])]',
    ],
)
def test_a_call_in_any_templates_markup_is_not_prose(serve, journal, text):
    played = play(journal, serve(policy=lambda request: Reply(text=text)).spec())
    assert (played.status, "tool parser" in played.fault) == ("fault", True)


def test_a_parser_that_reads_none_of_the_models_calls_passes_no_turn(serve, journal):
    played = play(journal, serve(policy=lambda request: Failure(500, "Failed to parse input at pos 3")).spec())
    assert (played.status, meter(played).skips, "tool parser" in played.fault) == ("fault", {}, True)


@pytest.mark.parametrize("name", ["act<|channel|>commentary", "functions.act:0", "[TOOL_CALLS]act", " act\n"])
def test_a_templates_tokens_in_a_name_are_taken_off(serve, wire, journal, name):
    played = play(journal, serve(wire, script={1: Reply([act(1)._replace(name=name)])}).spec(), turns=2)
    assert (played.status, failures(played), meter(played).requests) == ("finished", 0, 2)
    assert messages(journal, "response")[0].body["parts"][-1]["as_sent"] == {"tool_name": name}


@pytest.mark.parametrize("given", ["call_0", ""])
def test_ids_that_repeat_or_are_missing_are_made_unique(serve, wire, journal, given):
    def policy(request):
        return Reply([Call("observe", {}, given), act(turn_of(request))._replace(id=given)])

    provider = serve(wire, policy=policy)
    played = play(journal, provider.spec())
    assert (played.status, failures(played), meter(played).calls, provider.rejections) == ("finished", 0, 6, [])


def test_reasoning_goes_back_with_every_reply(serve, journal):
    script = {
        2: Reply(ending="length"),
        3: replace(PROSE, thinks=False),
        4: Reply([act(2)._replace(id="b")], thinks=False),
    }
    provider = serve(script=script)
    played = play(journal, provider.spec())
    assert (played.status, meter(played).reminders, provider.rejections) == ("finished", 2, [])
    replies = [each for each in provider.requests[-1].body["messages"] if each["role"] == "assistant"]
    assert [each["reasoning_content"][:8] for each in replies] == ["Thinking", "Thinking", "", ""]
