"""The hidden rules of one seed."""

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
    """`rules` are the true ones: the `rulebook` with the `changes`."""

    targets: tuple[Law, ...]
    changes: Changes
    rulebook: Rules
    rules: Rules

    def without(self, topic: str) -> Rules:
        """The true rules, with one topic as the rulebook has it."""
        return rules_with(self.rulebook, (change for other, change in self.changes.items() if other != topic))


def draw_laws(rulebook: Rules, catalogue: Catalogue, seed: int, split: Split) -> Laws:
    """They depend on neither the scenario nor the arm."""
    stream = Stream(seed, "laws")
    by_topic: dict[str, Kind] = {}
    for kind in stream.shuffled(kind for kind in catalogue if split == "all" or not kind.reserved):
        by_topic.setdefault(kind.topic.id, kind)
    kinds = stream.shuffled(list(by_topic.values())[:TARGETS])
    laws = [Law(kind, stream.choice(kind.changes), place < ALTERED) for place, kind in enumerate(kinds)]
    return laws_of(rulebook, sorted(laws, key=lambda law: law.kind.topic.id))


def laws_of(rulebook: Rules, targets: list[Law]) -> Laws:
    changes = {law.kind.topic.id: law.change for law in targets if law.altered}
    return Laws(tuple(targets), changes, rulebook, rules_with(rulebook, changes.values()))
