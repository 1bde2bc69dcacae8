from collections import Counter
from itertools import combinations

import pytest

from offworld.worlds.castle.basics.grid import cells_in, grid_of
from offworld.worlds.castle.engine.map import draw_map, draw_scenario
from offworld.worlds.castle.rules.standard import STANDARD


def test_discs_and_paths_follow_manhattan_distance():
    grid = grid_of(7)
    for origin in range(49):
        for radius in (0, 1, 3):
            near = [cell for cell in range(49) if grid.distance(origin, cell) <= radius]
            assert cells_in(grid.discs[radius][origin]) == cells_in(grid.around(1 << origin, radius)) == tuple(near)
        path = grid.path(origin, 20)
        assert [grid.distance(origin, cell) for cell in path] == list(range(grid.distance(origin, 20) + 1))
        assert grid.nearest(1 | 1 << 48, origin) == (0 if grid.distance(origin, 0) < 6 else 48)


@pytest.mark.slow
@pytest.mark.parametrize("colonies", range(1, 7))
@pytest.mark.parametrize("name", ["grassland", "desert", "snow", "procedural"])
def test_every_colony_gets_a_like_start(name, colonies):
    for seed in range(25):
        scenario = draw_scenario(STANDARD, name, seed, colonies)
        drawn, grid = draw_map(STANDARD, scenario, seed, colonies), grid_of(scenario.size)
        assert len(set(drawn.homes)) == colonies
        assert all(grid.distance(*pair) >= 7 for pair in combinations(drawn.homes, 2))
        assert not any(drawn.river >> cell & 1 for cell in (*drawn.homes, *drawn.deposits))
        assert not set(drawn.homes) & set(drawn.deposits)

        shares = [Counter() for _ in drawn.homes]
        for share, home in zip(shares, drawn.homes, strict=True):
            for cell, (resource, amount) in drawn.deposits.items():
                share[resource] += amount * (grid.distance(cell, home) <= 5)
        assert len({(share["food"], share["wood"]) for share in shares}) == 1
        assert all(max(share["stone"], share["ore"]) > 3 * min(share["stone"], share["ore"]) > 0 for share in shares)
        assert sum(share["stone"] > share["ore"] for share in shares) in (colonies // 2, (colonies + 1) // 2)


def test_the_river_runs_unbroken_across_the_map():
    grid = grid_of(18)
    for seed in range(25):
        river = draw_map(STANDARD, STANDARD.scenarios["grassland"], seed, 4).river
        reached = river & -river
        for _ in range(river.bit_count()):
            reached = grid.around(reached) & river
        xs, ys = zip(*map(grid.xy, cells_in(river)), strict=True)
        assert reached == river
        assert 18 in (len(set(xs)), len(set(ys)))


def test_the_seed_draws_procedural_scenarios_over_their_whole_range():
    drawn = [draw_scenario(STANDARD, "procedural", seed, 4) for seed in range(100)]
    assert {scenario.size for scenario in drawn} == set(range(16, 23))
    assert {scenario.turns for scenario in drawn} == {80, 100}
    assert {scenario.fire_period for scenario in drawn} == set(range(11, 18))
    assert {scenario.biome for scenario in drawn} == {"grassland", "desert", "snow"}
