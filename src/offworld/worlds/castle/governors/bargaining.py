"""Answering offers and pacts, and making them."""

from collections.abc import Callable, Iterator

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import Goods, Resource, Stock, covers, spell
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.moves import Action, PactOffer, Term, TradeOffer
from offworld.worlds.castle.engine.pacts import Pact, due_from
from offworld.worlds.castle.engine.records import Offer, Rival
from offworld.worlds.castle.engine.relations import TRADING
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.appraisal import LAST_TURNS, RAIDERS_PEACE, Appraiser, Deal
from offworld.worlds.castle.governors.memory import Memory
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.values import Swap, Values

# In percent of the price of what is bought: what a governor offers on the spot, and what it promises for credit.
ASKING_PERCENT = 145
_CREDIT_PERCENT = (200, 360)
_LOAN_TURNS = 8
_LOAN_LOT = 75
_TRIBUTE_TURNS = 15
_LIE_PERCENT = 85


Judge = Callable[[Deal], bool]


class Bargainer:
    """One turn's dealings. `actions` are to be played in their order, and `stock` is what they leave."""

    def __init__(self, view: View, strategy: Strategy, character: Character, memory: Memory, stream: Stream) -> None:
        self.view, self.strategy, self.character, self.memory = view, strategy, character, memory
        self.values = Values(view, strategy)
        self.stock: Stock = {good: amount - self.values.owed.get(good, 0) for good, amount in view.stock.items()}
        self.actions: list[Action] = []
        # Fires come first.
        self.slots = view.slots - sum(each.burning for each in view.estate.damaged)
        self._appraiser = Appraiser(self.values, character, memory)
        self._stream = stream
        self._letters = view.rules.dealings.messages_per_turn

    def answer(self, judge: Judge) -> None:
        view = self.view
        for proposal_id, proposal in list(view.proposals.items())[:2]:
            if not legality.against_accepting(proposal, view.rivals[proposal.sender]):
                self.actions.append(
                    moves.DiplomacyRespond(proposal_id, self._welcomes(proposal.operation, proposal.sender))
                )
        for offer_id, offer in list(view.offers.items())[:3]:
            self._answer_offer(offer_id, offer, judge)
        # One a turn from each rival, since the view does not show what was accepted earlier in the turn.
        offered = [each for each in view.affairs.pacts.values() if each.recipient == view.id and not each.agreed_on]
        for pact in {each.sender: each for each in reversed(offered)}.values():
            self._answer_pact(pact, judge)

    def renounce(self) -> None:
        """A liar decides once for each pact, and waits until it has had what it can get."""
        view, character = self.view, self.character
        if not (character.lies or 0 < character.defaults_from <= view.turn):
            return
        for pact in view.affairs.pacts.values():
            still_open = [each for each in pact.promises if each.verdict == "open" and each.goods]
            only_owes = pact.agreed_on and still_open and all(each.maker == view.id for each in still_open)
            due = any(each.payments(view.turn, view.turn + 2) for each in still_open)
            if only_owes and due and (not character.lies or self._stream.chance(_LIE_PERCENT)):
                self.actions.append(moves.BreakPact(pact.id))
                return

    def court(self) -> None:
        """Makes contact with one stranger, or else seeks peace with one enemy."""
        view = self.view
        for rival in self.memory.rivals(view):
            if rival.relation == "unknown":
                self._spend(moves.Diplomacy(rival.id, "contact"))
                return
        for rival in self.memory.rivals(view):
            rested = view.turn - rival.proposed_to_on > _LOAN_TURNS and not self._appraiser.is_hunted(rival.id)
            if (
                rested
                and not self.memory.resents(view, rival.id)
                and not legality.against_diplomacy(view, rival, "peace")
            ):
                self._spend(moves.Diplomacy(rival.id, "peace"))
                return

    def partners(self) -> list[Rival]:
        """Those that it may deal with, the one that it has left alone longest first."""
        view = self.view
        free = [each for each in self.memory.rivals(view) if each.relation in TRADING]
        free = [each for each in free if not self.memory.resents(view, each.id)]
        return sorted(free, key=lambda rival: rival.offered_to_on)

    def sellers_of(self, good: Resource) -> list[Rival]:
        """First the partners seen to have most producers of the good, who are likely to be rich in it."""
        view, seen = self.view, dict.fromkeys(self.view.rivals, 0)
        for sighting in view.chart.structures.values():
            made = view.rules.yields.get(sighting.kind)
            seen[sighting.owner] += made is not None and made.resource == good
        free = [each for each in self.partners() if not legality.against_another_offer(view.rules, view, each)]
        return sorted(free, key=lambda each: -3 * seen[each.id] - min(9, view.turn - each.offered_to_on))

    def swaps(self) -> Iterator[tuple[Rival, Swap]]:
        if self.view.estate.blocks_trade or self.view.scenario.turns - self.view.turn < 2:
            return
        for good in self.values.lacks():
            swap = self.values.swap(good, self.strategy.lot, self.values.bid(good, ASKING_PERCENT))
            if swap and covers(self.stock, swap.give) and (sellers := self.sellers_of(good)):
                yield sellers[0], swap

    def offer(self, rival: Rival, swap: Swap, note: str = "") -> None:
        if covers(self.stock, swap.give) and self._spend(TradeOffer(rival.id, swap.give, swap.receive, note)):
            self._pay(swap.give)

    def borrow(self, lender: Rival) -> None:
        """Asks for what it lacks now, and promises more later of what it makes most of."""
        view, values = self.view, self.values
        due = view.turn + _LOAN_TURNS
        good = max(
            view.rules.extractors, key=lambda each: values.income[each] * values.prices[each] + values.held[each]
        )
        wanted = next((each for each in [*values.lacks(), *view.rules.costs["house"]] if each != good), None)
        if wanted is None or due > view.scenario.turns - LAST_TURNS or not self._may_propose(lender):
            return
        affordable = (self.stock[good] + _LOAN_TURNS * values.income[good]) // 2
        promised = _LOAN_LOT * 2 * values.prices["wood"] // values.prices[good]
        promised = promised if self.character.lies else min(promised, affordable)
        asked = promised * values.prices[good] * 100 // self._stream.between(*_CREDIT_PERCENT) // values.prices[wanted]
        if 4 * asked * values.prices[wanted] < _LOAN_LOT * values.prices["wood"]:
            return
        terms = [Term("them", "deliver", goods={wanted: asked}), Term("me", "deliver", due, {good: promised})]
        if self._spend(PactOffer(lender.id, terms)):
            held = view.stock[good] + self.character.lies * promised * 2 // 3
            self._write(lender.id, f"I need {wanted} now, and will repay you well in {good}.", {good: held})

    def demand_tribute(self, victim: Rival) -> None:
        view = self.view
        last = min(view.scenario.turns, view.turn + _TRIBUTE_TURNS)
        good = self.values.most_wanted()
        if last - view.turn > _LOAN_TURNS and self._may_propose(victim):
            tribute = {good: RAIDERS_PEACE * (last - view.turn) // self.values.prices[good]}
            if self._spend(PactOffer(victim.id, [Term("them", "deliver", goods=tribute), Term("me", "no_raid", last)])):
                attack = view.forces["attack"] + self.character.lies * view.rules.raids.party
                self._write(victim.id, "Pay, and my raiders will leave you alone.", {"attack": attack})

    def _may_propose(self, rival: Rival) -> bool:
        view = self.view
        engaged = any(rival.id in (each.sender, each.recipient) for each in view.affairs.pacts.values())
        return not (engaged or self._appraiser.is_hunted(rival.id) or legality.against_message(rival))

    def _welcomes(self, operation: moves.Operation, name: str) -> bool:
        view = self.view
        if self.memory.resents(view, name) or self._appraiser.is_hunted(name):
            return False
        pays = view.crew.output["influence"] >= view.rules.dealings.alliance_upkeep and not view.allies
        return operation == "peace" or (pays and not self.character.raids and self.memory.trusts(view, name))

    def _answer_offer(self, offer_id: str, offer: Offer, judge: Judge) -> None:
        view, sender = self.view, self.view.rivals[offer.sender]
        if legality.against_trade(view, sender):
            return
        coming = self._appraiser.arriving(sender.id, offer.give)
        gain = self.values.gain(coming, offer.receive) - self._appraiser.margin(sender.id, offer.receive)
        resented, payable = self.memory.resents(view, sender.id), covers(self.stock, offer.receive)
        deal = Deal([(0, coming, 1), (0, offer.receive, -1)], gain)
        accepted = not resented and payable and judge(deal)
        self.actions.append(moves.TradeRespond(offer_id, accepted))
        if accepted:
            self._pay(offer.receive, coming)
            return
        if resented:
            self._write(sender.id, "No. You broke your word to me.")
            return
        # An offer that came in answer to its own gets no further one, or two governors would haggle for ever.
        if offer.made_on - sender.offered_to_on <= view.rules.dealings.answer_turns and sender.offered_to_on:
            return
        for percent in (90, 80, 70, 60, 50, 40):
            less = {good: amount * percent // 100 for good, amount in offer.receive.items()}
            for share in (100, percent) if percent < 90 else (100,):
                part = {good: amount * share // 100 for good, amount in offer.give.items()}
                fair = self.values.gain(self._appraiser.arriving(sender.id, part), less) >= self._appraiser.margin(
                    sender.id, less
                )
                if fair and any(less.values()) and covers(self.stock, less) and self._can_offer(sender):
                    self.offer(sender, Swap(less, part), "This is the most that I can give.")
                    return
        scarce = [good for good in offer.receive if self.values.surplus(good) < offer.receive[good] // 2]
        reason = f"I have no {' or '.join(scarce)} to spare" if scarce else "That is too little"
        needs = self.values.lacks()
        self._write(sender.id, f"No. {reason}." + (f" I would pay well for {needs[0]}." if needs else ""))

    def _can_offer(self, rival: Rival) -> bool:
        offered = any(isinstance(each, TradeOffer) and each.target_colony_id == rival.id for each in self.actions)
        return (
            self.character.haggles
            and self.slots > 0
            and not offered
            and not legality.against_another_offer(self.view.rules, self.view, rival)
        )

    def _answer_pact(self, pact: Pact, judge: Judge) -> None:
        view, sender = self.view, pact.sender
        own = [each for each in pact.promises if each.maker == view.id]
        theirs = [each for each in pact.promises if each.maker != view.id]
        reason = self._appraiser.objection(sender, own, theirs, self.stock)
        deal = self._appraiser.deal(sender, own, theirs) if not reason else Deal((), 0)
        accepted = not reason and judge(deal)
        self.actions.append(moves.PactRespond(pact.id, accepted))
        if accepted:
            self._pay(due_from(own, view.turn, view.scenario.turns))
        elif not reason and theirs and (extra := self._sweetener(deal.gain)) and self._may_counter(pact):
            terms = [
                Term("me" if each in own else "them", each.duty, each.turn, each.goods, each.against)
                for each in pact.promises
            ]
            self._spend(
                PactOffer(sender, [*terms, Term("them", "deliver", goods=extra)], f"Add {spell(extra)}, and I agree.")
            )
        else:
            self._write(sender, f"No. {reason or 'That is too little'}.")

    def _may_counter(self, pact: Pact) -> bool:
        """Its own counter-offers end in a delivery at once by the other, and are not countered in their turn."""
        view, last = self.view, pact.promises[-1]
        is_counter = last.maker == view.id and last.duty == "deliver" and not last.turn and len(pact.promises) > 2
        room = view.rules.pacts is not None and len(pact.promises) < view.rules.pacts.most_terms
        in_time = all(each.duty == "deliver" or each.turn > view.turn + 1 for each in pact.promises)
        rival = view.rivals[pact.sender]
        free = not legality.against_another_pact(view.rules, view.id, view.affairs, rival)
        no_third = not any(each.against for each in pact.promises)
        return room and in_time and free and no_third and not is_counter and self.slots > 0 and self.character.haggles

    def _sweetener(self, gain: int) -> Goods:
        good = self.values.most_wanted()
        amount = -gain * 3 // 2 // self.values.prices[good] + 1
        return {good: amount} if 0 < amount <= _LOAN_LOT else {}

    def _pay(self, goods: Goods, received: Goods | None = None) -> None:
        for good, amount in goods.items():
            self.stock[good] -= amount
            self.values.held[good] -= amount
        for good, amount in (received or {}).items():
            self.values.held[good] += amount

    def _spend(self, action: Action) -> bool:
        if self.slots <= 0:
            return False
        self.slots -= 1
        self.actions.append(action)
        return True

    def _write(self, name: str, text: str, claim: moves.Claim | None = None) -> None:
        if self._letters and not legality.against_message(self.view.rivals[name]):
            self._letters -= 1
            self.actions.append(moves.Message(name, text, claim or {}))
