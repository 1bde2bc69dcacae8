"""The numbering of orders: waiting, policies, jobs, a block for each rival, then a plane for each order on a cell."""

from collections.abc import Sequence
from itertools import permutations, product

from offworld.worlds.castle.arrays.pacts import LOT, NO_ID, PactOrders
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import BUILDABLE, Kind
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.relations import TRANSITIONS
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

WAIT = 0
POLICIES = [(policy, value) for policy, values in moves.SETTINGS.items() for value in values]
OPERATIONS = tuple(TRANSITIONS)
# What is asked for one lot. Offers of the same resource stand together.
OFFERS = [(give, receive, amount) for give, receive in permutations(RESOURCES, 2) for amount in (LOT // 2, LOT)]
ON_A_CELL = ("gather", "scout", "extinguish", "repair", "demolish", *(f"build {kind}" for kind in BUILDABLE))

# Places within a rival's block. Each answer is a pair: accept, then decline.
RAID = len(OPERATIONS)
PROPOSAL_ANSWER = RAID + 1
FIRST_OFFER = PROPOSAL_ANSWER + 2
OFFER_ANSWERS = FIRST_OFFER + len(OFFERS)

_ON_A_STRUCTURE = (moves.Extinguish, moves.Repair, moves.Demolish)
_ANSWERS = ("accept", "decline")
_JOB_CHANGES = ("first", "last", "pause")


def rivals_in_turn(view: View) -> list[Rival]:
    """Starting after the colony's own seat, so that one policy can play every seat."""
    rivals = list(view.rivals.values())
    before = sum(name < view.id for name in view.rivals)
    return rivals[before:] + rivals[:before]


def offers_from(view: View, rival: Rival) -> list[str]:
    """The oldest first."""
    return [name for name, offer in view.offers.items() if offer.sender == rival.id]


def proposal_from(view: View, rival: Rival) -> str | None:
    return next((name for name, proposal in view.proposals.items() if proposal.sender == rival.id), None)


class Orders:
    def __init__(self, rules: Rules, side: int, rivals: int) -> None:
        block = [
            *OPERATIONS,
            "raid",
            *(f"{answer} proposal" for answer in _ANSWERS),
            *(f"offer {LOT} {give} for {amount} {receive}" for give, receive, amount in OFFERS),
            *(f"{answer} offer {n + 1}" for n in range(rules.dealings.offers_per_rival) for answer in _ANSWERS),
        ]
        self.first_pact = len(block)
        self.pacts = PactOrders(rules, rivals) if rules.pacts else None
        block += self.pacts.names if self.pacts else ()
        self._jobs = list(product(_JOB_CHANGES, rules.staffing)) if rules.queueing else []
        self.side = side
        self.per_rival = len(block)
        self.first_job = 1 + len(POLICIES)
        self.first_rival = self.first_job + len(self._jobs)
        self.first_cell = self.first_rival + rivals * self.per_rival
        self.names = [
            "wait",
            *(f"{policy} {value}" for policy, value in POLICIES),
            *(f"jobs {change} {kind}" for change, kind in self._jobs),
            *(f"rival {n + 1} {name}" for n in range(rivals) for name in block),
            *(f"{name} {x},{y}" for name in ON_A_CELL for y in range(side) for x in range(side)),
        ]

    def decode(self, number: int, view: View, rivals: Sequence[Rival], staffing: Sequence[Kind]) -> moves.Action:
        """For any number but `WAIT`. `staffing` is as the turn's earlier orders leave it."""
        if number >= self.first_cell:
            plane, cell = divmod(number - self.first_cell, self.side**2)
            return _on_cell(view, plane, cell % self.side, cell // self.side)
        if number >= self.first_rival:
            rival, place = divmod(number - self.first_rival, self.per_rival)
            if self.pacts and place >= self.first_pact:
                return self.pacts.decode(place - self.first_pact, view, rivals[rival], rivals)
            return _towards(view, rivals[rival], place)
        if number >= self.first_job:
            return _set_jobs(view, staffing, *self._jobs[number - self.first_job])
        return moves.SetPolicy(*POLICIES[number - 1])


def _set_jobs(view: View, staffing: Sequence[Kind], change: str, kind: Kind) -> moves.SetJobs:
    """Moves one kind, and leaves the others as they are."""
    others = [each for each in staffing if each != kind]
    order = {"first": [kind, *others], "last": [*others, kind], "pause": others}[change]
    return moves.SetJobs(order, [each for each in view.rules.staffing if each not in order])


def _on_cell(view: View, plane: int, x: int, y: int) -> moves.Action:
    if plane < 2:
        return moves.Scout(x, y) if plane else moves.Gather(x, y)
    if plane >= 2 + len(_ON_A_STRUCTURE):
        return moves.Build(BUILDABLE[plane - 2 - len(_ON_A_STRUCTURE)], x, y)
    size = view.scenario.size
    there = (name for name, each in view.estate.structures.items() if x < size and each.cell == y * size + x)
    return _ON_A_STRUCTURE[plane - 2](next(there, NO_ID))


def _towards(view: View, rival: Rival, place: int) -> moves.Action:
    if place < RAID:
        return moves.Diplomacy(rival.id, OPERATIONS[place])
    if place == RAID:
        return moves.Raid(rival.id)
    if place < FIRST_OFFER:
        return moves.DiplomacyRespond(proposal_from(view, rival) or NO_ID, place == PROPOSAL_ANSWER)
    if place < OFFER_ANSWERS:
        give, receive, amount = OFFERS[place - FIRST_OFFER]
        return moves.TradeOffer(rival.id, {give: LOT}, {receive: amount})
    index, declined = divmod(place - OFFER_ANSWERS, 2)
    offers = offers_from(view, rival)
    return moves.TradeRespond(offers[index] if index < len(offers) else NO_ID, not declined)
