import pytest

from offworld import worlds
from tests.playthroughs.playthrough import path_of, playthrough

pytestmark = pytest.mark.slow

REGENERATE = "uv run python -m tests.playthroughs.playthrough"


@pytest.mark.parametrize("name", [world.id for world in worlds.every_version()])
def test_each_world_reads_as_its_playthrough_says(name):
    world = worlds.load(name)
    assert path_of(world).exists(), f"{world.id} has no playthrough. Write one with: {REGENERATE}"
    recorded = path_of(world).read_text(encoding="utf-8")
    assert playthrough(world).splitlines() == recorded.splitlines(), f"If the change is meant, run: {REGENERATE}"
