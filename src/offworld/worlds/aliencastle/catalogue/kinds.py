"""What the catalogue is made of."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from offworld.worlds.castle.basics.kinds import Kind as Building
from offworld.worlds.castle.quirks import Quirk
from offworld.worlds.castle.rules import Rules

Deed = Literal["wait", "gather", "build", "scout", "trade", "burn", "douse", "repair"]


class Topic(NamedTuple):
    """A part of the rulebook. A world changes at most one thing in each, and the rule report has a line for it.

    The rest says where a change can be seen: among which structures, after which deeds, and within how many turns.
    """

    id: str
    title: str
    buildings: tuple[Building, ...]
    deeds: tuple[Deed, ...] = ("wait",)
    turns: int = 1


class Change(NamedTuple):
    """`description` is all that a player needs to work the change out by hand."""

    description: str
    apply: Callable[[Rules], Rules]


class Kind(NamedTuple):
    """A world that alters this kind has one of its `changes`. The training split leaves out the `reserved` kinds."""

    id: str
    topic: Topic
    changes: Sequence[Change]
    reserved: bool = False


Catalogue = Sequence[Kind]
# The change in each topic that has one, by the topic's id.
Changes = Mapping[str, Change]


def rules_with(rules: Rules, changes: Iterable[Change]) -> Rules:
    for change in changes:
        rules = change.apply(rules)
    return rules


def changes_by_topic(catalogue: Catalogue) -> dict[str, list[Change]]:
    changes: dict[str, list[Change]] = {}
    for kind in catalogue:
        changes.setdefault(kind.topic.id, []).extend(kind.changes)
    return changes


def quirk(description: str, added: Quirk) -> Change:
    return Change(description, lambda rules: replace(rules, quirks=(*rules.quirks, added)))


def setting(description: str, part: str | None = None, **values: Any) -> Change:
    """Sets fields of `Rules`, or else fields or keys of the part of it that is named."""

    def apply(rules: Rules) -> Rules:
        if part is None:
            return replace(rules, **values)
        old = getattr(rules, part)
        return replace(rules, **{part: {**old, **values} if isinstance(old, Mapping) else replace(old, **values)})

    return Change(description, apply)
