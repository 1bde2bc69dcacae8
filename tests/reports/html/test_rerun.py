"""The plan on the page is run, and has to give the same episodes."""

import tomllib
from pathlib import Path

import pytest

from offworld.core.redaction import public_names
from offworld.core.streams import Key
from offworld.journal.file import read_header
from offworld.planning.experiment import read_experiment
from offworld.planning.resolving import make_plan
from offworld.players.spec import PlayerSpec, Price
from offworld.reports.html.rerun import experiment_files, given_names
from tests.support.command import journals, succeed
from tests.support.plans import run_spec

MODEL = PlayerSpec(
    "chat:m@http://127.0.0.1:9/v1",
    "LAB_KEY",
    settings={"max_tokens": 9, "stop_sequences": ['"\n']},
    price=Price(0.5, 2.0),
)
PLANS = {
    "seeds added for one player": [
        run_spec("castle", "1-3", ["idle", "trader"]),
        run_spec("castle", "7,9-11", "trader"),
    ],
    "more repeats than were rotated": [
        run_spec("castle", "1-2", "idle", rotate=True),
        run_spec("castle", "2-3", "idle", repeats=3),
    ],
    "a player named twice": [run_spec("castle", "1-2", ["idle", "raider", "idle"], opponents="idle,raider")],
    "alone, with the turns left to the seed": [run_spec("castle", 4, "idle", opponents="none", scenario="procedural")],
    "shared matches": [
        run_spec("castle", "1-2", seats="trader,idle,raider"),
        run_spec("castle", 2, seats="idle,trader"),
    ],
    "shared matches as listed": [run_spec("castle", "1-5", seats="trader,idle", rotate=False)],
    "namesakes who move": [run_spec("castle", "2-6", seats="trader,idle,trader", repeats=2)],
    "namesakes in rotation": [run_spec("castle", "1-2", seats="trader,idle,trader", rotate=True, repeats=2)],
    "a model with budgets": [
        run_spec("castle", 1, "new one", opponents=["new one"], token_budget=9, thinking_budget=1.5)
    ],
    "outside agents": [run_spec("castle", 1, ["mcp", "cmd:agent {url} {token} '#1', \"b\"", "idle"], deadline=0)],
    "arms": [
        run_spec("aliencode-v1", "1-2", "scientist", arm=arm, preset="paper") for arm in ("explore", "none", "think")
    ],
    "one task a sheet": [
        run_spec("alienlogic", 1, "scientist", arm=arm, preset="paper") for arm in ("explore", "none")
    ],
    "a final exam": [run_spec("aliencode", 1, ["scientist", "mcp:x"], level=2, rounds=2, tasks=5, split="train")],
}


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def planned(entries, players):
    headers = make_plan(entries, players, Key()).episodes()
    return {repr(header): header for header in headers}


def files_of(headers):
    files = experiment_files(headers, public_names(given_names(headers)))
    for file in files:
        Path(file.name).write_text(file.text, encoding="utf-8")
    return files


def planned_again(headers):
    (file,) = files_of(headers)
    experiment = read_experiment(Path(file.name))
    return planned(experiment.runs, experiment.players), " ".join(file.notes)


def contents(folder):
    return {journal.name: journal.read_bytes() for journal in journals(folder)}


@pytest.mark.parametrize("case", PLANS)
def test_the_file_plans_exactly_the_episodes_that_it_was_made_from(case):
    original = planned(PLANS[case], {"new one": MODEL})
    again, notes = planned_again(list(original.values()))
    assert again.keys() == original.keys()
    assert f"It plans {len(original)} episode" in notes
    assert "Complete" not in notes


@pytest.mark.parametrize("case", ["namesakes in rotation", "more repeats than were rotated", "a player named twice"])
def test_a_run_that_stopped_anywhere_is_covered_and_the_surplus_is_counted(case):
    original = list(planned(PLANS[case], {}).values())
    for count in range(1, len(original)):
        again, notes = planned_again(original[:count])
        assert again.keys() >= set(map(repr, original[:count]))
        assert (f"{len(again) - count} of them complete" in notes) == (len(again) > count)


@pytest.mark.slow
def test_running_the_files_writes_the_same_journals_as_several_earlier_plans(monkeypatch):
    def run(*flags):
        succeed("run", *flags, "--jobs", 1, "--out", "first")

    run("castle", "--player", "random", "--seeds", "1-2", "--turns", 4)
    run("castle", "--seats", "random,trader", "--rotate", "--scenario", "snow", "--turns", 3)
    run("aliencode", "--player", "sampler", "--probes", 1)
    run("aliencode", "--player", "sampler", "--probes", 1, "--arm", "replay", "--from", "first")
    files = files_of([read_header(journal) for journal in journals("first")])
    assert [file.name for file in files] == ["again-1.toml", "again-2.toml"]
    for file in files:
        succeed("run", file.name, "--jobs", 1)
    assert len(contents("first")) == 6
    assert contents("runs/again") == contents("first")


def test_a_private_key_is_asked_for_by_its_fingerprint():
    key = Key(b"hush")
    (file,) = files_of(list(make_plan([run_spec("castle", 1, "idle")], {}, key).episodes()))
    assert f"OFFWORLD_KEY to the key whose fingerprint is {key.fingerprint}" in " ".join(file.notes)


def test_what_is_hidden_is_named_so_that_it_can_be_filled_in():
    players = {
        "mine": PlayerSpec("cmd:/opt/lab/agent --api-key abc123"),
        "null": PlayerSpec("x:y", settings={"a": None}),
    }
    (file,) = files_of(list(planned([run_spec("castle", 1)], players).values()))
    assert tomllib.loads(file.text)["players"]["mine"] == {"model": "cmd:.../agent --api-key REDACTED"}
    assert "Complete mine, null first" in " ".join(file.notes)
