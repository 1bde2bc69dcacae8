"""The orders about pacts and claims, which end a rival's block where the rules have pacts."""

from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import Any, NamedTuple, get_args

from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.moves import Term
from offworld.worlds.castle.engine.pacts import Pact
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

LOT = 10
TERM = 10
FACTS = (*RESOURCES, *get_args(moves.Force))
# The id in an order that refers to nothing, which the engine refuses.
NO_ID = "none"

_REPAID = 15
_EACH_TURN = 2
_TRUTHS = {"truthfully": 1, "doubled": 2, "as none": 0}
_CLAIMS = list(product(FACTS, _TRUTHS))
# The places for each pact that the rival offered.
ACCEPT, DECLINE, BREAK = range(3)
REPLIES = ("accept", "decline", "break")


class Form(NamedTuple):
    """A pact of two terms, which is offered for each of `subjects`. `terms` takes one of them and the last turn.

    What the subject is never decides whether the pact is legal.
    """

    name: str
    subjects: Sequence[Any]
    terms: Callable[[Any, int], list[Term]]


def _loan(lender: Any, debtor: Any) -> Callable[[Any, int], list[Term]]:
    return lambda good, last: [Term(lender, "deliver", 0, {good: LOT}), Term(debtor, "deliver", last, {good: _REPAID})]


def _tribute(payer: Any, raider: Any) -> Callable[[Any, int], list[Term]]:
    return lambda good, last: [Term(payer, "deliver", 0, {good: LOT}), Term(raider, "no_raid", last)]


def _supply(goods: Any, last: int) -> list[Term]:
    return [Term("me", "supply", last, {goods[0]: _EACH_TURN}), Term("them", "supply", last, {goods[1]: _EACH_TURN})]


def _forms(rules: Rules) -> list[Form]:
    return [
        Form("peace", [None], lambda _, last: [Term("me", "no_raid", last), Term("them", "no_raid", last)]),
        Form("buy peace with {}", RESOURCES, _tribute("me", "them")),
        Form("sell peace for {}", RESOURCES, _tribute("them", "me")),
        Form("borrow {}", RESOURCES, _loan("them", "me")),
        Form("lend {}", RESOURCES, _loan("me", "them")),
        Form("supply {0[0]} for {0[1]}", list(permutations(rules.extractors, 2)), _supply),
    ]


def last_turn(view: View) -> int:
    return min(view.turn + TERM, view.scenario.turns)


def joint_raid(view: View, victim: Rival) -> list[Term]:
    last = last_turn(view)
    return [Term("me", "join_raid", last, against=victim.id), Term("them", "join_raid", last, against=victim.id)]


def pacts_from(view: View, sender: str, recipient: str) -> list[Pact]:
    """Open or in force, the oldest first."""
    return [each for each in view.affairs.pacts.values() if each.sender == sender and each.recipient == recipient]


class PactOrders:
    """Places count from the first of these orders: their pacts, our pacts, claims, offers and joint raids."""

    def __init__(self, rules: Rules, rivals: int) -> None:
        assert rules.pacts
        numbers, offers = range(1, rules.pacts.most_with_rival + 1), rules.pacts.most_terms > 1
        self.forms = _forms(rules) if offers else []
        self.victims = rivals if offers and rivals > 1 else 0
        self._offers = [(form, subject) for form in self.forms for subject in form.subjects]
        self.first_own = len(numbers) * len(REPLIES)
        self.first_claim = self.first_own + len(numbers)
        self.first_offer = self.first_claim + len(_CLAIMS)
        self.first_raid = self.first_offer + len(self._offers)
        self.names = [
            *(f"{reply} their pact {n}" for n in numbers for reply in REPLIES),
            *(f"break our pact {n}" for n in numbers),
            *(f"claim {fact} {truth}" for fact, truth in _CLAIMS),
            *(f"pact {form.name.format(subject)}" for form, subject in self._offers),
            *(f"pact raid rival {n + 1}" for n in range(self.victims)),
        ]

    def decode(self, place: int, view: View, rival: Rival, rivals: Sequence[Rival]) -> moves.Action:
        if place >= self.first_raid:
            return moves.PactOffer(rival.id, joint_raid(view, rivals[place - self.first_raid]))
        if place >= self.first_offer:
            form, subject = self._offers[place - self.first_offer]
            return moves.PactOffer(rival.id, form.terms(subject, last_turn(view)))
        if place >= self.first_claim:
            fact, truth = _CLAIMS[place - self.first_claim]
            own = view.stock[fact] if fact in view.stock else view.forces[fact]
            return moves.Message(rival.id, "", {fact: own * _TRUTHS[truth]})
        if place >= self.first_own:
            return moves.BreakPact(_id_at(pacts_from(view, view.id, rival.id), place - self.first_own))
        index, reply = divmod(place, len(REPLIES))
        name = _id_at(pacts_from(view, rival.id, view.id), index)
        return moves.BreakPact(name) if reply == BREAK else moves.PactRespond(name, reply == ACCEPT)


def _id_at(pacts: Sequence[Pact], index: int) -> str:
    return pacts[index].id if index < len(pacts) else NO_ID
