"""What each colony scores if all of them only wait."""

from collections.abc import Mapping

from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.score import composite
from offworld.worlds.castle.rules import Rules, Scenario


def idle_scores(rules: Rules, scenario: Scenario, seed: int, first_sight: Mapping[str, int]) -> dict[str, int]:
    """`first_sight` holds the cells that each colony knows as the match opens.

    Idle colonies never meet, use no land and have nothing that can burn. So they differ only in what they see from
    home, and one of them on bare land stands for all.
    """
    state = begin(rules, scenario, Map(river=0, homes=(0,), deposits={}), seed)
    (colony,) = state.living
    while state.ending is None:
        resolve(state, {})
    scores = {}
    for seat, known in first_sight.items():
        colony.chart.known = known
        scores[seat] = composite(rules, colony)
    return scores
