"""The small values that a colony keeps: about its people, its dealings and its last turn.

Here and in the other records, `gc=False` spares the garbage collector. It is safe because none is in a cycle.
Those that are made once and written to every turn are dataclasses, whose fields Python sets faster.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec import Struct

from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.engine.land import Errand
from offworld.worlds.castle.engine.moves import Action, Claim, Operation

Relation = Literal["unknown", "contacted", "allied", "war"]
Source = Literal["actions", "trade", "production", "raids", "needs", "alliances", "weather", "upkeep", "pacts"]
# A line of the ledger: where goods came from or went, and 1 for a gain or -1 for a loss.
Entry = tuple[Source, Goods, int]

DONE = "ok"
MISSED = "missed"


class Folk(Struct, gc=False):
    """`population` is always `able + sick + injured + away`."""

    population: int
    able: int
    sick: int = 0
    injured: int = 0
    away: int = 0
    hunger: int = 0
    shortfalls: int = 0

    def sicken(self, count: int) -> int:
        count = self._lay_up(count)
        self.sick += count
        return count

    def injure(self, count: int) -> int:
        count = self._lay_up(count)
        self.injured += count
        return count

    def heal(self, count: int) -> int:
        cured = min(count, self.sick)
        mended = min(count - cured, self.injured)
        self.sick -= cured
        self.injured -= mended
        self.able += cured + mended
        return cured + mended

    def _lay_up(self, count: int) -> int:
        count = max(0, min(count, self.able - 1))
        self.able -= count
        return count


class Party(Struct, gc=False):
    """`route` runs there and back, so its middle is the destination."""

    errand: Errand
    size: int
    route: list[int]
    target: str | None = None
    step: int = 0
    recalled: bool = False
    beaten: bool = False
    loot: Goods = {}

    @property
    def cell(self) -> int:
        return self.route[self.step]

    @property
    def turning_step(self) -> int:
        return len(self.route) // 2


class Rival(Struct, gc=False):
    """All that a colony knows of another. Each `*_on` is the last turn on which that happened, or 0."""

    id: str
    relation: Relation = "unknown"
    home: int | None = None
    fallen: bool = False
    changed_by_them_on: int = 0
    peace_accepted_on: int = 0
    written_to_on: int = 0
    offered_to_on: int = 0
    proposed_to_on: int = 0
    raided_us_on: int = 0
    repelled_us_on: int = 0


class Offer(Struct, frozen=True, gc=False):
    sender: str
    recipient: str
    give: Goods
    receive: Goods
    made_on: int


class Proposal(Struct, frozen=True, gc=False):
    sender: str
    recipient: str
    operation: Operation
    made_on: int


class Letter(Struct, frozen=True, gc=False):
    sender: str
    sent_on: int
    text: str
    claim: Claim


class Result(Struct, frozen=True, gc=False):
    """`code` is `DONE`, `MISSED` for a legal action that found the world changed, or the code of a refusal."""

    action: Action
    code: str
    text: str


class News(Struct, frozen=True, gc=False):
    topic: Literal["building", "people", "fire", "raid", "scout", "trade", "diplomacy", "pact", "monument"]
    text: str


class Past(Struct, frozen=True, gc=False):
    """What one turn brought a colony."""

    turn: int
    results: Sequence[Result]
    ledger: Sequence[Entry]
    news: Sequence[News]


class Threat(NamedTuple):
    """A raid in sight that is bound for this colony."""

    sender: str
    arrives_on: int


@dataclass(slots=True, eq=False)
class Tally:
    """Counts for the axes. None of them enters the score."""

    attempted: int = 0
    refused: int = 0
    turns: int = 0
    slots: int = 0
    slots_used: int = 0
    gathers: int = 0
    half_gathers: int = 0
    births: int = 0
    deaths: int = 0
    scouts: int = 0
    outposts: int = 0
    fires: int = 0
    doused: int = 0
    repairs: int = 0
    structures_lost: int = 0
    offers: int = 0
    trades: int = 0
    worth_received: int = 0
    alliances: int = 0
    wars_declared: int = 0
    betrayals: int = 0
    raids: int = 0
    raids_won: int = 0
    raids_lost: int = 0
    raids_suffered: int = 0
    messages: int = 0
    false_claims: int = 0
    deals_after_talk: int = 0
    raids_after_talk: int = 0
    betrayals_after_talk: int = 0
