"""Skill: a score on the scale that two built-in players set, each in the same seat at the same table."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from offworld.journal.records import Header, Result, SeatAssignment
from offworld.planning.layout import REFERENCES, journal_paths, run_folder
from offworld.players.spec import PlayerSpec

# Where the two references lie closer than this share of their scores, skill would mostly magnify chance.
_NARROWEST_SCALE = 0.1


class BotTable(NamedTuple):
    """All that decides a match of built-in players. Budgets and deadlines do not, since these never meet one."""

    terms: bytes
    seed: int
    bots: tuple[tuple[str, tuple[int, str]], ...]

    @classmethod
    def of(cls, header: Header) -> "BotTable":
        conditions = header.conditions
        options = conditions.options | ({"replayed": header.replayed} if header.replayed else {})
        terms = msgspec.json.encode([conditions.world_id, conditions.key, options], order="sorted")
        bots = tuple((assignment.spec.model, assignment.draw(header.repeat)) for assignment in header.seats.values())
        return cls(terms, header.seed, bots)

    def journal_name(self, world: str) -> str:
        return f"{world}-s{self.seed}-{hashlib.blake2b(msgspec.json.encode(self), digest_size=8).hexdigest()}.jsonl"


class References:
    """The scores of the reference players, from among a run's own episodes or else from its `references` folder."""

    def __init__(self, path: Path) -> None:
        self.folder = run_folder(path) / REFERENCES
        self.unread = {each.name: each for each in journal_paths(self.folder)} if self.folder.is_dir() else {}
        self.scores: dict[BotTable, dict[str, int | float]] = {}

    def note(self, header: Header, result: Result | None) -> None:
        """Takes any episode, and keeps the scores if a reference player sat in it with other built-in players."""
        kinds = header.kinds
        scale = header.skill_scale or ()
        if result and any(kind.spec.model in scale for kind in kinds) and all(kind.is_built_in for kind in kinds):
            self.scores[BotTable.of(header)] = result.scores


def has_scale(header: Header, seat: str) -> bool:
    """Only built-in players play alike a second time, so every other seat must hold one."""
    others = (assignment for name, assignment in header.seats.items() if name != seat)
    return header.skill_scale is not None and all(assignment.kind.is_built_in for assignment in others)


def reference_headers(header: Header, seat: str) -> Iterator[Header]:
    """The episode again with each reference player in the seat, for a seat that `has_scale`."""
    shared = any(assignment.evaluated for name, assignment in header.seats.items() if name != seat)
    bare = replace(
        header,
        conditions=replace(header.conditions, token_budget=None, thinking_budget=None),
        repeat=header.repeat if shared else 1,
        context_policy=None,
        deadline=None,
    )
    for bot in header.skill_scale or ():
        yield replace(bare, seats=header.seats | {seat: SeatAssignment(bot, PlayerSpec(bot), True)})


def references_for(headers: Iterable[Header]) -> Iterator[Header]:
    """With repetitions, where players met the same table."""
    for header in headers:
        for seat, assignment in header.seats.items():
            if assignment.evaluated and has_scale(header, seat):
                yield from reference_headers(header, seat)


def skill_of(score: float, at_0: float, at_100: float) -> float | None:
    """None where the stronger reference is not clearly ahead, as in a match of one turn."""
    if at_100 - at_0 <= _NARROWEST_SCALE * max(abs(at_0), abs(at_100)):
        return None
    return 100 * ((score - at_0) / (at_100 - at_0))
