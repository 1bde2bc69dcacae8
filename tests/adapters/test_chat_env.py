import asyncio
import json
import threading
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import offworld
from offworld import worlds
from offworld.adapters.chat.sequences import add_reply
from offworld.core.errors import JournalError, UsageError
from offworld.core.keys import current_key
from offworld.journal.file import Journal, read_header
from offworld.players.model import policy
from tests.support.chat_policy import SHORT, as_a_server, played, scripted_reply
from tests.support.providers import WIRES, Provider

TALK = {"role": "assistant", "content": "Hm."}


def calling(name, arguments):
    return {"role": "assistant", "tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


def text_of(messages):
    return json.dumps(messages, sort_keys=True)


def test_every_world_has_short_options():
    known = {each.id for world in worlds.installed()[0] for each in worlds.versions(world.name)}
    assert {worlds.load(name).id for name in SHORT} == known


@pytest.mark.slow
@pytest.mark.parametrize("world", SHORT)
def test_the_same_replies_give_the_messages_and_the_score_of_run(tmp_path, world):
    replies = {}

    def serve(request):
        reply = as_a_server(request)
        length = len(request.body["messages"])
        ending = "stop" if reply.calls else ["length", "refusal", "stop"][length % 3]
        # A run takes a reply with nothing in it for the server's fault.
        replies[request.number] = replace(reply, thinks=length % 5 == 0 or not reply.calls, ending=ending)
        return replies[request.number]

    options = dict(SHORT[world])
    own = {"system_prompt": "Be bold.", "context_turns": options.pop("context_turns", None)}
    with Provider("chat", serve) as server:
        player = {"model": server.player} | {name: value for name, value in own.items() if value}
        (row,) = offworld.run(world, {"m": player}, seeds=3, skill=False, out=tmp_path / "run", **options).episodes
    assert row.score is not None and not server.rejections
    bills = {text_of(bill.request.body["messages"]): bill for bill in server.ledger}

    env = offworld.chat_env(world, training=False, out=tmp_path / "env", **own, **options)
    messages, tools = env.reset(3)
    total, done, asked = 0.0, False, []
    while not done:
        asked.append(text_of(messages))
        bill = bills[asked[-1]]
        assert tools == bill.request.body["tools"]
        (choice,) = WIRES["chat"].write(replies[bill.request.number], bill, "")["choices"]
        messages, reward, done, info = env.step(choice["message"], choice["finish_reason"])
        total += reward
    assert sorted(asked) == sorted(text_of(request.body["messages"]) for request in server.requests)
    assert total == info["score"] == row.score
    (kept,) = offworld.load(tmp_path / "env").episodes
    assert (kept.digest, kept.floor, kept.axes["protocol"]) == (row.digest, row.floor, row.axes["protocol"])
    assert offworld.replay(tmp_path / "env").ok


def test_castle_pays_as_turns_pass_and_restarts_with_notes():
    requests, steps = played(offworld.chat_env("castle", **SHORT["castle"]), 1)
    assert sum(step.reward for step in steps) == steps[-1].info["score"]
    assert sum(step.reward != 0 for step in steps) > 2
    assert any("Your notes:\nNoted at" in messages[1]["content"] for messages in requests)


@pytest.mark.parametrize("world", ["castle", "aliencastle", "aliencode"])
def test_continues_says_whether_the_context_only_grew(world):
    requests, steps = played(offworld.chat_env(world, **SHORT[world]), 1)
    grew = [
        len(step.messages) > len(sent) and step.messages[: len(sent)] == sent
        for sent, step in zip(requests, steps, strict=True)
    ]
    assert [step.info["continues"] for step in steps] == grew
    assert set(grew) == {True, False}


def test_a_policy_that_only_talks_takes_three_steps_a_turn():
    requests, steps = played(offworld.chat_env("castle", turns=4), 1, lambda messages: TALK)
    assert len(steps) == 12 and requests[1][-1]["content"] == policy.REMINDERS["prose"]


def test_only_the_sheets_of_the_last_exam_are_scored():
    _, steps = played(offworld.chat_env("aliencode", **SHORT["aliencode"]), 1)
    scored = {step.info["branch"]: step.info["scored"] for step in steps[:-1]}
    assert {name for name in scored if scored[name]} == {"main", "m2/s1/1", "m2/s2/1"} < scored.keys()


@pytest.mark.parametrize(("world", "level"), [("aliencode", 1), ("alienlogic", 2), ("aliencastle", 1)])
def test_training_has_nothing_reserved_and_no_exam_that_earns_nothing(tmp_path, world, level):
    env = offworld.chat_env(world, level, out=tmp_path, turns=2 if world == "aliencastle" else None)
    env.reset(1)
    header = read_header(Path(env.truncate().info["journal"]))
    options, loaded = header.conditions.options, worlds.load(world)
    assert header.seed == env.seed == 10**15 + 1
    assert options["milestones"] == ([] if world == "aliencastle" else [4])
    tasks = loaded.show(current_key().seed(loaded.id, env.seed), options)["tasks"]
    assert options["split"] == "train" and tasks and not any(task["reserved"] for task in tasks)


def test_a_seed_is_not_the_one_that_run_plays_unless_asked():
    first = [offworld.chat_env("castle", training=flag).reset(17)[0] for flag in (True, True, False)]
    assert first[0] == first[1] != first[2]
    env = offworld.chat_env("castle")
    assert env.reset()[0] != env.reset()[0] and env.seed >= 10**15


def test_no_message_holds_the_seed_or_a_true_rule():
    def seen(arm):
        env = offworld.chat_env("aliencode", arm=arm, **SHORT["aliencode"])
        requests, steps = played(env, 1)
        assert str(env.seed) not in str([requests, steps])
        return env.seed, "\n".join(each["content"] or "" for step in steps for each in step.messages)

    (seed, hidden), (_, told) = seen("explore"), seen("open-after")
    world = worlds.load("aliencode")
    rules = world.lab(current_key().seed(world.id, seed), world.resolve({"level": 2, "split": "train"})).true_rules
    listed = [line for line in rules.splitlines() if line.startswith("- ")]
    assert listed and all(rule in told and rule not in hidden for rule in listed)


def test_rollouts_of_a_seed_share_its_world_and_nothing_else(tmp_path):
    generated = worlds.load("aliencode")._generate.cache_info
    envs = [offworld.chat_env("aliencode", out=tmp_path, **SHORT["aliencode"]) for _ in range(3)]
    before = generated().misses
    first = [env.reset(987_654) for env in envs]
    assert generated().misses == before + 1
    first[0][0][0]["content"] = first[0][1][0]["function"]["parameters"]["type"] = "spoiled"
    assert envs[0].step(calling("end_round", {"round": 1})).messages[:2] == first[1][0]
    assert envs[1].step(calling("observe", {})).messages[-1]["content"].startswith("Round 1 of 2")
    assert envs[2].reset(987_654) == first[1]
    for env in envs:
        env.truncate()
    assert [(row.repeat, row.status) for row in offworld.load(tmp_path).episodes] == [
        (1, "finished"),
        (2, "finished"),
        (3, "unfinished"),
        (4, "finished"),
    ]


def test_always_answering_unprovable_earns_the_floor_and_nothing_scaled():
    def decline(messages):
        return next(
            reply
            for reply in (scripted_reply(messages, salt) for salt in range(99))
            if "UNPROVABLE" in str(reply) or "end_round" in str(reply)
        )

    info = played(offworld.chat_env("alienlogic", level=2, rounds=1), 1, decline)[1][-1].info
    assert info["score"] == info["floor"] > 20 and info["scaled"] == 0


def test_scaled_is_the_share_of_the_way_from_the_floor_to_par():
    env = offworld.chat_env("aliencode", level=1, arm="none", tasks=4, exam="final")
    env.reset(1)
    tasks = offworld.show("aliencode", env.seed, level=1, split="train")["tasks"]
    answers = {task["id"]: task["reference"] for task in tasks}

    def answer(messages):
        task = messages[-1]["content"].rpartition('answer(task="')[2].partition('"')[0]
        return calling("answer", {"task": task, "text": answers.pop(task, "") if len(answers) > len(tasks) - 3 else ""})

    info = played(env, 1, answer)[1][-1].info
    assert (info["score"], info["floor"], info["scaled"]) == (75, 0, 0.75)


def test_an_overflow_restarts_the_context_or_else_truncates(tmp_path):
    env = offworld.chat_env("castle", turns=4, out=tmp_path)
    env.reset(1)
    with pytest.raises(UsageError, match="cannot hold the rules"):
        env.overflow()
    env.step(calling("notes", {"text": "Mind the well."}))
    messages, _, done, info = env.overflow()
    assert len(messages) == 2 and "Mind the well." in messages[1]["content"] and not (done or info["continues"])
    _, reward, done, info = env.overflow()
    assert done and info["truncated"]

    env = offworld.chat_env("aliencode", out=tmp_path, **SHORT["aliencode"])
    env.reset(1)
    while env.info["branch"] == "main":
        env.step(TALK)
    _, reward, done, info = env.overflow()
    assert done and info["truncated"] and reward == info["score"] == 0
    replay = offworld.replay(tmp_path)
    assert replay.ok and [row.status for row in offworld.load(tmp_path).episodes] == ["finished"] * 2


def test_it_works_inside_a_loop_and_leaves_no_thread_task_or_file(tmp_path):
    def held():
        return threading.active_count(), len(asyncio.all_tasks()), len(list(Path("/proc/self/fd").iterdir()))

    async def play():
        before = held()
        with offworld.chat_env("aliencode", out=tmp_path, **SHORT["aliencode"]) as env:
            steps = played(env, 1)[1]
            env.reset(1)
            while env.info["branch"] == "main":
                env.step(TALK)
            assert held()[:2] == before[:2]
        assert held() == before
        return steps[-1].info["score"]

    assert asyncio.run(play()) == played(offworld.chat_env("aliencode", **SHORT["aliencode"]), 1)[1][-1].info["score"]


def test_a_message_may_come_as_sdks_and_parsers_give_it():
    function = SimpleNamespace(name="act", arguments='{"turn": 1}')
    forms = [
        calling("act", {"turn": 1}),
        calling("act", '{"turn": 1}') | {"content": [], "audio": None},
        SimpleNamespace(role="assistant", content=None, tool_calls=[SimpleNamespace(id="", function=function)]),
    ]
    env = offworld.chat_env("castle", turns=3)
    after = [env.reset(1) and env.step(form).messages for form in forms]
    assert after[0] == after[1] == after[2] and after[0][-1]["content"].startswith("Turn 2")


@pytest.mark.parametrize("arguments", ["[" * 5000, "[1]", [1], {"turn": float("nan")}, {"turn": {1}}, "\ud800", 7])
def test_whatever_a_model_wrote_is_played_as_malformed_and_can_be_sent_again(tmp_path, arguments):
    env = offworld.chat_env("castle", turns=3, out=tmp_path)
    env.reset(1)
    *_, reply, result = env.step(calling("act", arguments) | {"content": "\udc00"}).messages
    assert result["content"].startswith("Malformed call")
    assert isinstance(json.loads(reply["tool_calls"][0]["function"]["arguments"].encode()), dict)
    env.truncate()
    assert offworld.replay(tmp_path).ok


@pytest.mark.parametrize("message", [None, "Hm.", [TALK], {"role": "user"}, {"choices": []}, TALK | {"tool_calls": 1}])
def test_what_is_no_assistant_message_is_refused_and_loses_nothing(message):
    env = offworld.chat_env("castle", turns=3)
    env.reset(1)
    with pytest.raises(UsageError, match="takes the assistant's message"):
        env.step(message)
    assert len(env.step(TALK).messages) == 4


@pytest.mark.parametrize(
    ("world", "options", "complaint"),
    [
        ("castel", {}, "Did you mean 'castle'"),
        ("castle", {"level": 9}, "Unknown level"),
        ("castle", {"level": offworld.Curriculum([1, 9])}, "Unknown level"),
        ("castle", {"turn": 9}, "Did you mean 'turns'"),
        ("castle", {"seeds": "1-3"}, "does not apply here"),
        ("castle", {"opponents": "human"}, "built-in opponent"),
        ("castle", {"training": "no"}, "training"),
        ("castle", {"context_turns": 0}, "context_turns"),
        ("castle", {"player": "steward"}, "is a built-in player"),
        ("aliencode", {"scenario": "classic"}, "the same on every seed"),
    ],
)
def test_wrong_options_are_refused_at_once(world, options, complaint):
    with pytest.raises(UsageError, match=complaint):
        offworld.chat_env(world, **options)


def test_a_runs_folder_is_refused(tmp_path):
    offworld.run("castle", "idle", seeds=1, turns=1, out=tmp_path)
    with pytest.raises(UsageError, match="holds a run"):
        offworld.chat_env("castle", out=tmp_path)


def test_a_journal_that_fails_in_a_copy_ends_the_episode_with_its_own_error(tmp_path, monkeypatch):
    def fail(self, record):
        raise JournalError("The disk is full.")

    env = offworld.chat_env("aliencode", out=tmp_path, arm="none", level=2)
    env.reset(1)
    monkeypatch.setattr(Journal, "append", fail)
    with pytest.raises(JournalError, match="disk is full"):
        env.step(TALK)
    with pytest.raises(UsageError, match="Call reset"):
        env.step(TALK)


def test_a_curriculum_promotes_by_results_and_never_within_a_group():
    curriculum = offworld.Curriculum([1, 2], promote_at=0.5, window=2)
    for seed, scaled in enumerate([0.9, None, 0.0, 0.9]):
        assert curriculum.begin(seed) == 1
        curriculum.end(seed, scaled)
    assert [curriculum.begin(seed) for seed in (7, 8)] == [1, 1]
    curriculum.end(7, 0.1)
    assert [curriculum.begin(seed) for seed in (7, 8, 9)] == [1, 1, 2]


def test_environments_follow_a_curriculum():
    env = offworld.chat_env("castle", offworld.Curriculum([1, 3], promote_at=0, window=1), turns=1)
    assert [played(env, seed)[1][-1].info["level"] for seed in (1, 1, 2, 1)] == [1, 1, 3, 3]


def test_replies_share_a_sequence_only_while_its_tokens_are_a_prefix():
    sequences = []
    for prompt, reply in [([1], [2]), ([1, 2, 3], [4]), ([1, 2, 5], [6]), ([1, 2, 5, 7], [8])]:
        add_reply(sequences, prompt, reply, [-1.0])
    assert [(each.prompt, each.completion, each.sampled, each.logprobs) for each in sequences] == [
        ([1], [2, 3, 4], [1, 0, 1], [-1, 0, -1]),
        ([1, 2, 5], [6], [1], [-1]),
        ([1, 2, 5, 7], [8], [1], [-1]),
    ]
