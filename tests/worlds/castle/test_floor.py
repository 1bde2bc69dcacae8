"""The floor comes from one idle colony, and must be what a whole table of them scores."""

import pytest

from offworld.worlds import aliencastle, castle
from offworld.worlds.castle.engine.floor import idle_scores
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.score import final_scores


@pytest.mark.parametrize("world", [*castle.VERSIONS, *aliencastle.VERSIONS], ids=lambda world: world.id)
def test_one_idle_colony_stands_for_all(world):
    levels = [{"level": level} for level in world.facts.levels] or [{}]
    # A seed of Alien Castle is slow to draw.
    scenarios = [*world.scenarios] * 2 if world in castle.VERSIONS else ["snow", "desert"]
    for seed, scenario in enumerate(scenarios):
        options = {"scenario": scenario, "turns": (None, 20)[seed % 3 == 2], **levels[seed % len(levels)]}
        episode = world.start(seed, world.resolve(options), 6 - seed % 6)
        state = getattr(episode, "match", episode).state
        first_sight = {seat: colony.chart.known for seat, colony in state.colonies.items()}
        while state.ending is None:
            resolve(state, {})
        assert idle_scores(state.rules, state.scenario, seed, first_sight) == final_scores(state)
