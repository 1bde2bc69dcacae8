import itertools

import pytest

from offworld import worlds
from offworld.core.conformance import check_world

pytestmark = pytest.mark.slow

# Its planner is slow. Whole matches of its players are in castle/v2.
SHORT = {"castle-v2": {"turns": 6}}


@pytest.mark.parametrize("name", [world.id for world in worlds.every_version()])
def test_every_registered_world_keeps_the_contract(name):
    world = worlds.load(name)
    check_world(world, SHORT.get(name, {"tasks": 6} if "tasks" in world.resolve({}) else {}))


@pytest.mark.parametrize(
    ("method", "broken", "promise"),
    [
        ("digest", lambda self: str(id(self)), "the digest follows from the moves"),
        ("observe", lambda self, branch, reads=itertools.count(): str(next(reads)), "change nothing"),  # noqa: B008
        ("observe", lambda self, branch: f"{len(self.waiting())} to move", "moving later shows nothing more"),
        ("observe", lambda self, branch: "line\n" * 300, "256 lines"),
        ("briefing", lambda self, seat: "x" * 3000, "within 2 KB"),
    ],
)
def test_a_broken_world_is_caught(monkeypatch, method, broken, promise):
    world = worlds.load("castle")
    monkeypatch.setattr(type(world.start(1, world.resolve({}), 4)), method, broken)
    with pytest.raises(AssertionError, match=promise):
        check_world(world, {"turns": 2})
