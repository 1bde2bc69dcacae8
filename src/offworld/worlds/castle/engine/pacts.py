"""Pacts as their two sides know them, each colony's public record, and the log of all dealings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from offworld.core.dealings import Breach, Change, Excuse, Verdict
from offworld.worlds.castle.basics.goods import Goods, Stock
from offworld.worlds.castle.engine.moves import Claim, Duty


class Promise(Struct, eq=False, gc=False):
    """One term of a pact. `turn` is its last, and `sent` counts the goods so far."""

    maker: str
    to: str
    duty: Duty
    turn: int
    goods: Goods
    against: str
    verdict: Verdict = "open"
    is_for_later: bool = False
    judged_on: int = 0
    sent: Goods = {}
    cause: Breach | Excuse | None = None

    def payments(self, now: int, through: int) -> int:
        """How many times the goods fall due from turn `now` through the other."""
        if self.verdict != "open" or not self.goods:
            return 0
        return max(0, min(self.turn, through) - now + 1) if self.duty == "supply" else int(self.turn <= through)


class Pact(Struct, eq=False, gc=False):
    """It is only an offer while `agreed_on` is 0. Its id counts the offers between these two, and no others."""

    id: str
    sender: str
    recipient: str
    promises: list[Promise]
    made_on: int
    agreed_on: int = 0

    def partner_of(self, colony: str) -> str:
        return self.recipient if colony == self.sender else self.sender

    def last_open_turn(self, answer_turns: int) -> int:
        """Of an offer. A delivery that is late is due at once, but the other duties lose their point."""
        return min([self.made_on + answer_turns, *(each.turn for each in self.promises if each.duty != "deliver")])


class Record(Struct, gc=False):
    """A colony's promises to anyone, which all who have met it can read. Only goods sent later earn it credit."""

    kept: int = 0
    broken: int = 0


@dataclass(slots=True, eq=False)
class Affairs:
    """One colony's side of its pacts. `pacts` holds offers and those in force, and `ended` the agreed ones since over.

    `records` has those of the rivals that it has met. `monuments` counts the stages that each rival has announced,
    and `first_builder` is the colony that was the first to finish them all. `received` has what has arrived under each
    pact, which would tell a partner how full the store is. It is replaced and never changed, so copies may share it.
    """

    pacts: dict[str, Pact] = field(default_factory=dict)
    ended: list[Pact] = field(default_factory=list)
    offered: dict[str, int] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    records: dict[str, Record] = field(default_factory=dict)
    monuments: dict[str, int] = field(default_factory=dict)
    first_builder: str | None = None
    robberies: tuple[tuple[int, Goods], ...] = ()
    received: Mapping[str, Goods] = field(default_factory=dict)

    def promises(self) -> list[Promise]:
        """The open ones of both sides, in the pacts in force."""
        agreed = (pact for pact in self.pacts.values() if pact.agreed_on)
        return [promise for pact in agreed for promise in pact.promises if promise.verdict == "open"]

    def owed(self, colony: str, now: int, through: int) -> Stock:
        """Its own offers count, since they may be accepted at any time."""
        binding = (pact for pact in self.pacts.values() if pact.agreed_on or pact.sender == colony)
        return due_from((each for pact in binding for each in pact.promises if each.maker == colony), now, through)


def due_from(promises: Iterable[Promise], now: int, through: int) -> Stock:
    total: Stock = {}
    for promise in promises:
        if times := promise.payments(now, through):
            for resource, amount in promise.goods.items():
                total[resource] = total.get(resource, 0) + times * amount
    return total


class Exchange(Struct, frozen=True, gc=False):
    """An accepted offer. `sent` and `arrived` hold the sender's goods first."""

    turn: int
    sender: str
    recipient: str
    sent: tuple[Goods, Goods]
    arrived: tuple[Goods, Goods]
    made_on: int


class Statement(Struct, frozen=True, gc=False):
    """A claim beside the truth, which only the operator ever sees."""

    turn: int
    sender: str
    recipient: str
    claim: Claim
    truth: Claim
    text: str


class Attack(Struct, frozen=True, gc=False):
    """The raiders set out on turn `made_on`."""

    turn: int
    sender: str
    recipient: str
    won: bool
    loot: Goods
    made_on: int


class Treaty(Struct, frozen=True, gc=False):
    """A proposal that was accepted, or a declaration of war."""

    turn: int
    sender: str
    recipient: str
    change: Change
    made_on: int


Dealing = Exchange | Pact | Statement | Attack | Treaty
