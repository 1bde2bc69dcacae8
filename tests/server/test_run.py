"""`run` with `mcp` seats."""

import json
import re
import signal
import socket
from pathlib import Path

import pytest

from offworld.server.address import read_address
from tests.support.caller import Caller
from tests.support.command import finish, offworld, rows, start

pytestmark = pytest.mark.slow


def next_seat(process):
    """The seat whose config `run` prints next."""
    path = next(found[1] for line in process.stderr if (found := re.search(r"--mcp-config (\S+)", line)))
    server = json.loads(Path(path).read_text())["mcpServers"]["offworld"]
    return Caller(server["url"], server["headers"]["Authorization"].removeprefix("Bearer "))


def test_run_invites_an_agent_to_each_table_and_resumes_with_the_same_token(tmp_path):
    words = "run", "castle", "--player", "mcp:mine", "--seeds", "1-2", "--turns", 3, "--no-skill", "--out", tmp_path
    process = start(*words)
    try:
        seat = next_seat(process)
        second_turn = seat.play_on(until=2)
        assert "`run` is serving" in offworld("open", "castle", "--out", tmp_path).err
        process.send_signal(signal.SIGINT)
        assert finish(process).status == 1
        assert read_address(tmp_path).operator_token is None

        process = start(*words)
        next_seat(process)
        assert seat.call("observe") == second_turn
        assert seat.play_on().startswith("Match over")
        assert next_seat(process).play_on().startswith("Match over")
        ran = finish(process)
    finally:
        process.kill()
    assert (ran.status, "Traceback" in ran.err) == (0, False)
    assert [(row["seed"], row["status"]) for row in rows(tmp_path)] == [(1, "finished"), (2, "finished")]


def test_a_seat_that_nobody_takes_is_a_fault_and_its_port_is_kept_for_it(tmp_path):
    words = "run", "castle", "--player", "mcp", "--join-timeout", 0.05, "--deadline", 0.01, "--out", tmp_path
    assert offworld(*words).status == 1
    assert [(row["status"], row["score"]) for row in rows(tmp_path)] == [("fault", None)]
    with socket.create_server(("127.0.0.1", read_address(tmp_path).port)):
        assert "Choose another --port" in offworld(*words).err
