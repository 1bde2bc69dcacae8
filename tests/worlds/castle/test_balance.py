"""The checks of `benchmarks/castle_balance.py`, on few worlds."""

import pytest

from benchmarks import castle_balance as balance
from benchmarks.castle_matches import CASTLE, played


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "worlds"),
    [
        (balance.ladder, 4),
        (balance.seats, 40),
        (balance.gaming, 10),
        (balance.force, 12),
        (balance.foresight, 2),
        (balance.monument, 12),
        (balance.life, 10),
    ],
)
def test_the_balance_holds(check, worlds):
    verdict = check(worlds)
    assert verdict.holds, verdict.figures


@pytest.mark.parametrize("colonies", [1, 2, 3, 5, 6])
def test_named_bots_thrive_at_any_table_size(colonies):
    outcome = played((balance.NAMED_BOTS * 2)[:colonies], colonies)
    assert all(seat.score > 150 and seat.refused * 100 < seat.attempted for seat in outcome.seats.values())


def test_the_random_bot_plays_legal_actions():
    seats = [seat for name in CASTLE.scenarios for seat in played(["random"] * 4, 1, name).seats.values()]
    # Its first action of a turn can make its second illegal.
    assert sum(seat.refused for seat in seats) < 0.02 * sum(seat.attempted for seat in seats)
