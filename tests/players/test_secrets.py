"""No player's key reaches another player, a log or a journal."""

import json
import os
import shlex
import sys

import pytest

from offworld.players import command
from offworld.players.environment import agent_environment
from offworld.players.kinds import key_variables
from offworld.players.spec import PlayerSpec
from tests.support.command import journals, offworld
from tests.support.providers import KEY, Provider


class Careless:
    def __init__(self, **settings):
        pass

    async def play(self, seat):
        raise RuntimeError("x" * 290 + os.environ["LAB_KEY"])


def agent(code):
    return "cmd:" + shlex.join([sys.executable, "-S", "-c", code])


def log_of(folder):
    (log,) = (folder / "logs").iterdir()
    return log


@pytest.mark.slow
def test_an_agent_gets_no_key_of_a_player_at_another_table(tmp_path, monkeypatch):
    variables = {"LAB": KEY, "HEADER": f"Bearer {KEY}", "OWN_API_KEY": "the-agents-own-key"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    seen, plan = tmp_path / "seen.json", tmp_path / "plan.toml"
    player = agent(f"import json, os; json.dump(dict(os.environ), open({str(seen)!r}, 'w'))")
    with Provider() as provider:
        runs = f"[players.agent]\nmodel = {json.dumps(player)}\n[[runs]]\nworld = 'castle'\nseeds = 1\nturns = 1"
        plan.write_text(provider.toml("model", api_key_env="LAB") + runs + "\nskill = false")
        ran = offworld("run", plan, "--out", tmp_path / "run")
    assert variables.keys() & json.loads(seen.read_text()).keys() == {"OWN_API_KEY"}
    assert "No cmd: agent gets HEADER, LAB" in ran.err


@pytest.mark.parametrize(
    ("rival", "shared", "withheld"),
    [
        (PlayerSpec("steward"), "", ""),
        (PlayerSpec("chat:m@http://127.0.0.1:1/v1"), "", ""),
        (PlayerSpec("anthropic:m"), "", "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN"),
        (PlayerSpec("anthropic:m"), "ANTHROPIC_API_KEY,OFFWORLD_KEY", "ANTHROPIC_AUTH_TOKEN"),
        (PlayerSpec("anthropic:m", api_key_env="LAB"), "", "LAB"),
        (PlayerSpec("google:m"), "", "GEMINI_API_KEY"),
        (PlayerSpec("azure:m"), "", "AZURE_OPENAI_API_KEY"),
        (PlayerSpec("py:a:B", api_key_env="LAB"), "", "LAB"),
    ],
)
def test_only_the_keys_that_others_use_are_withheld(tmp_path, monkeypatch, rival, shared, withheld):
    names = {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_MODEL", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY"}
    names |= {"LAB", "OFFWORLD_KEY"}
    for name in names:
        monkeypatch.setenv(name, f"the value of {name}.")
    monkeypatch.setenv("OFFWORLD_SHARE_KEYS", shared)
    assert names - agent_environment(key_variables([rival]), tmp_path).keys() == {"OFFWORLD_KEY", *withheld.split()}


@pytest.mark.slow
def test_the_log_is_its_owners_and_holds_no_secret_however_it_was_written(tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_API_KEY", KEY)
    player = agent(
        "import os\n"
        "text = ' '.join([os.environ['OWN_API_KEY'], os.environ['OFFWORLD_TOKEN'], 'sk' + '-' + 'x' * 20, '.'])\n"
        "for index, letter in enumerate(text): os.write(1 + index % 2, letter.encode())"
    )
    for attempt in (1, 2):
        offworld("run", "castle", "--player", player, "--out", tmp_path)
        log = log_of(tmp_path)
        assert (log.read_text(), log.stat().st_mode & 0o777) == ("REDACTED [token] REDACTED ." * attempt, 0o600)
        log.chmod(0o644)


def test_a_log_that_is_cut_within_a_key_keeps_no_part_of_it(tmp_path, monkeypatch):
    monkeypatch.setenv("OWN_API_KEY", KEY)
    monkeypatch.setattr(command, "MAX_LOG_BYTES", len(KEY))
    offworld("run", "castle", "--player", "cmd:sh -c 'echo before $OWN_API_KEY end'", "--out", tmp_path)
    assert log_of(tmp_path).read_text() == " end\n"


def test_an_error_that_repeats_a_key_is_journalled_without_it(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_KEY", KEY)
    ran = offworld("run", "castle", "--player", f"py:{__name__}:Careless", "--jobs", 1, "--out", tmp_path)
    (journal,) = journals(tmp_path)
    assert "xREDACTED" in journal.read_text()
    assert KEY[:8] not in journal.read_text() + ran.err


@pytest.mark.parametrize(
    "player",
    [
        f'model = "cmd:echo {KEY}"',
        'model = "cmd:echo http://alice:hunter2@127.0.0.1/v1"',
        f'model = "py:{__name__}:Careless"\nsettings = {{ lab = "{KEY}" }}',
    ],
)
def test_a_key_that_would_be_written_to_the_plan_is_refused(tmp_path, monkeypatch, player):
    monkeypatch.setenv("LAB_KEY", KEY)
    (tmp_path / "plan.toml").write_text(f"[players.mine]\n{player}\n[[runs]]\nworld = 'castle'\nseeds = 1")
    ran = offworld("run", tmp_path / "plan.toml", "--out", tmp_path / "run")
    assert (ran.status, "credential" in ran.err, (tmp_path / "run").exists()) == (2, True, False)
    assert KEY not in ran.err and "hunter2" not in ran.err
