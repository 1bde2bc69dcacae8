"""The numbers of castle-v2 at each level. `benchmarks/castle_checks.py` shows what a change to them does."""

from msgspec.structs import replace

from offworld.worlds.castle.basics.kinds import Yield
from offworld.worlds.castle.rules import (
    Dependence,
    Growth,
    Luck,
    Neighbours,
    Pacts,
    Queueing,
    Rivals,
    Rules,
    Scenario,
    Scoring,
    Stages,
    Upkeep,
    Variety,
    Weather,
)
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.standard import STANDARD

_WINTER = Weather("winter", period=26, length=6, takes={}, farm_percent=0, people_per_wood=5)
_DROUGHT = Weather("drought", period=36, length=6, takes={}, farm_percent=50, well_percent=0)

_GRASSLAND = Scenario(
    biome="grassland",
    size=20,
    turns=80,
    fire_period=9,
    travel_speed=3,
    density=16,
    richness={"food": 100, "wood": 100, "stone": 100, "ore": 100},
    seasons={"winter": _WINTER, "drought": _DROUGHT},
)
_DESERT = replace(
    _GRASSLAND,
    biome="desert",
    fire_period=8,
    richness={"food": 50, "wood": 80, "stone": 100, "ore": 100},
    seasons={"drought": replace(_DROUGHT, period=22), "winter": replace(_WINTER, period=44, length=4)},
)
_SNOW = replace(
    _GRASSLAND, biome="snow", fire_period=11, travel_speed=2, seasons={"winter": replace(_WINTER, period=20, length=7)}
)

# Without neighbours, for level 1 and for Alien Castle, whose own rules make sites matter.
PLAIN: Rules = replace(
    STANDARD,
    scenarios={scenario.biome: scenario for scenario in (_GRASSLAND, _DESERT, _SNOW)},
    terrain=replace(
        STANDARD.terrain,
        deposit_size=(140, 280),
        deposit_odds={"wood": 3, "stone": 3, "ore": 2},
        home_deposits={"food": 1, "wood": 1, "stone": 1},
        rich_deposits=3,
        poor_deposit_size=30,
        procedural_size=(18, 22),
        procedural_turns=(80,),
        procedural_fire_period=(7, 12),
        procedural_density=(13, 19),
        dependence=Dependence(rich_deposit_size=(350, 500), other_deposits=2, rich_bonus=2, lacking_loss=2),
    ),
    starting_stock={"food": 60, "water": 60, "wood": 60, "stone": 60, "ore": 12, "tools": 10, "influence": 10},
    gather=3,
    bare_gather_percent=100,
    scout_cost={"food": 8},
    costs={
        **STANDARD.costs,
        "house": {"wood": 9, "stone": 9},
        "warehouse": {"wood": 8, "stone": 8},
        "farm": {"wood": 7},
        "well": {"stone": 7},
        "lumber_camp": {"wood": 4, "stone": 4},
        "quarry": {"wood": 4, "stone": 4},
        "mine": {"wood": 6, "stone": 6},
        "workshop": {"wood": 8, "stone": 10, "ore": 6},
        "market": {"wood": 10, "stone": 8, "tools": 2},
        "clinic": {"wood": 8, "stone": 8, "tools": 1},
        "barracks": {"wood": 12, "stone": 12, "ore": 6},
        "monument": {"wood": 24, "stone": 28, "ore": 16, "tools": 7, "influence": 22},
    },
    build_turns={**STANDARD.build_turns, "monument": 3},
    housing={"headquarters": 10, "house": 5},
    store=80,
    warehouse_store=60,
    yields={
        "farm": Yield("food", 5),
        "well": Yield("water", 5),
        "lumber_camp": Yield("wood", 4),
        "quarry": Yield("stone", 4),
        "mine": Yield("ore", 4),
        "workshop": Yield("tools", 2, inputs={"ore": 3}),
        "market": Yield("influence", 3),
    },
    home_range=5,
    falloff=3,
    people=replace(
        STANDARD.people,
        per_ration=2,
        tight_percent=75,
        recovery_period=2,
        clinic_heals=2,
        growth=Growth(most_a_turn=9, per_birth=9),
        per_victim=10,
    ),
    damage=replace(STANDARD.damage, leap=3),
    upkeep=Upkeep(
        jobs_per_unit={"wood": 8, "stone": 10, "tools": 12}, barracks={"food": 1}, posture={"food": 1}, loss_percent=20
    ),
    raids=replace(
        STANDARD.raids,
        truce_turns=15,
        people_per_defence=8,
        most_from_walls=3,
        barracks=2,
        most_barracks=3,
        loot={"food": 20, "wood": 40, "stone": 40, "ore": 30, "tools": 15, "influence": 30},
        loot_percent=40,
        luck=Luck(point_percent=10, upset_percent=10),
    ),
    stages=Stages(count=12, points=8),
    scoring=Scoring(
        worth={"wood": 2, "stone": 2, "ore": 2, "tools": 8, "influence": 3},
        per_person=5,
        structure_divisor=50,
        stock_divisor=25,
        cells_per_point=8,
        per_shortfall=2,
        monument_bonus=60,
        monument_per_turn_left=0,
    ),
    pacts=Pacts(most_terms=4, most_with_rival=3, excuse_turns=5, least_goods=10, unfound_loss_percent=40),
    queueing=Queueing(longest_queue=12, longest_wait=10, notice_turns=3),
    variety=Variety(
        yields={"farm": 1, "well": 1, "lumber_camp": 1, "quarry": 1, "mine": 1, "workshop": 1, "market": 1},
        worth={"tools": 4, "influence": 2},
        house=1,
        per_person=4,
        stage_points=5,
        monument_percent=70,
        season_start=4,
        season_length=2,
        fire_percent=70,
    ),
    rivals=Rivals(liar_percent=40, raider_percent=50, search=0),
)


