"""The conditions of play. Scores made under different ones are never pooled or paired."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Self

import msgspec

from offworld import worlds
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.core.episode import Facts, facts_of, options_of
from offworld.core.errors import UsageError
from offworld.core.options import Pairing, fields_of
from offworld.exploration.protocol import ARMS, LevelledOptions

Lineup = tuple[str, ...]

REGRADE = "`offworld regrade` marks the older answers afresh."

# The kinds of option in which paired episodes may differ: always, and between arms that do not both probe.
FREE: tuple[Pairing, ...] = ("free",)
ACROSS_ARMS: tuple[Pairing, ...] = ("free", "arm")


@cache
def may_differ(world_id: str, kinds: tuple[Pairing, ...]) -> frozenset[str]:
    """The world's options of these kinds. One that is not installed is taken to follow the exploration protocol."""
    try:
        options = options_of(worlds.load(world_id))
    except UsageError:
        options = fields_of(LevelledOptions)
    return frozenset(name for name, option in options.items() if option.pairing in kinds)


def facts_if_installed(world_id: str) -> Facts | None:
    try:
        return facts_of(worlds.load(world_id))
    except UsageError:
        return None


class Conditions(msgspec.Struct, frozen=True, kw_only=True):
    """Players who shared a match have different opponents, so for them `lineup` names the whole table instead."""

    world_id: str
    scenario: str
    arm: str | None
    key: str
    options: dict[str, Any]
    opponents: tuple[str, ...] | None
    lineup: Lineup | None
    token_budget: int | None
    thinking_budget: float | None
    grader: int | None = None

    def __hash__(self) -> int:
        # `options` is a dict, so it takes part in equality alone.
        return hash((self.world_id, self.scenario, self.arm, self.key, self.opponents, self.lineup))

    @classmethod
    def of(cls, row: Row, lineup: Lineup | None) -> Self:
        return cls(
            world_id=row.world_id,
            scenario=row.scenario,
            arm=row.arm,
            key=row.key,
            options=row.options,
            opponents=None if lineup else row.opponents,
            lineup=lineup,
            token_budget=row.token_budget,
            thinking_budget=row.thinking_budget,
            grader=row.grader,
        )

    def without(self, kinds: tuple[Pairing, ...]) -> Self:
        """An option that is not set goes too, since a spreadsheet cannot tell it from one that is not there."""
        ignored = may_differ(self.world_id, kinds) if self.options else frozenset()
        options = {name: value for name, value in self.options.items() if name not in ignored and value is not None}
        return msgspec.structs.replace(self, options=options, arm=None if "arm" in kinds else self.arm)

    @property
    def title(self) -> str:
        """Such as `castle-v1 (snow)`. The usual arm goes without saying."""
        details = [self.scenario, f"arm {self.arm}" if self.arm not in (None, ARMS[0]) else ""]
        details.append(f"level {self.options['level']}" if "level" in self.options else "")
        details.append("changed rules" if self.options.get("rules") else "")
        return f"{self.world_id} ({', '.join(filter(None, details))})" if any(details) else self.world_id

    def facts(self) -> dict[str, str]:
        """Each condition that is set, as text under the name that a user knows it by."""
        named = {
            "world": self.world_id,
            "scenario": self.scenario or None,
            "arm": self.arm,
            **self.options,
            "opponents": self.opponents if self.scenario else None,
            "shared match of": self.lineup,
            "token budget": self.token_budget,
            "thinking budget": self.thinking_budget,
            "key": self.key,
        }
        return {name: _as_text(value) for name, value in named.items() if value is not None}

    def differences(self, other: "Conditions") -> list[str]:
        """Such as `turns 40 against 80`."""
        mine, theirs = self.facts(), other.facts()
        if self.world_id != other.world_id:
            return [f"world {self.world_id} against {other.world_id}"]
        graders = [f"another grader. {REGRADE}"] if self.grader != other.grader else []
        return [
            f"{name} {mine.get(name, 'none')} against {theirs.get(name, 'none')}"
            for name in mine | theirs
            if mine.get(name) != theirs.get(name)
        ] or graders


def by_conditions(rows: Iterable[Row], shared: Mapping[str, Lineup]) -> dict[Conditions, list[Row]]:
    """`shared` holds the line-up of each journal in which the players of interest sat together."""
    return grouped(rows, lambda row: Conditions.of(row, shared.get(row.journal)))


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
    return str(value)
