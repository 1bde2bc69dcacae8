import re
import tomllib

import pytest
from msgspec import structs

from offworld.core.errors import UsageError
from offworld.core.streams import Stream
from offworld.worlds.castle import VERSIONS, WORLD
from offworld.worlds.castle.governors.planner import Planner
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.levels import LEVEL_2
from offworld.worlds.castle.rules.standard import STANDARD
from tests.worlds.castle.drawn_rules import drawn_changes
from tests.worlds.castle.lawless import Lawless, comes_back_from_a_journal


def changed(text):
    return change_rules(STANDARD, tomllib.loads(text))


def test_a_file_changes_only_what_it_names():
    rules, line = changed("reach = 5\n[costs.monument]\nwood = 30\nfood = '7'\nwater = 0")
    assert line == "costs.monument.food = 7, costs.monument.wood = 30"
    assert rules.costs["monument"] == {**STANDARD.costs["monument"], "wood": 30, "food": 7}
    assert structs.replace(rules, costs=STANDARD.costs) == STANDARD
    assert STANDARD.costs["monument"]["wood"] != 30


def test_changes_that_change_nothing_leave_the_options_standard():
    assert WORLD.resolve({"rules": {"reach": WORLD.rules.reach}}) == WORLD.resolve({})


def test_the_rulebook_the_length_and_the_range_follow():
    options = WORLD.resolve({"rules": "costs.wall.stone = 77, scenarios.grassland.turns = 9, scoring.per_shortfall=4"})
    assert options["turns"] == 9
    assert "- wall: 77 stone" in WORLD.start(1, options, 4).rulebook("c1")[0]
    assert WORLD.score_range(options)[0] == -36


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[costs.monumnet]\nwood = 3", "[costs]: Unknown key 'monumnet'. Did you mean 'monument'?"),
        ("[costs.monument]\ngold = 3", "[costs.monument]: Unknown key 'gold'"),
        ("[costs.monument]\nwood = -1", "costs.monument.wood must be a whole number from 0 to 10000, not -1."),
        ("costs.monument = 30", "costs.monument must be a table"),
        ("reach = 2.5", "reach must be a whole number"),
        ("reach = true", "reach must be a whole number"),
        ("reach = 'far'", "reach must be a whole number"),
        ("reach = 21", "reach must be a whole number from 1 to 20"),
        (f"reach = [0x{'f' * 5000}]", "reach must be a whole number"),
        ("people.per_ration = 0", "people.per_ration must be"),
        ("scenarios.snow.size = 12", "scenarios.snow.size and terrain.size_change_by_colonies give a map of side 6"),
        ("scenarios.snow.weather.length = 14", "scenarios.snow.weather.length must be less"),
        ("scenarios.grassland.weather.length = 2", "scenarios.grassland.weather cannot be changed"),
        ("terrain.deposit_size = [90, 20]", "terrain.deposit_size is a range"),
        ("terrain.deposit_size = [90]", "terrain.deposit_size must be a list of 2 numbers"),
        ("staffing = ['farm', 3]", "staffing must be a list of farm, well"),
        ("yields.farm.resource = 'ore'", "yields.farm.resource cannot be changed"),
        ("quirks = []", "quirks"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_told_by_its_key(text, told):
    with pytest.raises(UsageError) as refusal:
        changed(text)
    assert told in str(refusal.value)
    assert len(str(refusal.value)) < 400


def any_bot(world, stream):
    """The planner that has standing orders gets a small budget."""
    name = stream.choice([*(each for each in world.bots if each != "planner" or world.rules.queueing), "lawless"])
    if name == "planner":
        return Planner(stream, budget=300)
    return Lawless(world, stream) if name == "lawless" else world.bot(name, stream)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("world", VERSIONS, ids=lambda world: world.id)
def test_any_accepted_file_plays_within_its_range(world, seed):
    stream = Stream(seed, "rules")
    given = re.sub(r"(rivals.search = )\d{4,}", r"\g<1>300", drawn_changes(stream, world.rules))
    options = world.resolve({"rules": given, "scenario": stream.choice(list(world.scenarios)), "turns": 40})
    assert world.resolve(options) == options
    assert world.rules_of(options) == change_rules(world.rules, given).rules

    match = world.start(seed, options, stream.between(1, 6))
    bots = {seat: any_bot(world, Stream(seed, seat)) for seat in match.seats}
    assert match.rulebook("c1") and match.briefing("c1") and match.tools("c1")
    while waiting := match.waiting():
        branch = waiting[0]
        if stream.chance(10):
            assert match.observe(branch) and match.picture(branch.seat) and match.controls(branch.seat)
        bot = bots[branch.seat]
        move = bot.decide(match.view(branch))
        assert isinstance(bot, Lawless) or comes_back_from_a_journal(match, move)
        match.submit(branch, move)
    lowest, highest = world.score_range(options)
    assert all(lowest <= seat.score <= highest for seat in match.outcome().seats.values())
    assert all(min(colony.stock.values()) >= 0 for colony in match.state.colonies.values())


@pytest.mark.parametrize(
    ("line", "table"),
    [
        ("people.growth_period = 2", "people.growth"),
        ("scoring.monument_per_turn_left = 9", "stages"),
        ("scenarios.snow.weather.length = 3", "scenarios.snow.seasons"),
    ],
)
def test_a_key_of_version_1_that_would_do_nothing_is_refused_with_its_successor(line, table):
    assert change_rules(STANDARD, line).line == line
    with pytest.raises(UsageError, match=rf"does nothing in this version. Set \[{table}\]"):
        change_rules(LEVEL_2, line)
