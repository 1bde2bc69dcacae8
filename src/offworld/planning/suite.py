"""The suite that `bench` plays: its worlds, seeds, conditions and levels. Any change to them makes a new name."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from offworld.planning.spec import RunSpec

# A level tells nothing about players who all have at most the first skill there, or all at least the second.
FLOOR_SKILL, CEILING_SKILL = 10.0, 90.0


class SuiteWorld(msgspec.Struct, frozen=True):
    """Play begins at `first_level`, and `at_level` has the options that only one level takes."""

    world_id: str
    levels: tuple[int, ...]
    first_level: int
    options: dict[str, Any] = {}
    at_level: dict[int, dict[str, Any]] = {}

    def run(self, level: int, seeds: Sequence[int], players: Sequence[str]) -> RunSpec:
        """What to plan so that the episodes are the suite's, whoever plays them and by whichever command."""
        options = self.options | {"level": level} | self.at_level.get(level, {})
        return RunSpec(self.world_id, list(seeds), list(players), skill=True, options=options)

    def next_level(self, level: int, skills: Sequence[float]) -> int:
        """`skills` has each player's over all its earlier rounds at `level`. Which is whose makes no difference."""
        step = -1 if max(skills) <= FLOOR_SKILL else 1 if min(skills) >= CEILING_SKILL else 0
        return level + step if level + step in self.levels else level


class Suite(msgspec.Struct, frozen=True):
    """Round 1 is seed 1 of each world, round 2 is seed 2, and so on."""

    name: str
    worlds: tuple[SuiteWorld, ...]

    @property
    def at_fixed_levels(self) -> "Suite":
        return Suite(f"{self.name}-fixed", tuple(replace(each, levels=(each.first_level,)) for each in self.worlds))


def rounds_at_same_levels(played: int) -> int:
    """How many further rounds come before the levels are next chosen. Those may be played side by side."""
    return 1 if played < 4 else 4 - played % 4


# Every kind of player can sit this exam, so people, agents and models meet the same conditions.
_EXAM = {"exam": "final"}
# Alien Castle's exam is no part of its score, so a verdict would pay for it in vain.
_NO_EXAM = {"exam": "none"}
# Level 1 asks its 70 tasks one by one, and all of them would cost four times as much as another level.
_SAMPLED = {1: {"tasks": 30}}

# The two Castles have no highest score, so they need no level above their default.
SUITE = Suite(
    "offworld-1",
    (
        SuiteWorld("castle-v2", (1, 2), 2),
        SuiteWorld("aliencastle-v2", (1, 2), 2, _NO_EXAM),
        SuiteWorld("aliencode-v2", (1, 2, 3, 4), 3, _EXAM, _SAMPLED),
        SuiteWorld("alienlogic-v2", (1, 2, 3, 4), 3, _EXAM, _SAMPLED),
    ),
)
