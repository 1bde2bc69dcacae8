import asyncio
import json
import os
import re
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from offworld import worlds
from offworld.adapters.gymnasium import WorldEnv
from offworld.core.conformance import check_world
from offworld.core.episode import Branch, Effect
from offworld.core.play import call_tool
from offworld.server.pages.table_form import TableForm
from tests.support.command import journals, lines, offworld, rows, succeed
from tests.support.packages import blocks, installed, installed_from, run_commands
from tests.support.serving import say

pytestmark = pytest.mark.slow

PAGE = "plugins.md"
WORLDS, PLAYERS = "offworld.worlds", "offworld.players"
(VAULT,) = blocks(PAGE, "python")


@pytest.fixture
def vault(tmp_path):
    with installed_from(PAGE, tmp_path / "site"):
        yield worlds.load("vault")


def test_the_page_builds_a_conforming_world_in_under_100_lines(vault):
    assert len(VAULT.splitlines()) < 100
    check_world(vault)


def test_the_commands_of_the_page_work(vault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listed, _, compared, replayed = run_commands(PAGE).values()
    assert "vault (vault-v1)" in listed
    assert "methodical  py:vault:Methodical" in listed
    assert compared.startswith("methodical is better on average than gambler on vault-v1")
    assert replayed.startswith("Replayed 60 episodes")


def test_workers_find_the_world_and_the_player(vault, tmp_path):
    for jobs in (1, 2):
        succeed(
            "run",
            "vault",
            "--player",
            "methodical",
            "--player",
            "deducer",
            "--jobs",
            jobs,
            "--out",
            tmp_path / str(jobs),
        )
    alone, shared = ([(row["player"], row["digest"]) for row in rows(tmp_path / jobs)] for jobs in "12")
    assert alone == shared
    assert [player for player, digest in shared if digest] == ["deducer", "methodical"]


def test_an_agent_plays_it_over_mcp(vault, tmp_path):
    words = ["-m", "offworld", "stdio", "vault", "--out", str(tmp_path)]
    command = StdioServerParameters(command=sys.executable, args=words, env={"PYTHONPATH": os.environ["PYTHONPATH"]})

    async def play():
        async with Client(command) as client:
            assert "three digits" in await say(client, "rules")
            text = await say(client, "observe")
            while not text.startswith("Match over"):
                code = sys.modules["vault"].fitting(text)[0]
                text = await say(client, "guess", turn=int(text.split()[1]), code=code)
            return text

    ending = asyncio.run(play())
    assert ending.endswith("3 in place")
    assert [row["score"] for row in rows(tmp_path)] == [11 - ending.count("in place")]
    succeed("replay", tmp_path)


def test_a_move_plays_once_and_a_malformed_one_uses_no_turn(vault):
    episode, seat = vault.start(5, {}, 1), Branch("p1")
    wrong = next(code for code in ("111", "222") if code != episode._game.code)
    sent = [(1, "9"), (2, wrong), (1, wrong), (1, wrong), (1, "333"), (0, wrong)]
    effects = [call_tool(episode, seat, "guess", {"turn": turn, "code": code}).effect for turn, code in sent]
    assert effects == [Effect.MALFORMED, Effect.REFUSED, Effect.MOVE, Effect.REPEAT, Effect.REFUSED, Effect.REFUSED]
    assert episode.observe(seat).startswith("Turn 2 of 10.")


@pytest.mark.parametrize("flags", [("--turns", 3), ("--scenario", "snow"), ("--opponents", "gambler")])
def test_a_small_world_refuses_flags_that_it_lacks(vault, tmp_path, flags):
    assert offworld("run", "vault", "--player", "deducer", *flags, "--out", tmp_path).status == 2


def test_a_player_takes_settings_and_is_journalled_as_its_class(tmp_path):
    source = "from tests.support.agents import Waiter as Agent"
    plan = tmp_path / "plan.toml"
    plan.write_text(
        '[players.mine]\nmodel = "moody"\nsettings = {delay = 0}\n[[runs]]\nworld = "castle"\nseeds = 1\nturns = 2\n'
        "skill = false"
    )
    with installed(tmp_path / "site", "moods", source, {PLAYERS: {"moody": "moods:Agent"}}):
        succeed("run", plan, "--jobs", 1, "--out", tmp_path)
        assert "Did you mean 'moody'?" in offworld("run", "castle", "--player", "mody", "--out", tmp_path).err
    sitter = lines(journals(tmp_path)[0])[0]["seats"]["c1"]
    assert (sitter["player"], sitter["spec"]) == ("mine", {"model": "py:moods:Agent", "settings": {"delay": 0}})


@pytest.mark.parametrize(
    ("source", "group", "name", "value", "reason"),
    [
        ("print('hello')\nimport absent", WORLDS, "odd", "odd:WORLD", "ModuleNotFoundError: No module named 'absent'"),
        ("raise SystemExit(3)", WORLDS, "odd", "odd:WORLD", "SystemExit: 3"),
        ("WORLD = 7", WORLDS, "odd", "odd:WORLD", "must be an instance of a World"),
        ("", WORLDS, "odd", "offworld.worlds.castle:WORLD", "it is 'castle' with the id 'castle-v2'"),
        (VAULT, WORLDS, "../up", "odd:WORLD", "a name is up to 40"),
        ("def broken(:", PLAYERS, "odd", "odd:Agent", "SyntaxError"),
        ("class Agent: pass", PLAYERS, "odd", "odd:Agent", "async def play"),
    ],
    ids=["import", "exit", "no world", "another's id", "path", "syntax", "no player"],
)
def test_a_broken_plugin_is_named_and_breaks_nothing_else(vault, tmp_path, source, group, name, value, reason):
    with installed(tmp_path / "odd", "odd", source, {group: {name: value}}):
        listing = succeed("worlds", "--json")
        listed = json.loads(listing.out)
        assert [world["name"] for world in listed["worlds"]] == [*worlds.names(), "vault"]
        (problem,) = listed["problems"]
        assert f"{name!r} of odd 1.0 cannot be used" in problem
        assert reason in problem
        assert problem in listing.err
        world, player = (name, "deducer") if group == WORLDS else ("vault", name)
        ran = offworld("run", world, "--player", player, "--out", tmp_path)
        assert (ran.status, ran.err.splitlines()[-1]) == (2, f"Error: {problem}")


def test_built_in_names_win_and_nothing_is_imported_unasked(tmp_path, monkeypatch):
    points = {WORLDS: {"castle": "rival:WORLD", "other": "rival:WORLD"}, PLAYERS: {"steward": "rival:Agent"}}
    with installed(tmp_path / "site", "rival", "open(__file__ + '.imported', 'w').close()", points):
        succeed("run", "castle", "--player", "steward", "--turns", 2, "--jobs", 1, "--out", tmp_path)
        monkeypatch.setattr(worlds, "_MODULES", {"castle": worlds._MODULES["castle"]})
        monkeypatch.setattr(worlds.load("castle"), "demo_worlds", 1)
        succeed("demo")
        assert not (tmp_path / "site" / "rival.py.imported").exists()
        assert succeed("worlds").err.count("that name is built in") == 2
    assert [row["model"] for row in rows(tmp_path)] == ["steward"]


def test_two_packages_cannot_share_a_name(vault, tmp_path):
    with installed(tmp_path / "twin", "twin", VAULT, {WORLDS: {"vault": "twin:WORLD"}}):
        ran = offworld("run", "vault", "--player", "deducer", "--out", tmp_path)
    assert ran.status == 2
    assert "of twin 1.0 cannot be used: vault 1.0 declares it too" in ran.err


def test_without_its_package_a_run_is_reported_and_not_replayed(tmp_path):
    with installed_from(PAGE, tmp_path / "site"):
        succeed("run", "vault", "--player", "deducer", "--jobs", 1, "--out", tmp_path)
    assert [row["status"] for row in rows(tmp_path)] == ["finished"]
    assert "Unknown world 'vault'" in offworld("replay", tmp_path).err
    with installed(tmp_path / "new", "vault", VAULT.replace("-v1", "-v2"), {WORLDS: {"vault": "vault:WORLD"}}):
        assert "played on vault-v1, and this Offworld has vault-v2" in offworld("replay", tmp_path).err


def test_an_option_that_one_file_declares_reaches_every_interface(vault, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert re.search(r"--tries N\s+vault: Guesses that score", succeed("run", "--help").out)
    assert (
        "tries must be a whole number from 1 to 10" in offworld("run", "vault", "--player", "deducer", "--tries", 0).err
    )

    Path("e.toml").write_text('out = "file"\n[[runs]]\nworld = "vault"\nseeds = 1\nplayer = "gambler"\ntries = 2')
    succeed("run", "e.toml")
    succeed("run", "vault", "--player", "gambler", "--tries", 2, "--out", "flags")
    for folder in ("file", "flags"):
        assert rows(folder)[0]["options"] == {"scenario": "standard", "tries": 2}
        assert sum(line["type"] == "bots" for line in lines(journals(folder)[0])) == 2

    env = WorldEnv("vault", tries=1)
    env.reset(seed=1)
    assert env.step(json.dumps({"name": "guess", "arguments": {"turn": 1, "code": "111"}}))[2]

    form = TableForm(worlds.installed()[0])
    assert "vault.tries" in [field.name for field in form.options["vault"]]
