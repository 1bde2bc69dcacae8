"""Grids of players."""

import re
from pathlib import Path

import pytest

import offworld
from offworld.core.errors import UsageError
from offworld.planning.experiment import read_experiment
from offworld.planning.sweep import sweep
from offworld.players.spec import PlayerSpec, Price
from tests.support.command import ROOT, succeed
from tests.support.providers import Provider

MODEL = "chat:lab/qwen3:8b@http://127.0.0.1:9/v1"
BASE = PlayerSpec(MODEL, "LAB_KEY", settings={"max_tokens": 9, "extra_body": {"a": 1}}, price=Price(1, 2))


@pytest.fixture(autouse=True)
def here(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("prompts").mkdir()
    Path("prompts/coached.md").write_text("Gather early.\n")


def made(**table):
    return sweep({"model": "m"} | table, {"m": BASE}, "Here").players


def test_the_example_of_the_manual_makes_the_players_that_it_lists():
    page = (ROOT / "docs" / "sweeps.md").read_text()
    Path("sweep.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    players = read_experiment(Path("sweep.toml")).players
    assert len(players) == 12
    assert set(re.findall(r"^((?:small|large)\S*) +\d", page, re.MULTILINE)) <= set(players)
    chosen = players["large-high-coached"]
    assert (chosen.settings, chosen.system_prompt) == ({"reasoning_effort": "high"}, "Gather early.")
    assert (chosen.price.output, players["small-low"].price.output) == (5, 1)


def test_values_are_laid_over_the_named_player():
    players = made(settings={"top_p": 0.5, "extra_body": {"min_p": [0.1, 0.2]}}, context_turns=["", 5])
    assert list(players) == ["m-min_p=0.1", "m-min_p=0.2", "m-context=5-min_p=0.1", "m-context=5-min_p=0.2"]
    settings = {"max_tokens": 9, "top_p": 0.5, "extra_body": {"a": 1, "min_p": 0.1}}
    assert players["m-context=5-min_p=0.1"] == PlayerSpec(MODEL, "LAB_KEY", None, settings, Price(1, 2), 5)
    (whole,) = made(settings=[{"seed": 1, "max_tokens": 5}]).values()
    assert whole.settings == {"max_tokens": 5, "seed": 1, "extra_body": {"a": 1}}
    assert BASE.settings == {"max_tokens": 9, "extra_body": {"a": 1}}


def test_names_outlast_new_values_new_axes_and_another_order():
    before = made(system_prompt=["Raid."], settings={"temperature": [1.0, 0.2], "reasoning_effort": ["low"]})
    after = made(
        settings={"seed": ["", 1], "reasoning_effort": ["high", "low"], "temperature": [0, 0.2, 1]},
        system_prompt=["", {"file": "prompts/coached.md"}, "Raid.\n"],
    )
    assert (len(before), len(after)) == (2, 36)
    assert {name: after[name] for name in before} == before
    assert "m-high-seed=1-temp=0.2-coached" in after


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ({"model": [MODEL, "openai:gpt-5.5", "py:my.lab:Agent"]}, "m qwen3-8b gpt-5.5 Agent"),
        ({"system_prompt": {"plain": "", "be, #1": "Raid."}}, "m-plain m-be-1"),
        ({"system_prompt": {"file": "prompts/coached.md"}}, "m"),
        (
            {"settings": {"cache": [True, "1h"], "thinking": [False]}},
            "m-thinking=false-cache=true m-thinking=false-cache=1h",
        ),
        ({"settings": {"stop_sequences": [["a", "b"]]}}, "m-stop_sequences=[0-9a-f]{6}"),
    ],
)
def test_names(table, names):
    assert re.fullmatch(names, " ".join(made(**table)))


def test_a_run_may_name_a_varied_player_and_others_stay():
    Path("plan.toml").write_text(
        f'[players.m]\nmodel = "{MODEL}"\n[players.base]\nmodel = "idle"\n'
        '[[sweep]]\nmodel = "m"\nsettings.seed = [1]\n[[sweep]]\nmodel = "m"\ncontext-turns = [2]\n'
        '[[runs]]\nworld = "castle"\nseeds = 1\nplayer = ["m", "trader"]'
    )
    experiment = read_experiment(Path("plan.toml"))
    assert list(experiment.players) == ["base", "m-seed=1", "m-context=2"]
    assert experiment.runs[0].player == ["m-seed=1", "m-context=2", "trader"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"model": []}, "needs a model"),
        ({"model": "n"}, "Unknown model 'n'"),
        ({"model": "cmd:agent"}, "give an agent a [players.NAME] table"),
        ({"model": [MODEL, MODEL.replace(":9", ":8")]}, "two players would be named 'qwen3-8b'"),
        ({"temperature": [0, 1]}, "settings.temperature = [0.2, 1.0]"),
        ({"settings": {"seed": []}}, "settings.seed has no values"),
        ({"system_prompt": {}}, "system_prompt has no values"),
        ({"settings": {"temperature": [1, 1.0]}}, "two players would be named 'm-temp=1'"),
        ({"settings": {"max_tokens": ["", 9]}}, "m and m-max=9 would be the same player"),
        ({"context_turns": [0]}, "context_turns"),
        ({"system_prompt": ["prompts/coached.md"]}, "would be sent the name"),
        ({"settings": {"user": ["sk-12345678"] * 2}}, "settings.user looks like a credential"),
        ({"settings": {name: list(range(10)) for name in "abcdefghi"}}, "1,000,000,000 players, and the limit is 100"),
    ],
)
def test_mistakes(table, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        made(**table)


@pytest.mark.slow
def test_a_grid_that_grows_plays_only_its_new_players_and_commands_name_them():
    terms = {"turns": 1, "opponents": "none", "skill": False, "seeds": "1-2", "out": "out"}
    with Provider() as provider:

        def play(*temperatures):
            grid = {"model": "m", "settings": {"temperature": temperatures}}
            return offworld.run("castle-v1", {"m": provider.player}, sweep=grid, **terms)

        play(0.2, 0.5)
        results = play(1, 0.5, 0.2)
    assert sorted(request.body["temperature"] for request in provider.requests) == [0.2, 0.2, 0.5, 0.5, 1, 1]
    assert {row.player for row in results.episodes} == {"m-temp=0.2", "m-temp=0.5", "m-temp=1"}
    assert offworld.compare(results, label_a="m-temp=1", label_b="m-temp=0.2").label_a == "m-temp=1"
    assert "m-temp=0.5" in succeed("rank", "out").out
