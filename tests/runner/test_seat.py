import asyncio
import itertools

import pytest

from offworld.core.episode import Branch, Effect
from offworld.core.streams import Key
from offworld.journal.replay import replay_journal
from offworld.planning.resolving import make_plan
from offworld.runner import clock
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import open_table
from tests.support.plans import run_spec

AGENT = "py:tests.support.agents:Waiter"


def header(seats):
    return next(make_plan([run_spec("castle", 1, seats=seats, turns=3)], {}, Key()).episodes())


def take_seats(table):
    table.advance()
    signal = TableSignal()
    return [TableSeat(table, signal, Branch(seat)) for seat in table.episode.seats]


def scouting(turn, x):
    return {"turn": turn, "actions": [{"kind": "scout", "x": x, "y": 8}]}


def test_the_digest_is_the_same_in_every_order_of_submission(tmp_path):
    async def play(order):
        with open_table(tmp_path / str(order), header([AGENT] * 3)) as table:
            seats = take_seats(table)
            for turn in (1, 2, 3):
                await asyncio.gather(*(seats[n].call("act", scouting(turn, n)) for n in order))
            table.finish()
        return replay_journal(tmp_path / str(order)).recorded.digest

    assert len({asyncio.run(play(order)) for order in itertools.permutations(range(3))}) == 1
    assert len({(tmp_path / str(order)).read_bytes() for order in itertools.permutations(range(3))}) == 6


def test_a_keyed_call_is_applied_once_and_keeps_its_answer_across_a_resume(tmp_path):
    async def play():
        with open_table(tmp_path / "j", header([AGENT, "steward"])) as table:
            seat, _ = take_seats(table)
            return [
                await seat.deliver("a", "observe", {}),
                await seat.deliver("b", "act", scouting(1, 3)),
                await seat.deliver("c", "act", "{"),
                await seat.skip("d", "prose"),
            ], (tmp_path / "j").read_bytes()

    first, second = asyncio.run(play()), asyncio.run(play())
    assert first == second
    assert [answer.effect for answer in first[0][:3]] == [Effect.READ, Effect.MOVE, Effect.MALFORMED]
    assert first[0][3].startswith("Turn 3 of 3")


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (float("nan"), "JSON"),
        ({1, 2}, "JSON"),
        (nested(20), "nested"),
        (nested(100_000), "JSON"),
        ("x" * 200_000, "100,000 characters"),
        (["\ud800"], "JSON"),
    ],
    ids=["nan", "set", "deep", "very deep", "long", "surrogate"],
)
def test_arguments_that_a_journal_cannot_hold_are_malformed_and_replay_journal(tmp_path, actions, cause):
    async def play():
        with open_table(tmp_path / "j", header([AGENT])) as table:
            return await take_seats(table)[0].call("act", {"turn": 1, "actions": actions})

    text = asyncio.run(play())
    assert text.startswith("Malformed") and cause in text
    assert (tmp_path / "j").stat().st_size < 2000
    assert replay_journal(tmp_path / "j") is None


def test_thinking_runs_from_the_turn_opening_to_the_move_less_what_is_excused(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    with open_table(tmp_path / "j", header([AGENT] * 2)) as table:
        quick, slow = (Branch(seat) for seat in table.episode.seats)
        table.advance()
        for turn in (1, 2):
            now[0] += 2
            table.call(quick, "act", scouting(turn, 1))
            now[0] += 8
            table.call(quick, "rules", {})
            table.clock.excuse(slow, 3)
            table.call(slow, "act", scouting(turn, 1))
        assert [meter.thinking_ms for meter in table.state.meters.values()] == pytest.approx([4000, 14000], abs=2)


def test_no_seat_is_charged_for_the_work_of_any_table(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    with open_table(tmp_path / "a", header([AGENT])) as idle, open_table(tmp_path / "b", header([AGENT])) as busy:
        idle.advance()
        monkeypatch.setattr(busy.episode, "skip", lambda branch: now.append(now.pop() + 60))
        busy.skip(Branch("c1"), "prose")
        now[0] += 1
        assert idle.clock.running(Branch("c1")) == pytest.approx(1)
