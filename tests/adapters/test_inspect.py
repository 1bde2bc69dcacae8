import json
import re
import socket
from contextlib import ExitStack
from dataclasses import replace

import inspect_ai
import pytest
from inspect_ai._util.error import PrerequisiteError

from offworld import worlds
from offworld.adapters.inspect.link import spec_of
from tests.players.model.match import MARKUP
from tests.support.command import journals, rows, succeed
from tests.support.providers import (
    KEY,
    WIRES,
    Call,
    Failure,
    Hold,
    Mishap,
    Provider,
    Raw,
    Reply,
    play_castle,
    sleep_between_orders,
    turn_of,
)

pytestmark = pytest.mark.slow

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
    for name in ("LAB", "ANTHROPIC", "OPENAI", "GOOGLE", "OPENROUTER"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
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
        yield lambda wire="chat", **options: stack.enter_context(Provider(wire, **{"policy": play_anything} | options))


def evaluate(provider, world="castle", config=None, **task_args):
    (log,) = inspect_ai.eval(
        f"offworld/{world}",
        model=f"{provider.wire.prefix.replace('chat', 'openai-api/lab')}/{provider.model}",
        model_base_url=provider.url,
        task_args={"seeds": 1} | SMALL[world] | task_args,
        display="none",
        ctl_server=False,
        **{"max_retries": 0} | (config or {}),
    )
    return log


def tool_events(sample):
    return [event for event in sample.events if event.event == "tool"]


@pytest.mark.parametrize("world", worlds.names())
def test_each_world_scores_as_the_same_model_does_in_a_run(serve, tmp_path, world):
    provider, own = serve(), serve()
    log = evaluate(provider, world, out="inspected")
    flags = [each for name, value in SMALL[world].items() for each in (f"--{name}", value)]
    succeed("run", world, "--player", own.player, "--seeds", 1, "--no-skill", "--out", "ran", *flags)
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


def test_a_system_prompt_reaches_the_model_and_names_the_player(serve, tmp_path):
    provider = serve()
    (tmp_path / "prompt.md").write_text("Build, then trade.\n")
    assert evaluate(provider, out="run", context_turns=1, system_prompt={"file": "prompt.md"}).status == "success"
    assert [request.system.rpartition("\n")[2] for request in provider.requests] == ["Build, then trade."] * 2
    # As Inspect's command line splits it.
    assert evaluate(provider, out="run", context_turns=1, system_prompt=["Build", " then trade."]).status == "success"
    assert "system_prompt was" in evaluate(provider, out="run", context_turns=1).error.message
    assert len(provider.requests) == 2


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


def test_standing_orders_take_fewer_requests_than_turns(serve):
    provider = serve(policy=sleep_between_orders)
    (sample,) = evaluate(provider, turns=8).samples
    assert [turn_of(request) for request in provider.requests] == [1, 4, 7]
    assert tool_events(sample)[-1].result.startswith("Match over after turn 8")


def test_a_models_own_failures_are_scored(serve):
    mistakes = [Reply(), Reply([Call("act", "{broken")]), Reply([Call("no such tool", {})]), Reply(ending="length")]
    filtered = Failure(400, "The prompt was filtered.", "content_filter")
    provider = serve(script=dict(enumerate(mistakes, 1)) | {6: filtered})
    (sample,) = evaluate(provider, out="run").samples
    assert rows("run")[0]["served"] == [provider.served]
    protocol = sample.scores["world_score"].metadata["axes"]["protocol"]
    assert (protocol["malformed"], protocol["reminders"]) == (2, 3)
    assert not provider.rejections


def protocol_failures(sample):
    protocol = sample.scores["world_score"].metadata["axes"]["protocol"]
    return sum(protocol[name] for name in ("reminders", "malformed", "refused", "passed", "forfeited"))


@pytest.mark.parametrize("wire", WIRES)
def test_a_servers_faults_cost_the_player_nothing(serve, wire):
    def with_calls(request, **changes):
        reply = play_castle(request)
        return replace(reply, calls=[call._replace(**changes) for call in reply.calls])

    faults = {
        2: Reply(ending="window", reasoning_tokens=3),
        4: Failure(400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."),
        6: Reply(thinks=False, output_tokens=0),
        8: Reply(thinks=False, ending="calls", output_tokens=30),
        10: Reply(text=MARKUP),
    }

    def policy(request):
        return faults.get(request.number) or with_calls(request, name="act<|channel|>commentary", id="call_0")

    provider = serve(wire, policy=policy)
    (sample,) = evaluate(provider, turns=8, out="run").samples
    assert not sample.error, sample.error.message
    assert (protocol_failures(sample), provider.rejections, len(provider.requests)) == (0, [], 13)
    assert {request.streamed for request in provider.requests} == {wire not in ("google", "openrouter")}
    (row,) = rows("run")
    assert (row["served"], row["input_tokens"] + row["output_tokens"]) == ([provider.served], provider.billed.total)
    assert ("prompt_cache_key" in provider.requests[0].body) == (wire == "openai")


@pytest.mark.parametrize(
    ("wire", "step"), [*((wire, Mishap.HALF) for wire in WIRES), ("google", Raw(200, {"candidates": []}))]
)
def test_a_response_that_is_not_whole_is_never_the_models_failure(serve, wire, step):
    (sample,) = evaluate(serve(wire, script={2: step}), config={"fail_on_error": False}).samples
    assert not sample.scores if sample.error else protocol_failures(sample) == 0


def test_a_stream_that_ends_within_a_calls_arguments_is_retried(serve):
    def edit(events):
        events[-4]["choices"][0]["delta"]["tool_calls"][0]["function"]["arguments"] = ""
        return events[:-3]

    provider = serve(edit=lambda events: edit(events) if len(provider.requests) == 2 else events)
    (sample,) = evaluate(provider).samples
    assert (protocol_failures(sample), len(provider.requests)) == (0, 3)


def test_a_prompt_that_is_cut_silently_is_no_score(serve):
    provider = serve(policy=lambda request: replace(play_castle(request), input_tokens=2050))
    (sample,) = evaluate(provider, turns=5, config={"fail_on_error": False}).samples
    assert "cuts the prompt" in sample.error.message
    assert not sample.scores


@pytest.mark.parametrize("quirk", [{"refuses": ("stream_options",)}, {"ignores": ("stream", "stream_options")}])
def test_a_server_that_does_not_stream_is_asked_plainly(serve, quirk):
    provider = serve(**quirk)
    (sample,) = evaluate(provider, config={"max_retries": None}).samples
    assert protocol_failures(sample) == 0
    assert len(provider.requests) + len(provider.rejections) == 3


@pytest.mark.parametrize("mishap", [Mishap.STALL, Mishap.IDLE])
def test_silence_is_timed_out(serve, mishap):
    (sample,) = evaluate(serve(script={1: mishap}), config={"stream_idle_timeout": 1}).samples
    assert protocol_failures(sample) == 0


def test_a_server_that_reports_no_usage_still_spends_the_budget(serve):
    provider = serve(policy=lambda request: replace(play_castle(request), reports_usage=False))
    evaluate(provider, token_budget=100)
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("failure", "config", "message"),
    [
        (Failure(400, f"The key {KEY} is blocked."), {}, "[key] is blocked"),
        (Failure(500), {}, "Something went wrong"),
        (Mishap.HALF, {}, "broken off"),
        (Reply(text=MARKUP), {}, "tool parser"),
        (None, {"token_limit": 100}, "limit"),
        (None, {"message_limit": 3}, "limit"),
    ],
)
def test_a_provider_error_or_a_limit_is_no_score_and_can_be_resumed(serve, failure, config, message):
    provider = serve(policy=play_castle, script=dict.fromkeys(range(2, 9), failure))
    (sample,) = evaluate(provider, config=config | {"fail_on_error": False}, out="run").samples
    assert message in sample.error.message
    assert not sample.scores
    assert rows("run")[0]["score"] is None
    assert KEY not in journals("run")[0].read_text()

    provider.script.clear()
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


def test_a_folder_refuses_other_model_arguments(serve):
    provider = serve()
    evaluate(provider, out="run")
    log = evaluate(provider, config={"model_args": {"emulate_tools": True}}, out="run")
    assert "settings.model_args was digest" in log.error.message


def test_journals_that_record_no_model_arguments_are_resumed(serve, monkeypatch):
    def as_released(*arguments):
        spec = spec_of(*arguments)
        del spec.settings["model_args"]
        return spec

    provider = serve(script={2: Failure(400)})
    config = {"model_args": {"strict_tools": False}, "fail_on_error": False}
    with monkeypatch.context() as patch:
        patch.setattr("offworld.adapters.inspect.evaluation.spec_of", as_released)
        assert evaluate(provider, config=config, out="run").samples[0].error
    assert evaluate(provider, config=config, out="run").samples[0].scores
    assert len(provider.ledger) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [({"turn": 3}, "Unknown key 'turn'"), ({"rotate": True}, "does not apply"), ({"seeds": "3-1"}, "backwards")],
)
def test_wrong_options_are_named_before_any_request(serve, options, message):
    provider = serve()
    with pytest.raises(PrerequisiteError, match=message):
        evaluate(provider, **options)
    assert not provider.requests


def test_epochs_that_a_folders_plan_would_not_show_are_refused(serve):
    log = evaluate(serve(), config={"epochs": 2}, out="run")
    assert "-T repeats=N in place of --epochs" in log.error.message
