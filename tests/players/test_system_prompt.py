"""A player's own system prompt, from the file that names it to the model and the reports."""

import json
import shutil
import sys
import tomllib
from pathlib import Path

import msgspec
import pytest

import offworld
from offworld import worlds
from offworld.core.errors import UsageError
from offworld.planning.player_tables import MAX_PROMPT_BYTES, read_prompt
from tests.exploration.test_model_copies import careful, tasks_in
from tests.support import command
from tests.support.providers import KEY, WIRES, Provider
from tests.support.providers.server import KEY_VARIABLE

PROMPT = 'Hoard "wood" {turn}, and sí:\n\n- never raid.'
SHORT = {"turns": 3, "opponents": "none", "skill": False}
UNSERVED = "chat:m@http://127.0.0.1:9/v1"


@pytest.fixture(autouse=True)
def here(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(worlds._MODULES, "lockbox", "tests.support.lockbox")
    monkeypatch.setenv(KEY_VARIABLE, KEY)


def table(provider, **fields):
    return msgspec.to_builtins(provider.spec(**fields))


@pytest.mark.slow
@pytest.mark.parametrize("wire", WIRES)
def test_it_follows_the_briefing_in_every_request_and_is_cached(wire):
    with Provider(wire) as provider:
        players = {"plain": table(provider), "own": table(provider, system_prompt=PROMPT, context_turns=2)}
        players["plain"]["context_turns"] = 2
        offworld.run("castle-v1", players, jobs=1, **SHORT)
    plain, own = provider.ledger[:3], provider.ledger[3:]
    assert [len(bill.request.texts) for bill in own] == [1, 2, 1]
    assert {bill.request.system for bill in own} == {f"{plain[0].request.system}\n\n{PROMPT}"}
    assert all(
        bill.usage.cache_read >= alike.usage.cache_read > 0 for bill, alike in zip(own[1:], plain[1:], strict=True)
    )


@pytest.mark.slow
def test_exam_copies_and_exported_chats_have_it():
    with Provider("chat", careful) as provider:
        players = {"own": table(provider, system_prompt=PROMPT)}
        offworld.run("lockbox", players, probes=1, rounds=1, milestones="0,1", skill=False, out="out")
    assert any(map(tasks_in, provider.requests))
    assert all(request.system.endswith(PROMPT) for request in provider.requests)
    command.succeed("export", "chats", "out", "--out", "chats.jsonl")
    chats = map(json.loads, Path("chats.jsonl").read_text().splitlines())
    assert {chat["messages"][0]["content"] for chat in chats} == {provider.requests[0].system}


@pytest.mark.slow
def test_another_prompt_is_another_player():
    with Provider() as provider:

        def play(prompt, out, seeds=1):
            return offworld.run(
                "castle-v1", {"m": table(provider, system_prompt=prompt)}, seeds=seeds, out=out, **SHORT
            )

        play(PROMPT, "a")
        play(f"{PROMPT}\n".replace("\n", "\r\n"), "a")
        assert len(provider.requests) == 3
        for other in ("Raid.", None):
            with pytest.raises(UsageError, match=r"another player named 'm': system_prompt was a text of 43 char"):
                play(other, "a")
        play("Raid.", "b", 2)
    shutil.copy(command.journals("b")[0], "a/episodes")
    results = offworld.load("a")
    assert len({row.player for row in results.episodes}) == 2
    assert "Hoard" not in results.to_json()


@pytest.mark.slow
def test_opponents_that_differ_in_their_prompt_are_different_conditions():
    with Provider() as provider:
        results = [
            offworld.run(
                "castle-v1",
                {"me": "idle", "rival": table(provider, system_prompt=prompt)},
                **SHORT | {"turns": 1, "opponents": "rival", "out": f"out{prompt}"},
            )
            for prompt in ("", "a", "b")
        ]
    plain, *others = (each.episodes[0].opponents for each in results)
    assert plain == (provider.player,)
    assert len({plain, *others}) == 3


@pytest.mark.slow
@pytest.mark.parametrize("private", [False, True])
def test_the_page_has_it_unless_it_may_describe_a_private_seed(monkeypatch, private):
    if private:
        monkeypatch.setenv("OFFWORLD_KEY", "a long and private key")
    with Provider("chat", careful) as provider:
        players = {"own": table(provider, system_prompt=PROMPT)}
        results = offworld.run("lockbox", players, probes=1, rounds=1, exam="final", skill=False)
    (file,) = results.report.files
    shown = tomllib.loads(file.text)["players"]["own"]["system_prompt"]
    assert shown == ({"file": "prompt-1.txt"} if private else PROMPT)
    assert any("withheld" in note for note in file.notes) == private


def test_the_estimate_counts_a_file_beside_the_experiment_file():
    Path("lab").mkdir()
    Path("lab/long.md").write_text("abc" * 1000)
    Path("lab/plan.toml").write_text(
        f'[players.plain]\nmodel = "{UNSERVED}"\n'
        f'[players.own]\nmodel = "{UNSERVED}"\nsystem-prompt = {{ file = "long.md" }}\n'
        '[[runs]]\nworld = "castle-v1"\nseeds = 1\nturns = 3'
    )
    plain, own = offworld.estimate("lab/plan.toml").players
    assert own.input_tokens - plain.input_tokens == pytest.approx(1000 * own.requests, rel=0.01)


@pytest.mark.parametrize("saved", ["{}", "\ufeff{}\n", "\n{}\n\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_how_a_file_was_saved_makes_no_other_prompt(saved, ending):
    Path("p.txt").write_text(saved.format(PROMPT), encoding="utf-8", newline=ending)
    assert read_prompt({"file": "p.txt"}, "") == read_prompt(Path("p.txt"), "") == PROMPT


@pytest.mark.parametrize(
    ("model", "prompt", "message"),
    [
        (UNSERVED, "prompts/mine.md", "Write system_prompt = { file = 'prompts/mine.md' }"),
        (UNSERVED, {"file": "gone.md"}, "Cannot read gone.md"),
        (UNSERVED, {"path": "p.md"}, "is text in quotes, or"),
        (UNSERVED, b" \n", "is empty"),
        (UNSERVED, "Raid.".encode("utf-16"), "Save it as UTF-8"),
        (UNSERVED, "Raid.".encode("utf-16-le"), "Save it as UTF-8"),
        pytest.param(UNSERVED, "é" * MAX_PROMPT_BYTES, "The limit is 100,000 bytes", id="long"),
        (UNSERVED, f"Sign in with {KEY}.", "looks like a credential"),
        (UNSERVED, "Use\nsk-abcdefghijklmnop", "looks like a credential"),
        (UNSERVED, "Send Bearer abcdefg1234", "looks like a credential"),
        ("steward", "Raid.", "takes no system_prompt. It reads no prompt"),
        ("reference", "Raid.", "takes no system_prompt"),
        ("mcp", "Raid.", "Its client decides"),
        ("human", "Raid.", "It is a person"),
        ("cmd:true {prompt}", "Raid.", "Put {system_prompt} in its command"),
        (f"py:{__name__}:Deaf", "Raid.", "unexpected keyword argument 'system_prompt'"),
    ],
)
def test_mistakes(model, prompt, message):
    if isinstance(prompt, bytes):
        Path("p.txt").write_bytes(prompt)
        prompt = Path("p.txt")
    with pytest.raises(UsageError) as refusal:
        offworld.estimate("castle-v1", {"own": {"model": model, "system_prompt": prompt}}, **SHORT)
    assert message in str(refusal.value)
    assert KEY not in str(refusal.value)


def test_prose_is_not_taken_for_a_credential_or_a_file():
    prompt = "The key: risk-free-gathering. Bearer instruments are secret. See notes.md"
    assert offworld.estimate("castle-v1", {"own": {"model": UNSERVED, "system_prompt": prompt}}, **SHORT).requests


class Deaf:
    async def play(self, seat):
        pass


class Told(Deaf):
    def __init__(self, system_prompt):
        Path("told").write_text(system_prompt)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["py", "cmd"])
def test_a_class_or_a_command_is_handed_it(tmp_path, kind):
    script = f'import sys; open("{tmp_path}/told", "w").write(sys.argv[1])'
    model = f"py:{__name__}:Told" if kind == "py" else f"cmd:{sys.executable} -c '{script}' {{system_prompt}}"
    offworld.run("castle-v1", {"own": {"model": model, "system_prompt": PROMPT}}, jobs=1, **SHORT)
    assert Path("told").read_text() == PROMPT
