"""The hidden rules of one world."""

from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Split, Target
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, Change, Changes, Kind, rules_with
from offworld.worlds.castle.rules import Rules

TARGETS = 12
ALTERED = 8


class Law(NamedTuple):
    """A target. One that is not altered has a `change` too, so that its questions look like any others."""

    kind: Kind
    change: Change
    altered: bool

    @property
    def target(self) -> Target:
        description = self.change.description if self.altered else f"The rulebook is right on {self.kind.topic.title}."
        return Target(self.kind.id, self.altered, description, self.kind.reserved)


class Laws(NamedTuple):
    targets: tuple[Law, ...]
    changes: Changes
    rules: Rules


def draw_laws(catalogue: Catalogue, seed: int, split: Split) -> Laws:
    """They depend on neither the scenario nor the arm."""
    stream = Stream(seed, "laws")
    by_topic: dict[str, Kind] = {}
    for kind in stream.shuffled(kind for kind in catalogue if split == "all" or not kind.reserved):
        by_topic.setdefault(kind.topic.id, kind)
    kinds = stream.shuffled(list(by_topic.values())[:TARGETS])
    laws = [Law(kind, stream.choice(kind.changes), place < ALTERED) for place, kind in enumerate(kinds)]
    return laws_of(sorted(laws, key=lambda law: law.kind.topic.id))


def laws_of(targets: list[Law]) -> Laws:
    changes = {law.kind.topic.id: law.change for law in targets if law.altered}
    return Laws(tuple(targets), changes, rules_with(changes.values()))
