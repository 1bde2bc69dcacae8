import pytest
from msgspec.structs import replace

from offworld.core.conformance import MAX_REPLY_BYTES, MAX_REPLY_LINES
from offworld.core.play import call_tool
from offworld.worlds.castle import VERSIONS, WORLD
from offworld.worlds.castle.engine.score_range import score_range
from tests.worlds.castle.lawless import lawless_table


@pytest.mark.parametrize("world", VERSIONS, ids=lambda world: world.id)
@pytest.mark.parametrize(("scenario", "turns"), [("grassland", 1), ("desert", 30), ("procedural", None)])
def test_a_full_table_scores_within_the_range_and_every_reply_fits(world, scenario, turns):
    match, bots = lawless_table(world, 1, 6, scenario=scenario, turns=turns)
    while waiting := match.waiting():
        branch = waiting[0]
        for text in (match.observe(branch), call_tool(match, branch, "map", {}).text):
            assert len(text.encode()) < MAX_REPLY_BYTES and len(text.splitlines()) < MAX_REPLY_LINES
        match.submit(branch, bots[branch.seat].decide(match.view(branch)))
    lowest, highest = world.score_range(world.resolve({"scenario": scenario, "turns": turns}))
    assert all(lowest <= seat.score <= highest for seat in match.outcome().seats.values())


@pytest.mark.parametrize("rules", [world.rules for world in VERSIONS], ids=[world.id for world in VERSIONS])
def test_the_range_follows_the_rules(rules):
    changed = replace(rules.scoring, monument_bonus=rules.scoring.monument_bonus + 1000, per_shortfall=3)
    _, highest = score_range(rules, "snow", 50)
    assert score_range(replace(rules, scoring=changed), "snow", 50) == (-150, highest + 1000)


def test_the_range_covers_the_seed_with_the_smallest_houses():
    def highest(changes):
        dear = "costs.house.wood = 10000, scoring.structure_divisor = 1"
        return WORLD.score_range(WORLD.resolve({"rules": f"{dear}, {changes}"}))[1]

    assert highest("housing.house = 5, variety.house = 4") == highest("housing.house = 1, variety.house = 0")
