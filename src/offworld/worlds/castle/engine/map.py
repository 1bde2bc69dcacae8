"""Draws a match's scenario and map from its seed."""

from itertools import cycle

from msgspec import Struct
from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import MATERIALS, Goods, Resource
from offworld.worlds.castle.basics.grid import Grid, cells_in, grid_of
from offworld.worlds.castle.rules import Dependence, Rules, Scenario

PROCEDURAL = "procedural"

# Headquarters in hundredths of the map's side, for one to six colonies. Integers keep maps alike on every platform.
_HOMES = (
    ((50, 50),),
    ((22, 22), (78, 78)),
    ((15, 20), (85, 20), (50, 82)),
    ((18, 18), (82, 18), (18, 82), (82, 82)),
    ((15, 15), (85, 15), (50, 50), (15, 85), (85, 85)),
    ((10, 22), (50, 16), (90, 22), (10, 78), (50, 84), (90, 78)),
)
MOST_COLONIES = len(_HOMES)

Share = list[tuple[Resource, int]]


class Map(Struct, frozen=True):
    """`knacks` says, for each home, how much more or less its extractors make."""

    river: int
    homes: tuple[int, ...]
    deposits: dict[int, tuple[Resource, int]]
    knacks: tuple[Goods, ...] = ()


def draw_scenario(rules: Rules, name: str, seed: int, colonies: int, turns: int | None = None) -> Scenario:
    """The named scenario as this match plays it, sized for its colonies."""
    terrain = rules.terrain
    if name == PROCEDURAL:
        stream = Stream(seed, "scenario")
        scenario = replace(
            stream.choice(list(rules.scenarios.values())),
            size=stream.between(*terrain.procedural_size),
            turns=stream.choice(terrain.procedural_turns),
            fire_period=stream.between(*terrain.procedural_fire_period),
            density=stream.between(*terrain.procedural_density),
        )
    else:
        scenario = rules.scenarios[name]
    size = scenario.size + terrain.size_change_by_colonies[colonies - 1]
    return replace(scenario, size=size, turns=turns or scenario.turns)


def largest_side(rules: Rules, name: str, colonies: int) -> int:
    """Of the maps that `draw_scenario` can give."""
    size = rules.terrain.procedural_size[1] if name == PROCEDURAL else rules.scenarios[name].size
    return size + rules.terrain.size_change_by_colonies[colonies - 1]


def draw_map(rules: Rules, scenario: Scenario, seed: int, colonies: int) -> Map:
    grid = grid_of(scenario.size)
    homes = _place_homes(grid, Stream(seed, "homes"), colonies)
    built = sum(1 << home for home in homes)
    river = _wind_river(grid, Stream(seed, "river"), built)
    land = grid.everywhere & ~river & ~built
    districts = [grid.discs[rules.reach][home] for home in homes]
    stream = Stream(seed, "deposits")

    deposits = scatter(rules, scenario, stream, land & ~grid.around(built, rules.reach))
    knacks: tuple[Goods, ...] = ()
    if dependence := rules.terrain.dependence:
        shares, knacks = _dependent_shares(rules, dependence, stream, colonies)
    else:
        shares = _home_shares(rules, stream, colonies)
    for home, district, share in zip(homes, districts, shares, strict=True):
        own = district & land & ~grid.around(built ^ 1 << home, rules.reach)
        deposits.update(zip(stream.shuffled(cells_in(own)), share, strict=False))
    scaled = {cell: (kind, amount * scenario.richness[kind] // 100) for cell, (kind, amount) in deposits.items()}
    return Map(river, homes, scaled, knacks)


def _place_homes(grid: Grid, stream: Stream, colonies: int) -> tuple[int, ...]:
    last = grid.size - 1
    mirrored, transposed = stream.chance(50), stream.chance(50)
    homes = []
    for spot in stream.shuffled(_HOMES[colonies - 1]):
        x, y = (min(max((share * last + 50) // 100 + stream.between(-1, 1), 2), last - 2) for share in spot)
        y = last - y if mirrored else y
        homes.append(x * grid.size + y if transposed else y * grid.size + x)
    return tuple(homes)


def _wind_river(grid: Grid, stream: Stream, homes: int) -> int:
    """Runs unbroken from one edge to the opposite one, drawn again until it misses every headquarters."""
    size = grid.size
    along, across = (size, 1) if stream.chance(50) else (1, size)
    low, high = size // 4, size - 1 - size // 4
    while True:
        river, offset = 0, stream.between(low, high)
        for step in range(size):
            river |= 1 << step * along + offset * across
            offset = min(max(offset + stream.between(-1, 1), low), high)
            river |= 1 << step * along + offset * across
        if not river & homes:
            return river


def scatter(rules: Rules, scenario: Scenario, stream: Stream, wilds: int) -> dict[int, tuple[Resource, int]]:
    """The deposits that no colony has in reach at the start. Kinds are dealt in turn, so that none is missing."""
    terrain = rules.terrain
    lots = stream.shuffled(resource for resource, odds in terrain.deposit_odds.items() for _ in range(odds))
    cells = stream.shuffled(cells_in(wilds))[: wilds.bit_count() * scenario.density // 100]
    return {cell: (lot, stream.between(*terrain.deposit_size)) for cell, lot in zip(cells, cycle(lots))}


def _common_share(rules: Rules, stream: Stream) -> Share:
    terrain = rules.terrain
    return [
        (resource, stream.between(*terrain.deposit_size))
        for resource, count in terrain.home_deposits.items()
        for _ in range(count)
    ]


def _dependent_shares(
    rules: Rules, dependence: Dependence, stream: Stream, colonies: int
) -> tuple[list[Share], tuple[Goods, ...]]:
    """The materials go round in a circle, so that among three colonies each one's lack is another's plenty."""
    terrain, common = rules.terrain, _common_share(rules, stream)
    plenty = [stream.between(*dependence.rich_deposit_size) for _ in range(terrain.rich_deposits)]
    some = [stream.between(*terrain.deposit_size) for _ in range(dependence.other_deposits)]
    circle = stream.shuffled(MATERIALS)
    shares, knacks = [], []
    for index in stream.shuffled(range(colonies)):
        rich, lacking, other = (circle[(index + step) % len(circle)] for step in range(len(circle)))
        own = [*((rich, amount) for amount in plenty), *((other, amount) for amount in some)]
        shares.append([*common, *own, (lacking, terrain.poor_deposit_size)])
        knacks.append({rich: dependence.rich_bonus, lacking: -dependence.lacking_loss})
    return shares, tuple(knacks)


def _home_shares(rules: Rules, stream: Stream, colonies: int) -> list[Share]:
    """Each colony's own deposits: the same food and wood for all, and plenty of either stone or ore."""
    terrain = rules.terrain
    common = _common_share(rules, stream)
    plenty = [stream.between(*terrain.deposit_size) for _ in range(terrain.rich_deposits)]
    leanings: list[tuple[Resource, Resource]] = stream.shuffled([("stone", "ore"), ("ore", "stone")])
    return [
        [*common, *((rich, amount) for amount in plenty), (poor, terrain.poor_deposit_size)]
        for rich, poor in stream.shuffled(leanings[index % 2] for index in range(colonies))
    ]
