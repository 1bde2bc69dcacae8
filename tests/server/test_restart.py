import time

import pytest

from offworld.server.tokens import Ticket, Tickets
from tests.support.caller import Caller, message, text_of
from tests.support.command import journals, offworld, succeed
from tests.support.serving import listed_tables, open_table, serve_process, serve_thread

pytestmark = pytest.mark.slow


def scout(turn):
    return {"kind": "scout", "x": turn, "y": 9}


def play_turn(table, turn):
    first = table.submit(table.seats[0], turn, scout(turn))
    second = table.seats[1].act(turn, scout(turn))
    return text_of(first), second


def test_after_kill_9_the_same_tokens_carry_on_and_no_action_is_lost(tmp_path):
    folder, seats = tmp_path / "run", "mcp,mcp,steward,raider"
    # In the same folder it would be a repeat, in which the bots draw anew.
    with serve_thread(tmp_path / "other"):
        undisturbed = open_table(tmp_path / "other", seats, turns=5)
        expected = [play_turn(undisturbed, turn) for turn in range(1, 6)]
    with serve_process(folder) as server:
        table, finished = (open_table(folder, each, turns=5) for each in (seats, "mcp"))
        last_words = finished.seats[0].play_on()
        assert [play_turn(table, turn) for turn in (1, 2)] == expected[:2]
        cut_off = table.submit(table.seats[0], 3, scout(3))
        server.kill()
        server.wait()
        cut_off.close()
    with table.journal.open("ab") as journal:
        journal.write(b'{"type":"call","seat":"c2","to')
    assert "No server" in offworld("tables", "--out", folder).err

    with serve_process(folder):
        assert [(each["table"], each["waiting"]) for each in listed_tables(folder).values()] == [(table.id, ["c2"])]
        first, second = table.seats
        assert second.call("observe") == expected[1][1]
        assert second.act(3, scout(3)) == expected[2][1]
        assert first.act(3, scout(3)) == expected[2][0]
        assert [play_turn(table, turn) for turn in (4, 5)] == expected[3:]
        assert finished.seats[0].call("observe") == last_words
    assert table.rows()["c1"]["digest"] == undisturbed.rows()["c1"]["digest"]
    succeed("replay", folder)


def test_stopping_answers_waiting_calls_and_deadlines_wait_for_everyone_to_return(tmp_path):
    with serve_thread(tmp_path):
        table = open_table(tmp_path, "mcp,mcp", "--deadline", 0.2, turns=50)
        waiting = table.submit(table.seats[0], 1)
    assert "paused" in text_of(waiting)
    with serve_thread(tmp_path):
        assert table.seats[1].call("observe").startswith("Turn 1")
        time.sleep(0.4)
        assert table.lines("skip") == []
        assert table.seats[0].call("observe").startswith("Turn 2")


def test_serve_runs_nothing_that_a_journal_names_and_leaves_tables_without_a_token(tmp_path):
    folder, trace = tmp_path / "run", tmp_path / "trace"
    for seats in (f"mcp,cmd:touch {trace}", "mcp,py:tests.support.agents:Waiter", "mcp,steward"):
        offworld("run", "castle", "--seats", seats, "--join-timeout", 0, "--out", folder)
    trace.unlink(missing_ok=True)
    tickets = Tickets(folder)
    for ticket in tickets.lasting().values():
        tickets.revoke_lasting(ticket)
    named = [path for path in journals(folder) if "steward" not in path.name]
    assert len(named) == 2
    tokens = [tickets.issue(Ticket(path.name, "c1"), lasting=True) for path in named]
    with serve_thread(folder):
        url = open_table(folder).seats[0].url
        assert all("paused" in Caller(url, token).call("observe") for token in tokens)
        assert len(listed_tables(folder)) == 1
    assert not trace.exists()


def test_a_damaged_journal_stops_only_its_own_table(tmp_path):
    with serve_thread(tmp_path):
        damaged, sound = open_table(tmp_path), open_table(tmp_path)
    damaged.journal.write_text("nonsense\n")
    with serve_thread(tmp_path):
        answer = damaged.seats[0].exchange(message("ping"))
        assert (answer.status, str(tmp_path) in answer.body) == (503, False)
        assert sound.seats[0].play_on().startswith("Match over")
