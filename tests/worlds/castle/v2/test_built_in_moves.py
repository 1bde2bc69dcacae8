"""Built-in players make moves that a journal can hold and a call can make, and that are seldom refused."""

import pytest

from offworld.core.episode import Effect
from offworld.core.play import call_tool
from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.governors.planner import Planner
from tests.worlds.castle.lawless import comes_back_from_a_journal

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", WORLD.bots)
def test_a_match_played_by_calls_is_the_match_that_was_submitted(name):
    attempted = refused = 0
    for seed, scenario in enumerate(("grassland", "procedural")):
        submitted, called = (WORLD.start(seed, WORLD.resolve({"scenario": scenario}), 4) for _ in range(2))
        bots = {seat: WORLD.bot("rival", Stream(seed, seat)) for seat in submitted.seats}
        bots["c1"] = Planner(Stream(seed), budget=500) if name == "planner" else WORLD.bot(name, Stream(seed))
        while waiting := submitted.waiting():
            branch = waiting[0]
            move = bots[branch.seat].decide(submitted.view(branch))
            assert comes_back_from_a_journal(submitted, move)
            assert call_tool(called, branch, *submitted.as_call(branch, move)).effect is Effect.MOVE
            submitted.submit(branch, move)
        assert called.digest() == submitted.digest()
        tally = submitted.state.colonies["c1"].tally
        attempted, refused = attempted + tally.attempted, refused + tally.refused
    assert refused <= 0.03 * attempted
