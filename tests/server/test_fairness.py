import time

import pytest

from tests.support.caller import text_of
from tests.support.command import succeed
from tests.support.serving import open_table

SECRET = "meet me at the old quarry"


def contact(seat, note):
    return {"kind": "diplomacy", "operation": "contact", "target_colony_id": seat, "message": note}


def everything(seat):
    return [seat.call("observe"), seat.call("map"), seat.call("rules"), seat.call("act", turn=99, actions=[])]


def test_a_seat_learns_nothing_from_submitting_last(served):
    war = {"kind": "diplomacy", "operation": "declare_war", "target_colony_id": "c2", "message": SECRET}
    scout = {"kind": "scout", "x": 9, "y": 9}
    last, first = (open_table(served, "mcp,mcp", turns=1) for _ in range(2))

    before = everything(last.seats[1])
    rival_of_last = last.submit(last.seats[0], 1, war)
    assert everything(last.seats[1]) == before
    moved_last = last.seats[1].act(1, scout)

    moved_first = first.submit(first.seats[1], 1, scout)
    assert first.seats[0].act(1, war) == text_of(rival_of_last)
    assert text_of(moved_first) == moved_last
    assert last.rows()["c2"]["digest"] == first.rows()["c2"]["digest"]


def test_a_message_between_two_others_leaves_no_trace(served):
    views = []
    for actions in ([contact("c2", SECRET)], []):
        table = open_table(served, "mcp,mcp,mcp")
        sender, receiver, outsider = table.seats
        sent, received = table.submit(sender, 1, *actions), table.submit(receiver, 1)
        views.append([outsider.act(1), *everything(outsider)])
        assert text_of(sent).startswith("Turn 2")
        assert (SECRET in text_of(received)) == bool(actions)
    assert views[0] == views[1]


def test_a_token_acts_for_its_own_seat_at_its_own_table(served):
    table, other = open_table(served, "mcp,mcp"), open_table(served, "mcp,mcp")
    first, second = table.seats
    for field in ("seat", "colony_id", "token", "as_sent"):
        assert "Unknown field" in first.call("act", turn=1, actions=[], **{field: "c2"})
    table.submit(first, 1).close()
    assert first.act(1, {"kind": "wait"}).startswith("Refused")
    assert {line["seat"] for line in table.lines("call")} == {"c1"}
    assert second.call("observe").startswith("Turn 1 of 3. You are c2.")
    assert other.lines("call") == []


@pytest.mark.slow
def test_thinking_time_agrees_with_a_stopwatch(served):
    """The server's interval lies between the stopwatch's inner and outer readings, however slow the machine is."""
    table = open_table(served, "mcp,mcp", turns=2)
    timed, rival = table.seats
    time.sleep(0.3)

    start = time.monotonic()
    timed.call("observe")
    time.sleep(0.3)
    waiting = table.submit(timed, 1)
    outer = time.monotonic() - start

    time.sleep(0.3)
    start = time.monotonic()
    rival.act(1)
    text_of(waiting)
    time.sleep(0.2)
    waiting = table.submit(timed, 2)
    outer += time.monotonic() - start

    time.sleep(0.3)
    rival.act(2)
    text_of(waiting)
    assert 0.498 <= table.rows()["c1"]["thinking_seconds"] <= outer
    succeed("replay", table.journal)
