"""The relation between two colonies, which is always the same on both sides."""

from typing import NamedTuple

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import Operation
from offworld.worlds.castle.engine.records import Relation


class Transition(NamedTuple):
    before: tuple[Relation, ...]
    after: Relation
    needs_acceptance: bool


TRANSITIONS: dict[Operation, Transition] = {
    "contact": Transition(("unknown",), "contacted", needs_acceptance=False),
    "declare_war": Transition(("unknown", "contacted", "allied"), "war", needs_acceptance=False),
    "alliance": Transition(("contacted",), "allied", needs_acceptance=True),
    "peace": Transition(("war",), "contacted", needs_acceptance=True),
}
TRADING: tuple[Relation, ...] = ("contacted", "allied")


def relate(actor: Colony, other: Colony, relation: Relation, turn: int) -> None:
    """Making peace or an alliance calls off the raids that are on their way between the two."""
    other.rivals[actor.id].changed_by_them_on = turn
    for colony, rival in ((actor, actor.rivals[other.id]), (other, other.rivals[actor.id])):
        if rival.relation == "allied":
            colony.allies.remove(rival.id)
        if relation == "allied":
            colony.allies.append(rival.id)
        if relation == "allied" or rival.relation == "war":
            for party in colony.parties:
                party.recalled |= party.target == rival.id
        rival.relation = relation
    actor.affairs.records[other.id], other.affairs.records[actor.id] = other.affairs.record, actor.affairs.record
