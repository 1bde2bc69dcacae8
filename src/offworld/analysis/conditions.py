"""The conditions of play. Scores made under different ones are never pooled or paired."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import msgspec

from offworld.analysis.averages import grouped
from offworld.runs.rows import Row

Lineup = tuple[str, ...]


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
        )

    def facts(self) -> dict[str, str]:
        """Each condition that is set, as text under the name that a user knows it by."""
        named = {
            "world": self.world_id,
            "scenario": self.scenario,
            "arm": self.arm,
            **self.options,
            "opponents": self.opponents,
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
        return [
            f"{name} {mine.get(name, 'none')} against {theirs.get(name, 'none')}"
            for name in mine | theirs
            if mine.get(name) != theirs.get(name)
        ]


def by_conditions(rows: Iterable[Row], shared: Mapping[str, Lineup]) -> dict[Conditions, list[Row]]:
    """`shared` holds the line-up of each journal in which the players of interest sat together."""
    return grouped(rows, lambda row: Conditions.of(row, shared.get(row.journal)))


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
    return str(value)
