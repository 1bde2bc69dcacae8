"""Where a seat's token is good, and for how long it and its files last."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from offworld.server.tokens import Tickets
from tests.support.caller import Caller, message
from tests.support.command import journals, offworld, succeed, wait_until
from tests.support.serving import open_table, serve_process, serve_thread

pytestmark = pytest.mark.slow


def left_behind():
    return sorted(path.name for path in Path(os.environ["TMPDIR"]).glob("offworld-*/*"))


def folder_of(seat):
    return Path(seat.invitation["mcp_config"]).parent


def from_config(seat):
    server = json.loads(Path(seat.invitation["mcp_config"]).read_text())["mcpServers"]["offworld"]
    return Caller(server["url"], server["headers"]["Authorization"].removeprefix("Bearer "))


def status(seat):
    return seat.exchange(message("ping")).status


def test_a_seats_files_go_with_a_new_invitation_a_handover_and_the_end(tmp_path):
    with serve_thread(tmp_path):
        table = open_table(tmp_path, "mcp,mcp", turns=2)
        first, second = table.seats
        again = Caller(**json.loads(succeed("invite", table.id, "c1", "--out", tmp_path, "--json").out))
        assert [folder_of(seat).exists() for seat in (first, second, again)] == [False, True, True]
        succeed("hand-over", table.id, "c2", "--out", tmp_path)
        assert [folder_of(seat).exists() for seat in (second, again)] == [False, True]
        assert from_config(again).play_on().startswith("Match over")
        wait_until(lambda: not folder_of(again).exists())


def test_a_stopped_server_leaves_no_token_on_disk_and_the_same_files_work_after_it(tmp_path):
    with serve_thread(tmp_path / "run"):
        (seat,) = open_table(tmp_path / "run").seats
        second_turn = seat.play_on(until=2)
    assert left_behind() == []
    with serve_thread((tmp_path / "run").rename(tmp_path / "moved")):
        assert seat.call("observe") == from_config(seat).call("observe") == second_turn


def test_what_a_killed_server_left_is_cleared_by_the_next_and_not_by_a_copys(tmp_path):
    folder = tmp_path / "run"
    with serve_process(folder):
        deleted, kept = open_table(folder), open_table(folder)
    deleted.journal.unlink()
    with serve_thread(shutil.copytree(folder, tmp_path / "copy")):
        assert from_config(kept.seats[0]).token == kept.seats[0].token
    assert len(left_behind()) == 6
    with serve_thread(folder):
        assert not folder_of(deleted.seats[0]).exists()
        assert [status(seat) for seat in (*deleted.seats, *kept.seats)] == [401, 200]
    assert left_behind() == []


def test_a_table_that_takes_a_deleted_journals_name_takes_none_of_its_tokens(tmp_path):
    with serve_thread(tmp_path) as host:
        old = open_table(tmp_path, turns=1)
        old.seats[0].play_on()
        wait_until(lambda: not host.live)
        old.journal.unlink()
        new = open_table(tmp_path, turns=1)
        assert new.journal == old.journal
        assert [status(table.seats[0]) for table in (old, new)] == [401, 200]
        new.journal.unlink()
        assert open_table(tmp_path, turns=1).journal != new.journal


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("")])
def test_run_revives_no_token_of_a_deleted_or_emptied_journal_and_leaves_no_files(tmp_path, spoil):
    words = "run", "castle", "--player", "human", "--player", "mcp", "--join-timeout", 0, "--out", tmp_path
    old = re.search(r"#(ow_\S+)", offworld(*words).err)[1]
    assert Tickets(tmp_path).find(old)
    for journal in journals(tmp_path):
        spoil(journal)
    new = re.search(r"#(ow_\S+)", offworld(*words).err)[1]
    assert [Tickets(tmp_path).find(token) is not None for token in (old, new)] == [False, True]
    assert left_behind() == []


def test_a_persons_token_is_refused_over_mcp_during_the_episode_and_after(served):
    table = open_table(served, "human,steward", turns=1)
    (seat,) = table.seats
    act = {"turn": 1, "actions": []}
    refused = seat.exchange(message("tools/call", name="act", arguments=act))
    assert (refused.status, "a person's" in refused.body, table.lines("call")) == (403, True, [])
    assert "Match over" in seat.exchange(json.dumps({"tool": "act", "arguments": act}), path="/seat/call").body
    wait_until(lambda: table.lines("result"))
    assert status(seat) == 403


def test_a_token_or_key_that_an_agent_repeats_reaches_no_journal(tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "a-key-of-this-lab")
    with serve_thread(tmp_path):
        table = open_table(tmp_path, turns=1)
        (seat,) = table.seats
        seat.call("notebook", text=f"{seat.token} and a-key-of-this-lab")
        seat.play_on()
    assert table.lines("call")[0]["arguments"] == {"text": "REDACTED and REDACTED"}
    succeed("replay", tmp_path)


def test_the_claude_code_command_has_no_built_in_tools(served):
    printed = succeed("open", "castle", "--out", served).out
    words = shlex.split(re.search(r"Claude Code: (.*)", printed)[1])
    assert words[words.index("--tools") + 1] == ""
    assert "--strict-mcp-config" in words
