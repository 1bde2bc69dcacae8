"""What a rules file may change, and how far. Within these limits every match can be drawn and played to its end."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from offworld.worlds.castle.basics.goods import DEPOSITS, RESOURCES
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.rules import Rules

MOST_TURNS = 500
_SIDES = (10, 40)
# No two cells of the smallest map are further apart.
_RADIUS = 2 * _SIDES[0]
_AMOUNT = 10_000

# The first pattern that fits a key gives its lowest and highest value.
_RANGES: tuple[tuple[str, int, int], ...] = (
    ("scenarios.*.size terrain.procedural_size", *_SIDES),
    ("terrain.size_change_by_colonies", -30, 30),
    ("scenarios.*.richness.* terrain.deposit_size terrain.poor_deposit_size", 10, _AMOUNT),
    ("*.rich_deposit_size", 10, _AMOUNT),
    ("*.other_deposits *.rich_bonus *.lacking_loss variety.yields.* variety.season_*", 0, 10),
    ("pacts.unfound_loss_percent variety.fire_percent", 0, 99),
    ("upkeep.jobs_per_unit.* people.growth.* queueing.longest_*", 1, 100),
    ("pacts.most_* raids.most_barracks", 1, 10),
    ("neighbours.*likes", 0, 4),
    ("stages.count", 1, 30),
    ("raids.luck.upset_percent", 0, 50),
    ("rivals.search", 0, 10_000_000),
    ("terrain.deposit_odds.* terrain.home_deposits.* terrain.rich_deposits", 0, 20),
    # Below zero a trade makes goods, which is there to try the audit with.
    ("dealings.road_loss_percent", -100, 99),
    ("*_percent *density", 0, 100),
    ("reach extractor_range scenarios.*.travel_speed", 1, _RADIUS),
    ("river_range home_range neighbours.steps sight.* damage.leap", 0, _RADIUS),
    ("policy_turns raids.truce_turns", 0, MOST_TURNS),
    ("*turns build_turns.* *period scenarios.*.length", 1, MOST_TURNS),
    ("actions dealings.offers_per_rival raids.party", 1, 10),
    ("dealings.messages_per_turn", 0, 10),
    ("dealings.message_length", 1, 500),
    ("people.at_start people.per_ration people.fatal_hunger housing.house housing.headquarters", 1, 100),
    ("gather yields.*.amount damage.*_condition raids.people_per_defence", 1, _AMOUNT),
    ("scoring.structure_divisor scoring.cells_per_point scoring.monument_bonus", 1, _AMOUNT),
    ("*", 0, _AMOUNT),
)
# Tables that may name more than the standard rules do.
_OPEN_TABLES: tuple[tuple[str, tuple[str, ...]], ...] = (
    ("costs.* scout_cost raids.*cost raids.loot scoring.worth scenarios.*.takes", RESOURCES),
    ("upkeep.barracks upkeep.posture variety.worth", RESOURCES),
    ("terrain.home_deposits", DEPOSITS),
    ("yields.workshop.inputs", ("wood", "stone", "ore", "influence")),
    ("housing", KINDS),
)
# The engine, the bots and the pages are built on these.
_FIXED = "quirks extractors *.biome *.name *.resource"


def range_of(key: str) -> tuple[int, int]:
    return next((low, high) for patterns, low, high in _RANGES if _fits(key, patterns))


def further_keys(table: str) -> tuple[str, ...]:
    return next((names for patterns, names in _OPEN_TABLES if _fits(table, patterns)), ())


def is_fixed(key: str) -> bool:
    return _fits(key, _FIXED)


def replaced_keys(rules: Rules) -> dict[str, str]:
    """Version 1's keys that do nothing under these rules, each with the table that does its job."""
    keys = dict.fromkeys(
        ("people.growth_period", "people.growth_reserve") if rules.people.growth else (), "people.growth"
    )
    keys |= {"scoring.monument_per_turn_left": "stages"} if rules.stages else {}
    return keys | {
        f"scenarios.{name}.weather": f"scenarios.{name}.seasons"
        for name, each in rules.scenarios.items()
        if each.seasons
    }


def conflicts(rules: Rules) -> Iterator[str]:
    """The values that are each in range, and do not go together."""
    terrain = rules.terrain
    for name in ("deposit_size", "procedural_size", "procedural_fire_period", "procedural_density"):
        low, high = getattr(terrain, name)
        if low > high:
            yield f"terrain.{name} is a range, so its lower end comes first."
    if terrain.dependence and terrain.dependence.rich_deposit_size[0] > terrain.dependence.rich_deposit_size[1]:
        yield "terrain.dependence.rich_deposit_size is a range, so its lower end comes first."
    sizes = [(f"scenarios.{name}.size", each.size) for name, each in rules.scenarios.items()]
    for key, size in (*sizes, *(("terrain.procedural_size", size) for size in terrain.procedural_size)):
        for change in terrain.size_change_by_colonies:
            if not _SIDES[0] <= size + change <= _SIDES[1]:
                yield (
                    f"{key} and terrain.size_change_by_colonies give a map of side {size + change}. "
                    f"A side is from {_SIDES[0]} to {_SIDES[1]}."
                )
    for name, scenario in rules.scenarios.items():
        weathers = {"weather": scenario.weather, **{f"seasons.{key}": each for key, each in scenario.seasons.items()}}
        for key, weather in weathers.items():
            if weather and weather.length >= weather.period:
                yield f"scenarios.{name}.{key}.length must be less than scenarios.{name}.{key}.period."
    if rules.damage.working_condition > rules.damage.full_condition:
        yield "damage.working_condition must be at most damage.full_condition."


def _fits(key: str, patterns: str) -> bool:
    """Compiling every pattern would slow the start of each command."""
    return any(fnmatchcase(key, each) if "*" in each else key == each for each in patterns.split())
