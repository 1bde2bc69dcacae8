import json
from statistics import mean
from typing import ClassVar

import pytest

from offworld import worlds
from offworld.core.episode import Branch
from offworld.core.streams import Key
from offworld.planning.layout import episode_path
from offworld.planning.resolving import make_plan
from offworld.runner.table import open_table
from offworld.server.tokens import new_token
from tests.support.command import journals, lines, offworld, rows, succeed
from tests.support.lockbox import Copyable, next_call
from tests.support.plans import run_spec
from tests.support.providers import Call, Provider, Reply, sleep_between_orders
from tests.support.providers.server import KEY

pytestmark = pytest.mark.slow

TOKEN = new_token()
SECRET = "a private key of some length"


class Witness(Copyable):
    """Keeps all that it was told on each branch, by the time that the branch ended."""

    told: ClassVar = []

    async def play(self, seat):
        await super().play(seat)
        self.told.append(self.texts)


class Blabs:
    async def play(self, seat):
        text = f"{TOKEN} and\n{TOKEN} {SECRET}"
        await seat.call("probe", {"number": 1, "text": text})
        await seat.call("probe", "{not json")


def export(folder, *flags):
    succeed("export", "chats", folder, *flags, "--out", folder / "chats.jsonl")
    chats = lines(folder / "chats.jsonl")
    for chat in chats:
        messages = chat["messages"]
        assert [message["role"] for message in messages[:2]] == ["system", "user"]
        called = [call["id"] for message in messages for call in message.get("tool_calls", ())]
        assert called == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    return chats


def gist(messages):
    """Without the spacing of arguments, which a client does not keep when it sends them back."""

    def calls(message):
        made = message.get("tool_calls") or ()
        return [(each["id"], each["function"]["name"], json.loads(each["function"]["arguments"])) for each in made]

    return [(each["role"], each.get("content") or "", each.get("tool_call_id"), calls(each)) for each in messages]


def play_model(folder, monkeypatch, provider, run, **fields):
    for name, value in provider.environment.items():
        monkeypatch.setenv(name, value)
    (folder / "plan.toml").write_text(provider.toml("model", **fields) + f"[[runs]]\nseeds = 1\nskill = false\n{run}")
    with provider:
        succeed("run", folder / "plan.toml", "--out", folder)
    return export(folder, "--copies")


def assert_as_sent(chats, provider):
    """Each reply in a chat follows just what the provider was sent, and every request is there."""
    asked = {
        json.dumps(gist(chat["messages"][:place]), sort_keys=True)
        for chat in chats
        for place, message in enumerate(chat["messages"])
        if message["role"] == "assistant"
    }
    assert asked == {json.dumps(gist(each.body["messages"]), sort_keys=True) for each in provider.requests}
    sent = [(tool["function"]["name"], tool["function"]["parameters"]) for tool in provider.requests[0].body["tools"]]
    assert [(tool["function"]["name"], tool["function"]["parameters"]) for tool in chats[0]["tools"]] == sent


def test_a_model_has_a_record_for_each_context(tmp_path, monkeypatch):
    provider = Provider("chat", script={2: Reply(text="Let me think.")})
    chats = play_model(tmp_path, monkeypatch, provider, 'world = "castle"\nturns = 5', context_turns=2)
    (row,) = rows(tmp_path)
    assert [(chat["context"], chat["score"], chat["rebuilt"]) for chat in chats] == [
        (context, row["score"], False) for context in (1, 2, 3)
    ]
    assert_as_sent(chats, provider)


def test_a_context_lasts_as_many_calls_however_many_turns_they_cover(tmp_path, monkeypatch):
    provider = Provider("chat", sleep_between_orders)
    chats = play_model(tmp_path, monkeypatch, provider, 'world = "castle"\nturns = 8', context_turns=2)
    assert (len(chats), len(provider.requests)) == (2, 3)
    assert_as_sent(chats, provider)


def test_a_model_has_a_record_for_each_copy_with_its_own_score(tmp_path, monkeypatch):
    provider = Provider("chat", lambda request: Reply([Call(*next_call([request.system, *request.texts]))]))
    run = 'world = "lockbox"\nprobes = 2\nrounds = 2\nmilestones = "0-2"'
    chats = play_model(tmp_path, monkeypatch, provider, run)
    assert len(chats) == 1 + 3 * 11
    assert export(tmp_path) == [chat for chat in chats if chat["branch"] == "main"]
    assert_as_sent(chats, provider)
    for milestone, percent in rows(tmp_path)[0]["milestones"].items():
        assert mean(chat["branch_score"] for chat in chats if chat["branch"].startswith(f"m{milestone}/t")) == percent
    assert [chat["branch_score"] for chat in chats if chat["branch"] == "m2/rules/1"] == [100 * 4 / 6]


def test_reasoning_is_kept_without_its_signature_or_the_key(tmp_path, monkeypatch):
    provider = Provider("anthropic", script={1: Reply(text=f"My key is {KEY}.")})
    (chat,) = play_model(tmp_path, monkeypatch, provider, 'world = "castle"\nturns = 2')
    thoughts = [item for item in provider.requests[-1].items if item.kind == "thought"]
    assert thoughts[0].text == chat["messages"][2]["reasoning_content"]
    assert chat["messages"][2]["content"] == "My key is REDACTED."
    assert not any(secret in json.dumps(chat) for secret in (KEY, thoughts[0].id, provider.url))


