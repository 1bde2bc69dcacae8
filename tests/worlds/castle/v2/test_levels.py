import re

import pytest

from offworld.core.episode import Branch
from offworld.core.errors import UsageError
from offworld.worlds.castle import V1, V2, WORLD
from offworld.worlds.castle.world import Castle


def test_a_level_is_a_row_of_rules_and_the_second_is_the_default():
    assert WORLD.resolve({}) == WORLD.resolve({"level": 2})
    rows = [WORLD.rules_of(WORLD.resolve({"level": level})) for level in (1, 2, 3)]
    assert rows == [level.rules for level in V2.levels.values()]
    assert rows[0] != rows[1] != rows[2]


@pytest.mark.parametrize(("world", "level"), [(WORLD, 0), (WORLD, 4), (WORLD, "hard"), (Castle(V1), 2)])
def test_a_level_that_does_not_exist_is_refused(world, level):
    with pytest.raises(UsageError, match="level"):
        world.resolve({"level": level})


def test_a_rules_file_is_laid_over_the_level_that_is_played():
    store = V2.levels[1].rules.store
    assert WORLD.resolve({"level": 1, "rules": f"store = {store}"}) == WORLD.resolve({"level": 1})
    rules = WORLD.rules_of(WORLD.resolve({"level": 1, "rules": "reach = 19"}))
    assert (rules.store, rules.reach) == (store, 19)


@pytest.mark.parametrize("level", V2.levels)
def test_seeds_differ_in_their_numbers_and_each_rulebook_gives_its_own(level):
    drawn = set()
    for seed in range(10):
        match = WORLD.start(seed, WORLD.resolve({"level": level}), 2)
        rules, text = match.view(Branch("c1")).rules, "".join(match.rulebook("c1"))
        told = re.search(
            r"\+(\d+) water a turn.*by working stages: (\d+).*score = (\d+) x population", text, re.DOTALL
        ).groups()
        assert tuple(map(int, told)) == (rules.yields["well"].amount, rules.stages.points, rules.scoring.per_person)
        assert match.rulebook("c2") == match.rulebook("c1")
        drawn.add(told)
    assert len(drawn) > 5


@pytest.mark.parametrize("seed", range(5))
def test_each_colony_is_told_its_own_knack_and_a_rival_is_rich_in_what_it_lacks(seed):
    match = WORLD.start(seed, WORLD.resolve({}), 4)
    knacks = {name: colony.knack for name, colony in match.state.colonies.items()}
    for name, knack in knacks.items():
        told = re.findall(r"(lumber_camp|quarry|mine) ([-+]\d+)", match.briefing(name))
        assert {match.state.rules.yields[kind].resource: int(change) for kind, change in told} == knack
        (lacking,) = (good for good, change in knack.items() if change < 0)
        assert any(other.get(lacking, 0) > 0 for other in knacks.values())
