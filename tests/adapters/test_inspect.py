import json
import re
import socket
from contextlib import ExitStack

import inspect_ai
import pytest
from inspect_ai._util.error import PrerequisiteError

from offworld import worlds
from tests.support.command import journals, rows, succeed
from tests.support.providers import KEY, Call, Failure, Hold, Mishap, Provider, Raw, Reply, play_castle, turn_of

_TASK = re.compile(r'answer\(task="(.+?)"')
SMALL = {
    "castle": {"turns": 2},
    "aliencastle": {"turns": 2, "tasks": 1},
    "aliencode": {"tasks": 2, "rounds": 1, "probes": 1, "scenario": "classic"},
    "alienlogic": {"tasks": 2, "rounds": 1, "probes": 1},
}


def play_anything(request):
    latest = request.texts[-1]
    if task := _TASK.search(latest):
        return Reply([Call("answer", {"task": task[1], "text": "I do not know."})])
    if number := re.search(r"probe\(number=(\d+)", latest):
        return Reply([Call("probe", {"number": int(number[1]), "text": "a probe"})])
    if number := re.search(r"end_round\(round=(\d+)", latest):
        return Reply([Call("end_round", {"round": int(number[1])})])
    return play_castle(request)


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """Inspect keeps its files here, and any attempt to reach another host fails the test."""
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("LAB_API_KEY", KEY)
    monkeypatch.setenv("OFFWORLD_RETRY_WAITS", "0")
    monkeypatch.chdir(tmp_path)
    outside = []

    def guarded(original, host_of):
        def call(*arguments, **options):
            if (host := host_of(arguments)) not in ("127.0.0.1", b"127.0.0.1"):
                outside.append(host)
                raise OSError("This test is offline.")
            return original(*arguments, **options)

        return call

    monkeypatch.setattr(socket, "getaddrinfo", guarded(socket.getaddrinfo, lambda arguments: arguments[0]))
    monkeypatch.setattr(socket.socket, "connect", guarded(socket.socket.connect, lambda arguments: arguments[1][0]))
    yield
    assert not outside


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Provider("chat", **{"policy": play_anything} | options))


def evaluate(provider, world="castle", config=None, **task_args):
    (log,) = inspect_ai.eval(
        f"offworld/{world}",
        model=f"openai-api/lab/{provider.model}",
        model_base_url=provider.url,
        task_args={"seeds": 1} | SMALL[world] | task_args,
        display="none",
        ctl_server=False,
        max_retries=0,
        **config or {},
    )
    return log


def tool_events(sample):
    return [event for event in sample.events if event.event == "tool"]


@pytest.mark.parametrize("world", worlds.names())
def test_each_world_scores_as_the_same_model_does_in_a_run(serve, tmp_path, world):
    provider, own = serve(), serve()
    log = evaluate(provider, world, out="inspected")
    flags = [each for name, value in SMALL[world].items() for each in (f"--{name}", value)]
    succeed("run", world, "--player", own.player, "--seeds", 1, "--out", "ran", *flags)
    expected = rows("ran")

    assert log.status == "success", log.error
    assert not provider.rejections
    scores = [sample.scores["world_score"] for sample in log.samples]
    found = [(score.value, score.metadata["floor"], score.metadata["digest"]) for score in scores]
    assert found == [(row["score"], row["floor"], row["digest"]) for row in expected]
    assert [len(tool_events(sample)) for sample in log.samples] == [row["tool_calls"] for row in expected]
    assert sorted((each.system, each.texts) for each in provider.requests) == sorted(
        (each.system, each.texts) for each in own.requests
    )

    assert sum(row["input_tokens"] + row["output_tokens"] for row in rows("inspected")) == provider.billed.total
    succeed("replay", "inspected")


def test_the_metrics_are_over_worlds_and_agree_with_a_comparison(serve):
    scouting = [{"kind": "scout", "x": 0, "y": 0}]
    provider = serve(policy=lambda request: Reply([Call("act", {"turn": turn_of(request), "actions": scouting})]))
    log = evaluate(provider, seeds=[1, 4], repeats=2, out="run", player="mine")
    played = rows("run")
    assert [(row["player"], row["seed"], row["repeat"]) for row in played] == [
        ("mine", seed, repeat) for seed in (1, 4) for repeat in (1, 2)
    ]
    first, second = played[0]["score"], played[2]["score"]
    metrics = log.results.scores[0].metrics
    assert first != second
    assert (metrics["mean"].value, metrics["stderr"].value) == pytest.approx(
        ((first + second) / 2, abs(first - second) / 2)
    )
    succeed("run", "castle", "--player", "idle", "--seeds", "1,4", "--turns", 2, "--jobs", 1, "--out", "run")
    assert json.loads(succeed("compare", "run", "--json").out)["worlds"] == 2