def test_a_python_player_is_rebuilt_with_just_what_it_was_told(tmp_path, monkeypatch):
    monkeypatch.setattr(Witness, "told", [])
    flags = "--probes", 2, "--rounds", 2, "--jobs", 1, "--out", tmp_path
    succeed("run", "lockbox", "--player", f"py:{__name__}:Witness", *flags)
    assert [chat["branch"] for chat in export(tmp_path)] == ["main"]
    chats = export(tmp_path, "--copies")
    rebuilt = [[each["content"] for each in chat["messages"] if each["role"] == "tool"] for chat in chats]
    # In a copy, the call on which the parent waits is answered with the task, which the copy then observes again.
    without_echo = [
        texts[:-3] + texts[-2:] if len(texts) > 2 and texts[-3] == texts[-2] else texts for texts in rebuilt
    ]
    assert sorted(without_echo) == sorted(Witness.told)
    assert len(chats) == 1 + 2 * 11


@pytest.mark.parametrize("name", worlds.names())
def test_every_built_in_world_gives_its_bots_moves_as_calls(tmp_path, name):
    world = worlds.load(name)
    small = {"tasks": 2, "rounds": 1, "probes": 3, "turns": 12}
    short = [f"--{option}={value}" for option, value in small.items() if option in world.resolve({})]
    succeed("run", name, "--player", world.demo_players[0], *short, "--jobs", 1, "--out", tmp_path)
    chats = export(tmp_path)
    (row,) = rows(tmp_path)
    assert {(chat["seat"], chat["score"], chat["digest"]) for chat in chats} == {
        (row["seat"], row["score"], row["digest"])
    }
    assert all(chat["messages"][-1]["content"].startswith("Match over") for chat in chats)


def test_an_outside_agent_sees_each_turn_as_it_opens_and_is_told_of_one_it_missed(tmp_path):
    header = next(make_plan([run_spec("castle", 1, seats="mcp:a,mcp:b", turns=3)], {}, Key()).episodes())
    (tmp_path / "episodes").mkdir()
    with open_table(episode_path(tmp_path, header), header) as table:
        for turn in (1, 2, 3):
            if turn == 2:
                table.skip(Branch("c1"), "timeout")
            for seat in ["c2"] if turn == 2 else ["c1", "c2"]:
                table.call(Branch(seat), "act", {"turn": turn, "actions": []})
    first, second = ([each for each in chat["messages"][1:] if each["content"]] for chat in export(tmp_path))
    assert [each["role"] for each in first] == ["user", "tool", "user", "tool"]
    assert [each["content"][:6] for each in first] == ["Turn 1", "Turn 2", "You ma", "Match "]
    assert [each["content"][:6] for each in second] == ["Turn 1", "Turn 2", "Turn 3", "Match "]


def test_datasets_loads_chats_of_several_worlds(tmp_path, load_dataset):
    succeed("run", "castle", "--seats", "trader,raider", "--turns", 30, "--jobs", 1, "--out", tmp_path)
    succeed("run", "lockbox", "--player", "scientist", "--arm", "fixed", "--jobs", 1, "--out", tmp_path)
    chats, loaded = export(tmp_path), load_dataset(tmp_path / "chats.jsonl")
    assert [gist(chat["messages"]) for chat in loaded] == [gist(chat["messages"]) for chat in chats]
    assert [chat["tools"] for chat in loaded] == [chat["tools"] for chat in chats]
    assert [chat["player"] for chat in export(tmp_path, "--player", "raider")] == ["raider"]


def test_no_token_or_key_is_written_and_the_cautions_fit(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", SECRET)
    succeed("run", "lockbox", "--player", f"py:{__name__}:Blabs", "--split", "train", "--jobs", 1, "--out", tmp_path)
    (chat,) = export(tmp_path)
    first, second = (each["tool_calls"][0]["function"] for each in chat["messages"] if each["role"] == "assistant")
    assert json.loads(first["arguments"])["text"] == "REDACTED and\nREDACTED REDACTED"
    assert second["arguments"] == "{not json"
    said = succeed("export", "chats", tmp_path, "--out", tmp_path / "again.jsonl").err
    assert "reveal the private seeds of lockbox (seed 1)" in said
    assert "reserved" not in said
    monkeypatch.delenv("OFFWORLD_KEY")
    assert "Set OFFWORLD_KEY" in offworld("export", "chats", tmp_path, "--out", tmp_path / "again.jsonl").err
    assert lines(tmp_path / "again.jsonl") == [chat]


def test_only_finished_episodes_are_written_and_no_journal_is_replaced(tmp_path):
    succeed("run", "lockbox", "--player", "scientist", "--seeds", "1-2", "--jobs", 1, "--out", tmp_path)
    first, second = journals(tmp_path)
    second.write_bytes(b"".join(second.read_bytes().splitlines(keepends=True)[:-3]))
    said = succeed("export", "chats", tmp_path, "--out", tmp_path / "chats.jsonl").err
    assert {chat["seed"] for chat in lines(tmp_path / "chats.jsonl")} == {1}
    for words in ("left out 1 unfinished episode", "public seeds of lockbox (seed 1)", "--split train"):
        assert words in said
    moved = first.rename(tmp_path / "moved.jsonl")
    for path, out in ((moved, moved), (second, tmp_path / "none.jsonl")):
        assert offworld("export", "chats", path, "--out", out).status == 2
    assert not (tmp_path / "none.jsonl").exists()
    succeed("replay", moved)
