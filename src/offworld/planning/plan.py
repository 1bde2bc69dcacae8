"""What is to be played, and the episodes that follow from it."""

from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from offworld.core.episode import ReferencePlayers, ScoreRange
from offworld.journal.records import FORMAT, Conditions, Header, SeatAssignment
from offworld.planning.suite import Suite
from offworld.players.spec import PlayerSpec

# How the number of seeds came about: it was fixed beforehand, it may have depended on the results, or a test chose it.
Stopping = Literal["fixed", "extended", "duel", "strict-duel", "bench"]
DUELS = ("duel", "strict-duel")


class Lineup(msgspec.Struct, frozen=True, omit_defaults=True):
    """The players of one table, the evaluated first. Their conditions depend on whether they can be copied."""

    conditions: Conditions
    assignments: list[SeatAssignment] = msgspec.field(name="sitters")
    replayed: dict[int, list[list[str]]] = {}
    score_range: ScoreRange | None = None
    skill_scale: ReferencePlayers | None = None


class Series(msgspec.Struct, frozen=True):
    """An entry with every name and default resolved. Each line-up plays each seed.

    With `rotate` it does so from every seat. Otherwise the seed chooses the seat, except that the players of a shared
    match sit as listed on all but the `moved` seeds.
    In a tournament's series, everyone is `seated` as listed.
    With `skill`, the reference players then take the seats of the episodes that were finished.
    The `untimed` players have no deadline.
    """

    seat_names: tuple[str, ...]
    lineups: list[Lineup]
    seeds: list[int]
    repeats: int
    rotate: bool
    deadline: float | None
    skill: bool = False
    moved: frozenset[int] = frozenset()
    seated: bool = False
    untimed: frozenset[str] = frozenset()

    @property
    def per_world(self) -> int:
        """The episodes that each line-up plays on one seed."""
        return self.repeats * (len(self.seat_names) if self.rotate else 1)

    @property
    def size(self) -> int:
        return len(self.seeds) * len(self.lineups) * self.per_world

    def episodes(self) -> Iterator[Header]:
        """World by world, with all players side by side, so that a stopped run holds whole pairs."""
        for seed in self.seeds:
            for repeat in range(1, self.repeats + 1):
                for shift in self._shifts(seed):
                    yield from (self._header(lineup, seed, repeat, shift) for lineup in self.lineups)

    def _header(self, lineup: Lineup, seed: int, repeat: int, shift: int) -> Header:
        kinds = [assignment.kind for assignment in lineup.assignments]
        is_timed = any(each.kind.is_outside and each.player not in self.untimed for each in lineup.assignments)
        return Header(
            FORMAT,
            lineup.conditions,
            seed,
            repeat,
            {name: lineup.assignments[index - shift] for index, name in enumerate(self.seat_names)},
            next((kind.context_policy for kind in kinds if kind.context_policy), None),
            self.deadline if is_timed else None,
            lineup.replayed.get(seed),
            lineup.score_range,
            lineup.skill_scale,
        )

    def _shifts(self, seed: int) -> Iterable[int]:
        if self.rotate:
            return range(len(self.seat_names))
        shared = all(assignment.evaluated for assignment in self.lineups[0].assignments)
        return [0 if self.seated or (shared and seed not in self.moved) else (seed - 1) % len(self.seat_names)]


class Plan(msgspec.Struct, frozen=True):
    """A bench's plan has its `suite`, and all the rounds that it has begun."""

    series: list[Series]
    stopping: Stopping = "fixed"
    suite: Suite | None = None
    # The players that a tournament rates. Its plan has a series for each seed.
    entrants: list[str] = []

    @property
    def lineups(self) -> list[Lineup]:
        return [lineup for series in self.series for lineup in series.lineups]

    @property
    def players(self) -> dict[str, PlayerSpec]:
        return {each.player: each.spec for lineup in self.lineups for each in lineup.assignments}

    def episodes(self) -> Iterator[Header]:
        for series in self.series:
            yield from series.episodes()
