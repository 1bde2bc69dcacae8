import pytest
from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.score_range import score_range


@pytest.mark.parametrize(("scenario", "turns"), [("grassland", 1), ("desert", 30), ("procedural", None)])
def test_a_full_table_scores_within_the_range(scenario, turns):
    options = WORLD.resolve({"scenario": scenario, "turns": turns})
    match = WORLD.start(1, options, 6)
    bots = {seat: WORLD.bot(name, Stream(1, seat)) for seat, name in zip(match.seats, WORLD.bots, strict=False)}
    while waiting := match.waiting():
        match.submit(waiting[0], bots[waiting[0].seat].decide(match.view(waiting[0])))
    lowest, highest = WORLD.score_range(options)
    assert all(lowest <= seat.score <= highest for seat in match.outcome().seats.values())


def test_the_range_follows_the_rules():
    scoring = WORLD.rules.scoring
    changed = replace(scoring, monument_bonus=scoring.monument_bonus + 1000, per_shortfall=3)
    _, highest = score_range(WORLD.rules, "snow", 50)
    assert score_range(replace(WORLD.rules, scoring=changed), "snow", 50) == (-150, highest + 1000)
