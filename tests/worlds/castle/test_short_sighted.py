import copy

import pytest

from benchmarks.castle_matches import set_up
from benchmarks.castle_short_sighted import ShortSighted
from offworld.core.streams import Stream
from offworld.worlds.castle.bots.unskilled import Random
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.score import composite

pytestmark = pytest.mark.slow


def score_after(state, move):
    trial = copy.deepcopy(state)
    resolve(trial, {"c1": move})
    return composite(trial.rules, trial.colonies["c1"])


@pytest.mark.parametrize("scenario", ["grassland", "desert"])
def test_no_sampled_legal_move_scores_more_next_turn(scenario):
    match, bots = set_up([ShortSighted, "trader"], 1, scenario, turns=40)
    bots["c1"].state = match.state
    sampler, gains = Random(Stream(1, "sampler")), 0
    while waiting := match.waiting():
        for branch in waiting:
            view = match.view(branch)
            move = bots[branch.seat].decide(view)
            if branch.seat == "c1" and view.turn % 4 == 1:
                best = score_after(match.state, move)
                assert all(score_after(match.state, sampler.decide(view)) <= best for _ in range(6))
                gains += best > score_after(match.state, ())
            match.submit(branch, move)
    assert gains
