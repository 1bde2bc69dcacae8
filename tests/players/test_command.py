"""`cmd:` players, through `run`."""

import json
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from offworld.players import command
from offworld.players.kinds import CommandAgent
from offworld.server import guests
from offworld.server.address import read_address
from tests.support.command import ROOT, finish, journals, lines, offworld, rows, start, succeed, wait_until

pytestmark = pytest.mark.slow


class Agent:
    """Runs of `tests/support/mcp_agent.py`, whose path is given relative to the repository."""

    def __init__(self, folder):
        self.notes, self.out = folder / "notes", folder / "run"

    def player(self, conduct, *words):
        return "cmd:" + shlex.join(
            [sys.executable, "-S", "tests/support/mcp_agent.py", conduct, str(self.notes), *words]
        )

    def words(self, conduct, *flags):
        return "run", "castle", "--player", self.player(conduct), "--turns", 6, "--no-skill", "--out", self.out, *flags

    def mend(self):
        self.notes.with_suffix(".mended").touch()

    def moves(self):
        return [line for path in journals(self.out) for line in lines(path) if line.get("effect") == "move"]

    @property
    def starts(self):
        return lines(self.notes) if self.notes.exists() else []

    def await_no_process(self):
        ids = ",".join(str(each) for start in self.starts for each in start["processes"])
        assert ids
        listing = ["ps", "-o", "stat=", "-p", ids]
        wait_until(
            lambda: all(
                each[0] == "Z" for each in subprocess.run(listing, capture_output=True, text=True).stdout.split()
            )
        )


@pytest.fixture
def agent(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(command, "_SECONDS_TO_END", 0.05)
    return Agent(tmp_path)


def test_an_agent_is_started_for_each_episode_and_may_claim_after_its_last_move(agent):
    succeed(*agent.words("play", "--seeds", "1-2", "--repeats", 2))
    played = [(row["status"], row["tool_calls"], row["claimed_input_tokens"]) for row in rows(agent.out)]
    assert played == [("finished", 7, 1200)] * 4
    tokens = {start["environment"]["OFFWORLD_TOKEN"] for start in agent.starts}
    assert len(tokens) == 4
    kept = "".join(path.read_text() for path in agent.out.rglob("*") if path.is_file())
    assert kept.count("my token is [token]") == 4
    assert not any(token in kept for token in tokens)
    agent.await_no_process()
    succeed("replay", agent.out)


def test_two_agents_share_a_match(agent):
    succeed(
        "run", "castle", "--seats", f"{agent.player('play')},{agent.player('play')}", "--turns", 3, "--out", agent.out
    )
    assert [row["status"] for row in rows(agent.out)] == ["finished"] * 2


def test_an_agent_starts_in_an_empty_folder_without_the_key_or_the_runs_path(agent, monkeypatch):
    variables = {"OFFWORLD_KEY": "private", "RESULTS": f"{agent.out}/episodes", "NEIGHBOUR": f"{agent.out}ner"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    succeed(*agent.words("play"))
    (found,) = agent.starts
    assert variables.keys() & found["environment"].keys() == {"NEIGHBOUR"}
    assert found["listing"] == []
    assert agent.out not in Path(found["folder"]).parents
    assert not Path(found["folder"]).exists()


def test_placeholders_are_filled_once_and_no_shell_reads_them(agent, monkeypatch):
    prompt = "{token} $(id) `id`; * 'a b"
    monkeypatch.setattr(guests, "instructions", lambda *_: prompt)
    player = agent.player(
        "play", "--url={url}", "{token}", "{prompt}", "{other} $HOME", "{mcp_config}", "{prompt_file}"
    )
    succeed("run", "castle", "--player", player, "--turns", 1, "--no-skill", "--out", agent.out)
    (found,) = agent.starts
    url, token = (found["environment"][name] for name in ("OFFWORLD_URL", "OFFWORLD_TOKEN"))
    assert found["words"][:4] == [f"--url={url}", token, prompt, "{other} $HOME"]
    config, prompt_file = found["files"].values()
    assert json.loads(config)["mcpServers"]["offworld"]["headers"] == {"Authorization": f"Bearer {token}"}
    assert prompt_file == prompt + "\n"


def test_an_agent_that_exits_early_is_scored_and_the_user_is_told(agent, caplog):
    succeed(*agent.words("leave"))
    (row,) = rows(agent.out)
    assert (row["status"], row["axes"]["protocol"]["forfeited"]) == ("finished", 5)
    assert "exited early" in caplog.text


@pytest.mark.parametrize(
    ("conduct", "flags", "fault"),
    [
        ("crash", [], "exited with status 3 in mid-episode"),
        ("nothing", [], "exited with status 0 before its first call"),
        ("hang", ["--deadline", 0.2], "The agent hung"),
    ],
)
def test_a_crash_or_a_hang_is_a_fault_that_the_next_run_takes_up(agent, conduct, flags, fault):
    assert offworld(*agent.words(conduct, *flags)).status == 1
    (row,) = rows(agent.out)
    assert (row["status"], row["score"]) == ("fault", None)
    assert fault in row["fault"]
    agent.await_no_process()
    agent.mend()
    # No config names the last port, so another will do.
    with socket.create_server(("127.0.0.1", read_address(agent.out).port)):
        succeed(*agent.words(conduct, *flags))
    turns = [move["arguments"]["turn"] for move in agent.moves()]
    assert turns == sorted(set(turns))
    succeed("replay", agent.out)


def test_a_program_is_found_by_a_path_relative_to_where_the_run_starts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("agent").write_text("#!/bin/sh\nexit 7\n")
    Path("agent").chmod(0o700)
    assert "exited with status 7" in offworld("run", "castle", "--player", "cmd:./agent", "--out", "run").err


def test_an_agent_that_never_calls_is_a_fault(agent):
    ran = offworld("run", "castle", "--player", "cmd:sleep 300", "--join-timeout", 0.1, "--out", agent.out)
    assert (ran.status, "Nobody took seat" in ran.err) == (1, True)


def test_an_agent_that_outstays_the_match_is_ended_and_keeps_its_score(agent, monkeypatch):
    monkeypatch.setattr(CommandAgent, "farewell_seconds", 0.1)
    succeed(*agent.words("linger"))
    assert [row["status"] for row in rows(agent.out)] == ["finished"]
    agent.await_no_process()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_agent_behind_and_resumes(agent, number, tmp_path):
    process = start(*agent.words("hang"), env={"TMPDIR": str(tmp_path)})
    wait_until(agent.moves)
    process.send_signal(number)
    assert "Traceback" not in finish(process).err
    agent.await_no_process()
    wait_until(lambda: not list(tmp_path.glob("offworld-*")))
    assert [row["status"] for row in rows(agent.out)] == ["unfinished"]
    agent.mend()
    succeed(*agent.words("hang"))
    assert [move["arguments"]["turn"] for move in agent.moves()] == [1, 2, 3, 4, 5, 6]


def test_ctrl_c_after_the_last_move_keeps_the_score(agent):
    process = start(*agent.words("linger"))
    wait_until(agent.notes.with_suffix(".over").exists)
    process.send_signal(signal.SIGINT)
    assert finish(process).status == 0
    agent.await_no_process()


@pytest.mark.parametrize("player", ["cmd:", "cmd:no-such-agent", "cmd:echo 'open"])
def test_a_command_that_cannot_run_is_refused_before_anything_is_played(tmp_path, player):
    assert offworld("run", "castle", "--player", player, "--out", tmp_path).status == 2
    assert journals(tmp_path) == []
