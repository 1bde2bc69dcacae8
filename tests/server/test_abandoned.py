"""Seats that nobody takes or that are left, and tables that cannot go on."""

import re
from pathlib import Path

import pytest

from offworld.players.kinds import McpAgent
from offworld.runner.table import Table
from tests.support.caller import text_of
from tests.support.command import offworld, succeed, wait_until
from tests.support.providers import Failure, Provider
from tests.support.serving import listed_tables, open_table, serve_thread

pytestmark = pytest.mark.slow


def test_a_bot_takes_over_an_abandoned_seat_which_then_has_no_score(served):
    table = open_table(served, "mcp:stays,mcp:leaves")
    stays, leaves = table.seats
    leaves.call("observe")
    waiting = table.submit(stays, 1)
    assert re.search(
        rf"{table.id}.*\n  c1  mcp:stays\n  c2  mcp:leaves  to move", succeed("tables", "--out", served).out
    )
    assert "raider plays on" in succeed("hand-over", table.id, "c2", "--bot", "raider", "--out", served).out
    assert text_of(waiting).startswith("Turn 2")
    assert leaves.act(2).startswith("Match over for this seat")
    assert "nothing more to play" in offworld("hand-over", table.id, "c2", "--out", served).err
    assert stays.play_on().startswith("Match over")
    rows = table.rows()
    assert (rows["c1"]["status"], rows["c1"]["opponents"]) == ("finished", ["mcp:leaves then raider"])
    assert (rows["c2"]["status"], rows["c2"]["score"]) == ("fault", None)
    assert list(table.lines("result")[0]["scores"]) == ["c1"]
    succeed("replay", table.journal)


def test_a_wrong_handover_changes_nothing(served):
    table = open_table(served)
    for words in (["nowhere", "c1"], [table.id, "c2"], [table.id, "c1", "--bot", "cmd:true"]):
        assert offworld("hand-over", *words, "--out", served).status == 2
    assert table.lines("handover") == []


def test_a_seat_that_nobody_takes_is_a_fault_until_someone_calls_or_it_is_handed_over(tmp_path):
    with serve_thread(tmp_path, join_timeout=0.05) as host:
        called, handed = open_table(tmp_path), open_table(tmp_path)
        wait_until(lambda: not listed_tables(tmp_path))
        row = called.rows()["c1"]
        assert (row["status"], row["score"]) == ("fault", None)
        assert "Nobody took seat c1" in row["fault"]

        host.join_timeout = 900
        at_once = [called.seats[0].start("observe") for _ in range(8)]
        assert {text_of(connection)[:6] for connection in at_once} == {"Turn 1"}
        called.seats[0].play_on()
        succeed("hand-over", handed.id, "c1", "--out", tmp_path)
    assert called.rows()["c1"]["status"] == "finished"
    assert len(handed.lines("result")) == 1


def test_an_agent_that_falls_silent_is_scored_and_its_table_is_freed(tmp_path, monkeypatch):
    monkeypatch.setattr(McpAgent, "farewell_seconds", 0)
    with serve_thread(tmp_path):
        table = open_table(tmp_path, "mcp,steward", "--deadline", 0.02, turns=5)
        table.seats[0].call("observe")
        wait_until(lambda: not listed_tables(tmp_path))
        assert table.seats[0].call("observe").startswith("Match over")
    assert table.rows()["c1"]["axes"]["protocol"]["timed_out"] == 5


def test_a_failure_of_the_table_is_a_fault_and_its_message_reaches_no_player(tmp_path, monkeypatch):
    def break_down(*_):
        raise RuntimeError(Path.cwd())

    with serve_thread(tmp_path):
        table = open_table(tmp_path)
        with monkeypatch.context() as patch:
            patch.setattr(Table, "_moved", break_down)
            assert table.seats[0].act(1).startswith("This table is paused")
        wait_until(lambda: not listed_tables(tmp_path))
        assert table.rows()["c1"]["status"] == "fault"
        assert table.seats[0].call("observe").startswith("Turn 2")


def test_a_model_shares_a_table_and_a_refused_key_is_not_tried_on_every_call(tmp_path):
    with Provider() as good, Provider(policy=lambda _: Failure(401)) as refusing, serve_thread(tmp_path):
        played = open_table(tmp_path, f"mcp,{good.player}")
        assert played.seats[0].play_on().startswith("Match over")
        stopped = open_table(tmp_path, f"mcp,{refusing.player}")
        wait_until(lambda: not listed_tables(tmp_path))
        assert all("paused" in stopped.seats[0].call("observe") for _ in range(3))
        assert (len(refusing.requests), len(stopped.lines("fault"))) == (1, 1)
    assert [row["status"] for row in played.rows().values()] == ["finished"] * 2