def test_a_copy_sees_one_task_and_the_exploring_conversation_none(serve):
    provider = serve()
    (sample,) = evaluate(provider, "aliencode").samples
    seen = [_TASK.findall("\n".join(request.texts)) for request in provider.requests]
    assert sorted(map(len, seen)) == [0] * 2 + [1] * 6
    assert not any(_TASK.search(message.text) for message in sample.messages)


def test_a_long_match_restarts_its_context(serve):
    provider = serve(script={2: Mishap.OVERFLOW})
    (sample,) = evaluate(provider, turns=6, context_turns=3).samples
    assert max(len(request.texts) for request in provider.requests) == 3
    assert "Noted in turn" in provider.requests[-1].texts[0]
    assert tool_events(sample)[-1].result.startswith("Match over")


def test_a_models_own_failures_are_scored(serve):
    mistakes = [Reply(), Reply([Call("act", "{broken")]), Reply([Call("no such tool", {})]), Reply(ending="length")]
    filtered = Failure(400, "The prompt was filtered.", "content_filter")
    provider = serve(script=dict(enumerate(mistakes, 1)) | {6: filtered})
    (sample,) = evaluate(provider).samples
    protocol = sample.scores["world_score"].metadata["axes"]["protocol"]
    assert (protocol["malformed"], protocol["reminders"]) == (2, 3)
    assert not provider.rejections


_ABORTED = {"choices": [{"index": 0, "message": {"role": "assistant"}, "finish_reason": "abort"}], "model": "m"}


@pytest.mark.parametrize(
    ("failure", "config", "message"),
    [
        (Failure(400, f"The key {KEY} is blocked."), {}, "[key] is blocked"),
        (Failure(500), {}, "Something went wrong"),
        (Raw(200, _ABORTED | {"id": "1", "object": "chat.completion", "created": 1}), {}, "broken off"),
        (None, {"token_limit": 100}, "limit"),
        (None, {"message_limit": 3}, "limit"),
    ],
)
def test_a_provider_error_or_a_limit_is_no_score_and_can_be_resumed(serve, failure, config, message):
    provider = serve(policy=lambda request: failure if failure and request.number > 1 else play_castle(request))
    (sample,) = evaluate(provider, config=config | {"fail_on_error": False}, out="run").samples
    assert message in sample.error.message
    assert not sample.scores
    assert rows("run")[0]["score"] is None
    assert KEY not in journals("run")[0].read_text()

    provider.policy = play_castle
    (sample,) = evaluate(provider, out="run").samples
    assert sample.scores["world_score"].value == rows("run")[0]["score"]
    assert [event.arguments["turn"] for event in tool_events(sample)] == [1, 2]


def test_a_sample_that_runs_out_of_time_has_no_score(serve):
    (sample,) = evaluate(serve(script={1: Hold()}), config={"time_limit": 1, "fail_on_error": False}).samples
    assert "stopped before its end" in sample.error.message
    assert not sample.scores


def test_a_folder_refuses_other_settings(serve):
    provider = serve()
    evaluate(provider, out="run", player="mine")
    log = evaluate(provider, config={"temperature": 0.5}, out="run", player="mine")
    assert "settings.temperature was not set and is now 0.5" in log.error.message


@pytest.mark.parametrize(
    ("options", "message"),
    [({"turn": 3}, "unknown field `turn`"), ({"rotate": True}, "does not apply"), ({"seeds": "3-1"}, "backwards")],
)
def test_wrong_options_are_named_before_any_request(serve, options, message):
    provider = serve()
    with pytest.raises(PrerequisiteError, match=message):
        evaluate(provider, **options)
    assert not provider.requests


def test_epochs_that_a_folders_plan_would_not_show_are_refused(serve):
    log = evaluate(serve(), config={"epochs": 2}, out="run")
    assert "-T repeats=N in place of --epochs" in log.error.message