def _longer_seasons(rules: Rules, turns: int) -> dict[str, object]:
    return {
        name: {"seasons": {season: {"length": weather.length + turns} for season, weather in each.seasons.items()}}
        for name, each in rules.scenarios.items()
    }


LEVEL_2 = change_rules(
    replace(PLAIN, neighbours=Neighbours(steps=2, likes=4, dislikes=4)),
    {
        "yields": {
            "farm": {"amount": 4},
            "well": {"amount": 4},
            "lumber_camp": {"amount": 3},
            "quarry": {"amount": 3},
            "mine": {"amount": 3},
            "market": {"amount": 2},
        },
        "terrain": {"dependence": {"rich_bonus": 3, "lacking_loss": 3}},
        "scenarios": _longer_seasons(PLAIN, 2),
        "costs": {"monument": {"wood": 44, "stone": 48, "ore": 34, "tools": 12, "influence": 40}},
        "variety": {"monument_percent": 40, "stage_points": 4},
        "stages": {"points": 12},
    },
).rules

LEVEL_1 = change_rules(
    PLAIN,
    {
        "starting_stock": {"food": 120, "water": 120},
        "store": 140,
        "gather": 4,
        "people": {"per_ration": 3},
        "damage": {"leap": 0},
        "upkeep": {"loss_percent": 10},
        "terrain": {"poor_deposit_size": 120, "dependence": {"lacking_loss": 0}},
        "scenarios": {name: {"fire_period": 2 * each.fire_period} for name, each in PLAIN.scenarios.items()},
        "rivals": {"liar_percent": 20, "raider_percent": 0},
    },
).rules

LEVEL_3 = change_rules(
    LEVEL_2,
    {
        "terrain": {"deposit_size": [100, 210], "dependence": {"rich_deposit_size": [260, 380]}},
        "scenarios": _longer_seasons(LEVEL_2, 2),
        "rivals": {"liar_percent": 50, "raider_percent": 65, "search": 400_000},
    },
).rules
