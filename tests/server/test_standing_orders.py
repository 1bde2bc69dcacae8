"""Outside agents whose calls each cover several turns."""

import asyncio
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.support.caller import text_of
from tests.support.command import lines, rows, succeed, wait_until
from tests.support.serving import listed_tables, open_table, say, serve_process

pytestmark = pytest.mark.slow

QUIET = {"gather": "water", "quiet": True}


def fall_asleep(table, until):
    """For the first seat, on the first turn. Returns the open connection once the journal has the move."""
    connection = table.seats[0].start("act", turn=1, standing=QUIET, until=until)
    wait_until(table.moves)
    return connection


def test_a_sleeper_is_answered_on_its_turn_and_no_deadline_runs_for_it_meanwhile(served):
    table = open_table(served, "mcp,mcp,rival", "--deadline", 0.2, turns=5)
    asleep = fall_asleep(table, until=5)
    table.seats[1].call("rules")
    assert text_of(asleep).startswith("Turn 5 of 5")
    assert [line["seat"] for line in table.lines("skip")][:4] == ["c2"] * 4
    assert table.seats[0].play_on().startswith("Match over")
    wait_until(lambda: table.lines("result"))
    succeed("replay", table.journal)


def test_after_kill_9_a_sleeper_sleeps_on_and_its_call_can_be_sent_again(tmp_path):
    folder = tmp_path / "run"
    with serve_process(folder) as server:
        table = open_table(folder, "mcp,mcp,rival", turns=6)
        sleeper, other = table.seats
        cut_off = fall_asleep(table, until=5)
        assert other.play_on(until=3).startswith("Turn 3")
        server.kill()
        server.wait()
        cut_off.close()
    with serve_process(folder):
        assert listed_tables(folder)[table.id]["waiting"] == ["c2"]
        assert "still running" in sleeper.act(3)
        again = sleeper.start("act", turn=1, standing=QUIET, until=5)
        other.play_on(until=5)
        assert text_of(again).splitlines()[1] == "Turns 1-4:"
        last = other.start("act", turn=5, standing=QUIET, until=9)
        assert sleeper.play_on().startswith("Match over") and text_of(last).startswith("Match over")
    assert [line["arguments"]["turn"] for line in table.moves() if line["seat"] == "c1"] == [1, 5, 6]
    succeed("replay", folder)


def test_a_seat_that_is_handed_over_in_its_sleep_is_played_from_when_it_wakes(served):
    table = open_table(served, "mcp,mcp", turns=6)
    asleep = fall_asleep(table, until=4)
    table.seats[1].play_on(until=2)
    succeed("hand-over", table.id, "c1", "--out", served)
    assert text_of(asleep).startswith("Match over for this seat")
    for turn, has_moved in ((3, False), (4, True)):
        table.seats[1].play_on(until=turn)
        assert any("moves" in line for line in lines(table.journal)) == has_moved
    assert table.seats[1].play_on().startswith("Match over")
    succeed("replay", table.journal)


def test_stdio_keeps_the_queue_when_it_is_started_again(tmp_path):
    words = ["-m", "offworld", "stdio", "castle", "--turns", "6", "--opponents", "idle", "--out", str(tmp_path)]
    command = StdioServerParameters(command=sys.executable, args=words)

    async def sittings():
        async with Client(command) as client:
            woken = await say(
                client, "act", turn=1, queue=[{"kind": "build", "structure": "farm", "from_turn": 5}], until=3
            )
            assert woken.startswith("Turn 3") and "Queue: build farm from t5" in woken
        async with Client(command) as client:
            assert await say(client, "observe") == woken
            assert "Began: farm" in await say(client, "act", turn=3, until=9)

    asyncio.run(sittings())
    assert [row["status"] for row in rows(tmp_path)] == ["finished"]
    succeed("replay", tmp_path)
