"""Requests are streamed, whatever a server makes of that."""

import json

import pytest
from msgspec.structs import replace

from offworld.core.seat import Usage
from tests.players.model.match import act, discarded, failures, messages, meter, play
from tests.support.providers import Call, Failure, Mishap, Reply, play_castle, turn_of

pytestmark = pytest.mark.slow


def test_every_request_is_streamed_and_names_the_model_that_served_it(serve, wire, journal):
    def policy(request):
        provider.served = f"build-{request.number}"
        return play_castle(request)

    provider = serve(wire, policy=policy)
    play(journal, provider.spec())
    assert [request.streamed for request in provider.requests] == [True] * 3
    assert [each.served for each in messages(journal, "response")] == ["build-1", "build-2", "build-3"]


def test_silence_is_timed_out_though_keep_alives_come_and_a_slow_reply_is_not(serve, wire, journal):
    provider = serve(wire, script={2: Mishap.IDLE, 3: Mishap.STALL, 4: Mishap.TRICKLE})
    # An SDK imports much on its first request, which would count as silence.
    play(journal.with_name("first.jsonl"), provider.spec(), turns=1)
    played = play(journal, provider.spec(settings={"timeout": 0.7}), turns=1)
    assert (played.status, failures(played), len(provider.requests)) == ("finished", 0, 4)


def test_lasting_silence_names_the_setting(serve, wire, journal):
    played = play(journal, serve(wire, script=dict.fromkeys(range(1, 5), Mishap.IDLE)).spec(settings={"timeout": 0.05}))
    assert "No output came for 0.05 s" in played.fault


@pytest.mark.parametrize("wire", ["anthropic", "openai", "openrouter", "chat"])
def test_a_server_that_refuses_to_stream_is_asked_plainly(serve, wire, journal):
    provider = serve(wire, refuses=("stream",))
    played = play(journal, provider.spec())
    assert (played.status, failures(played), meter(played).usage) == ("finished", 0, provider.billed)
    assert len(provider.rejections) <= 2


@pytest.mark.parametrize("wire", ["anthropic", "openai", "openrouter", "chat"])
def test_a_server_that_ignores_the_request_to_stream_is_understood(serve, wire, journal):
    played = play(journal, serve(wire, ignores=("stream", "stream_options")).spec())
    assert (played.status, failures(played)) == ("finished", 0)


@pytest.mark.parametrize("quirk", ["refuses", "ignores"])
def test_a_server_that_counts_tokens_only_unstreamed_is_asked_so_until_a_gateway_objects(serve, journal, quirk):
    provider = serve(script={3: Failure(524)}, **{quirk: ("stream_options",)})
    played = play(journal, provider.spec(), turns=4)
    assert (played.status, failures(played)) == ("finished", 0)
    assert [request.streamed for request in provider.requests] == [True, False, False, True, True]


def test_another_providers_stream_that_just_ends_is_retried(serve, journal):
    provider = serve(model="deepseek-flash", script={1: Mishap.HALF})
    spec = provider.spec(api_key_env="OFFWORLD_TEST_KEY", base_url=provider.url)
    played = play(journal, replace(spec, model="deepseek:deepseek-flash"))
    assert (played.status, failures(played), len(discarded(journal))) == ("finished", 0, 1)


def test_half_a_stream_that_a_gateway_closes_properly_is_retried(serve, journal):
    provider = serve(edit=lambda events: [*events[:-4], "[DONE]"] if len(provider.requests) == 2 else events)
    played = play(journal, provider.spec())
    assert (played.status, failures(played), len(discarded(journal))) == ("finished", 0, 1)


def test_an_overflow_in_the_middle_of_a_stream_restarts_the_context(serve, journal):
    error = {"error": {"code": 500, "message": "Context size has been exceeded."}}
    provider = serve(edit=lambda events: [*events[:3], error] if len(provider.requests) == 2 else events)
    played = play(journal, provider.spec())
    assert (played.status, failures(played), len(provider.requests[2].items)) == ("finished", 0, 1)


def test_a_reply_that_runs_far_past_max_tokens_is_ended(serve, journal):
    provider = serve(script={1: Reply([act(1)], text="again " * 1000)})
    played = play(journal, provider.spec(settings={"max_tokens": 100}), turns=1)
    assert (played.status, meter(played).reminders) == ("finished", 1)


def call_deltas(events):
    return [call for event in events[:-2] for call in event["choices"][0]["delta"].get("tool_calls", ())]


def one_index(events):
    for call in call_deltas(events):
        call["index"] = 0


def no_index_or_id(events):
    for call in call_deltas(events):
        for name in ("index", "id", "type"):
            call.pop(name, None)


def name_in_every_chunk(events):
    for call in call_deltas(events):
        call["function"]["name"] = ["observe", "act"][call["index"]]


def arguments_as_objects(events):
    calls = call_deltas(events)
    for index in (0, 1):
        head, *rest = [call["function"] for call in calls if call["index"] == index]
        head["arguments"] = json.loads("".join(each.pop("arguments") for each in rest))


def arguments_again_at_the_end(events):
    delta = {
        "index": 1,
        "function": {"arguments": "".join(c["function"]["arguments"] for c in call_deltas(events)[2:])},
    }
    events[-3]["choices"][0]["delta"] = {"tool_calls": [delta]}


def running_usage(events):
    for event in events[:-2]:
        event["usage"] = events[-2]["usage"] | {"completion_tokens": 1}


def usage_as_text_and_nulls(events):
    usage = events[-2]["usage"]
    usage |= {"prompt_tokens": str(usage["prompt_tokens"]), "completion_tokens": float(usage["completion_tokens"])}
    usage["total_tokens"] = usage["completion_tokens_details"]["audio_tokens"] = None


def no_finish_reason(events):
    del events[-3]


def no_id_or_time_or_end(events):
    events.pop()
    for event in events:
        del event["id"], event["created"], event["object"]


@pytest.mark.parametrize("wire", ["chat", "openrouter"])
@pytest.mark.parametrize(
    "loosen",
    [
        one_index,
        no_index_or_id,
        name_in_every_chunk,
        arguments_as_objects,
        arguments_again_at_the_end,
        running_usage,
        usage_as_text_and_nulls,
        no_finish_reason,
        no_id_or_time_or_end,
    ],
)
def test_loose_chunks_are_read_as_they_are_meant(serve, wire, journal, loosen):
    def edit(events):
        loosen(events)
        return events

    provider = serve(wire, lambda request: Reply([Call("observe", {}), act(turn_of(request))]), edit=edit)
    played = play(journal, provider.spec())
    assert (played.status, failures(played), meter(played).calls) == ("finished", 0, 6), played.fault
    assert meter(played).usage == provider.billed


def test_half_of_the_usage_is_kept_and_the_rest_guessed(serve, journal):
    def edit(events):
        events[-2]["usage"] = {"prompt_tokens": 700}
        return events

    play(journal, serve(edit=edit).spec(), turns=1)
    (response,) = messages(journal, "response")
    assert response.usage == Usage(input=700, output=pytest.approx(40, abs=20))
    assert response.body["usage_guessed"]
