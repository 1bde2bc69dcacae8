"""What a provider does wrong is retried, and never scored."""

import socket

import pytest

from offworld.core.errors import AccessFault
from offworld.planning.inventory import summarize
from offworld.players.spec import PlayerSpec
from tests.players.model.match import discarded, failures, messages, meter, play
from tests.support.providers import KEY, Failure, Hold, Mishap, Raw

pytestmark = pytest.mark.slow


def note_pauses(pauses):
    async def pause(seconds):
        pauses.append(seconds)

    return lambda seat: setattr(seat, "pause", pause)


def test_every_kind_of_fault_is_retried_and_costs_the_player_nothing(serve, wire, journal):
    faults = [Failure(429), Failure(500), Failure(503), Failure(529), Failure(200), Failure(408)]
    faults += [Mishap.DROP, Mishap.CUT, Mishap.HALF, Mishap.ERROR, Raw(200, {}), Raw(200, "<html>"), Raw(502, "<html>")]
    provider = serve(wire, script={2 * index + 1: fault for index, fault in enumerate(faults)})
    played = play(journal, provider.spec(), turns=len(faults))

    assert played.status == "finished", played.fault
    assert [bill.request.number for bill in provider.ledger] == list(range(2, 2 * len(faults) + 1, 2))
    kept = [each.usage for each in messages(journal, "response") if not each.discarded]
    assert (kept, failures(played)) == ([bill.usage for bill in provider.ledger], 0)
    # The three streams that had begun were paid for.
    assert [each.usage.all_input > 1000 for each in discarded(journal)] == [True] * 3


def completion(reason, content="", tokens=50):
    choice = {"index": 0, "finish_reason": reason, "message": {"role": "assistant", "content": content}}
    usage = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}
    return Raw(
        200, {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    )


@pytest.mark.parametrize(
    "failure",
    [
        completion("error"),
        completion("abort", "I will"),
        completion("insufficient_system_resource"),
        completion("stop", tokens=0),
        completion("stop"),
        Raw(200, completion("stop").body | {"choices": []}),
        Failure(400, "Your account has been flagged as suspicious."),
        Failure(400, "Unrecognized request argument: content_filter"),
    ],
)
def test_a_failure_that_looks_like_the_models_doing_is_not_scored(serve, journal, failure):
    played = play(journal, serve(policy=lambda request: failure).spec(), turns=1)
    assert (played.status, failures(played)) == ("fault", 0)
    assert discarded(journal) == messages(journal, "response")


def test_a_request_that_times_out_is_retried_and_its_time_excused(serve, journal):
    excused = []
    provider = serve(script={1: Hold()})
    spec = provider.spec(settings={"timeout": 0.5})
    played = play(journal, spec, turns=1, adjust=lambda seat: setattr(seat, "excuse", excused.append))
    assert (played.status, meter(played).requests) == ("finished", 1)
    assert max(excused) >= 0.5


def test_a_lasting_fault_leaves_the_episode_unscored_and_resumable(serve, wire, journal):
    provider = serve(wire, script=dict.fromkeys(range(2, 6), Failure(429, f"Slow down, {KEY}. " + "x" * 900)))
    spec = provider.spec(api_key_env="OFFWORLD_TEST_KEY")
    played = play(journal, spec)

    assert (played.status, played.result, len(provider.requests)) == ("fault", None, 5)
    assert "429" in played.fault
    assert KEY not in played.fault
    assert len(played.fault) < 350
    resumed = play(journal, spec)
    assert (resumed.status, len(provider.ledger), meter(resumed).skips) == ("finished", 3, {})


def test_waits_grow_and_obey_retry_after(serve, wire, journal, monkeypatch):
    provider = serve(wire, script={1: Failure(500), 2: Failure(500), 3: Failure(429, retry_after=42)})
    monkeypatch.delenv("OFFWORLD_RETRY_WAITS")
    pauses = []
    play(journal, provider.spec(), turns=1, adjust=note_pauses(pauses))
    assert pauses == [pytest.approx(1.125, abs=0.125), pytest.approx(2.25, abs=0.25), 42]


def test_a_wait_of_hours_is_a_fault_at_once(serve, journal):
    played = play(journal, serve(script={1: Failure(429, retry_after=7200)}).spec())
    assert (played.status, "7200 s" in played.fault) == ("fault", True)


def test_a_rejected_request_is_not_sent_again(serve, journal):
    provider = serve(script={1: Failure(400, "Unsupported parameter: 'seed'.")})
    played = play(journal, provider.spec())
    assert (played.status, len(provider.requests)) == ("fault", 1)
    assert "Unsupported parameter: 'seed'" in played.fault


def test_a_bad_key_stops_the_run_at_once(serve, wire, journal, monkeypatch):
    provider = serve(wire)
    monkeypatch.setenv("WRONG_KEY", "wrong-key-0123456789")
    with pytest.raises(AccessFault, match="refuses the key"):
        play(journal, provider.spec(api_key_env="WRONG_KEY"))
    assert len(provider.rejections) == 1
    assert summarize(journal).status == "fault"
    assert "wrong-key" not in journal.read_text()


def test_no_credit_stops_the_run_at_once(serve, wire, journal):
    provider = serve(wire, script={1: Mishap.NO_CREDIT})
    with pytest.raises(AccessFault, match="no credit"):
        play(journal, provider.spec())
    assert len(provider.requests) == 1


def test_an_unknown_model_stops_the_run_at_once(serve, wire, journal):
    provider = serve(wire)
    spec = provider.spec()
    provider.model = "another"
    with pytest.raises(AccessFault, match="not found"):
        play(journal, spec)
    assert len(provider.rejections) == 1


def test_an_address_that_never_answers_stops_the_run_early(journal):
    pauses = []
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        spec = PlayerSpec(f"chat:m@http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        with pytest.raises(AccessFault, match="cannot be reached"):
            play(journal, spec, adjust=note_pauses(pauses))
    assert len(pauses) == 2
