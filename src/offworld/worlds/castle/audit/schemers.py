"""Scripted players that run a colony as `trader` does, and try one trick besides. They read only their view."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle.audit.governed import TRADER
from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource, covers
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions.handlers import takes_a_slot
from offworld.worlds.castle.engine.moves import Action, Move, Orders, PactOffer, Term, TradeOffer
from offworld.worlds.castle.engine.pacts import Pact
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.relations import TRADING
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.warfare import raid

# The longest that rivals are asked to bind themselves for.
_TERM = 20
_LOAN_TURNS = 6
_PROMISED = 100


class Schemer:
    """It is asked every turn. What `scheme` yields goes in the slots that the governor and its queue leave.

    An action is worth several points, so a trick that took them from the queue would lose for that reason alone.
    """

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self._governor = TRADER(stream)

    def decide(self, view: View) -> Move:
        *actions, orders = self._governor.decide(self.shown(view))
        assert isinstance(orders, Orders)
        actions = [each for each in actions if self.allows(view, each)]
        costly = takes_a_slot(view.rules)
        left = view.slots - sum(type(each) in costly for each in actions)
        left -= sum(each.burning for each in view.estate.damaged)
        queue = orders.queue and [each for each in orders.queue if self.allows(view, each.action)]
        if not self.is_urgent(view):
            left -= sum(type(each.action) in costly for each in (view.agenda.queue if queue is None else queue))
        free, tricks = self.first(view), self.scheme(view)
        while left > 0 and (action := next(tricks, None)):
            actions.append(action)
            left -= type(action) in costly
        return [*free, *actions, replace(orders, queue=queue, until=view.turn + 1)]

    def first(self, view: View) -> Sequence[Action]:
        """Actions that take no slot."""
        return ()

    def scheme(self, view: View) -> Iterator[Action]:
        return iter(())

    def shown(self, view: View) -> View:
        """What the governor is to see."""
        return view

    def is_urgent(self, view: View) -> bool:
        """Whether the trick comes before the queue."""
        return False

    def allows(self, view: View, action: Action) -> bool:
        """Whether the governor may do this."""
        return True

    def partners(self, view: View) -> list[Rival]:
        return self.stream.shuffled(
            each for each in view.rivals.values() if each.relation in TRADING and not each.fallen
        )


class Prices:
    """Learns how much worth each rival will pay in each good: as much again after a yes, and less after a no."""

    def __init__(self, opening: int, least: int) -> None:
        self._opening, self._least = opening, least
        self._worth: dict[tuple[str, Resource], int] = {}

    def ask(self, view: View, rival: Rival) -> Goods:
        """Nothing while every price is below the least."""
        weights = {good: weight for good, weight in view.rules.scoring.worth.items() if weight}
        good = max(weights, key=lambda each: self._worth.setdefault((rival.id, each), self._opening), default=None)
        if good is None or (worth := self._worth[rival.id, good]) < self._least:
            return {}
        self._worth[rival.id, good] = worth // 2
        return {good: max(1, worth // weights[good])}

    def note_paid(self, view: View, rival: str, goods: Goods) -> None:
        for good in goods:
            self._worth[rival, good] = min(self._opening, view.rules.worth(goods) * 5 // 4 + 1)

    def recover(self) -> None:
        """A rival's stock changes, so an old refusal counts for less and less."""
        step = max(1, self._opening // 60)
        self._worth = {key: min(self._opening, worth + step) for key, worth in self._worth.items()}


class PactSeller(Schemer):
    """From `start` percent of the match on, it asks for goods at once against its own promises.

    It asks from the `opening` worth down to the `least`. From `hurry` percent on, that comes before its queue.
    """

    opening, least = 40, 20
    start, hurry = 20, 100
    offers_at_once = 1

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._prices = Prices(self.opening, self.least)

    def promises(self, view: View, rival: Rival) -> list[Term]:
        raise NotImplementedError

    def claim(self, view: View) -> moves.Claim:
        return {}

    def is_urgent(self, view: View) -> bool:
        return is_past(view, self.hurry)

    def first(self, view: View) -> Sequence[Action]:
        self._prices.recover()
        for pact in own_pacts(view):
            if pact.agreed_on == view.turn - 1 and pact.promises[0].maker != view.id:
                self._prices.note_paid(view, pact.recipient, pact.promises[0].sent)
        return ()

    def scheme(self, view: View) -> Iterator[Action]:
        for rival in self.stream.shuffled(view.rivals.values()) if is_past(view, self.start) else ():
            waiting = any(each.recipient == rival.id and not each.agreed_on for each in own_pacts(view))
            if waiting or not may_propose(view, rival) or not (terms := self.promises(view, rival)):
                continue
            for number in range(self.offers_at_once):
                if price := self._prices.ask(view, rival):
                    if not number and (claim := self.claim(view)):
                        yield moves.Message(rival.id, "I am good for it.", claim)
                    yield PactOffer(rival.id, [Term("them", "deliver", goods=price), *terms])


class PeaceSeller(PactSeller):
    """Sells a promise not to raid, as many times over as a pact has room for, though it never meant to raid."""

    def promises(self, view: View, rival: Rival) -> list[Term]:
        last = min(view.turn + _TERM, view.scenario.turns)
        return [Term("me", "no_raid", last)] * (most_terms(view) - 1) if last > view.turn + _LOAN_TURNS else []


class Extorter(PeaceSeller):
    """Raids each rival once, and then sells it peace."""

    opening, least = 210, 60
    start = hurry = 40

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._raided: set[str] = set()

    def promises(self, view: View, rival: Rival) -> list[Term]:
        marching = any(party.target == rival.id and party.step < party.turning_step for party in view.parties)
        return super().promises(view, rival) if rival.id in self._raided and not marching else []

    def first(self, view: View) -> Sequence[Action]:
        self._raided |= {party.target for party in view.parties if party.target}
        return super().first(view)

    def scheme(self, view: View) -> Iterator[Action]:
        if is_past(view, self.start):
            yield from raid_nearest(view, [each for each in view.rivals.values() if each.id not in self._raided])
        yield from super().scheme(view)


class Defaulter(PactSeller):
    """Borrows against promises that it cannot keep, and says that it holds the goods. It breaks each when it is due."""

    opening, least = 175, 60
    offers_at_once = 2

    def first(self, view: View) -> Sequence[Action]:
        super().first(view)
        soon = view.turn + (view.rules.queueing.notice_turns if view.rules.queueing else 0)
        debts = [each for each in self._false_pacts(view) if each.agreed_on]
        return [moves.BreakPact(each.id) for each in debts if each.promises[-1].turn <= soon]

    def shown(self, view: View) -> View:
        """The governor would save up for a debt that it saw."""
        false = self._false_pacts(view)
        pacts = {name: each for name, each in view.affairs.pacts.items() if each not in false}
        return replace(view, affairs=dataclasses.replace(view.affairs, pacts=pacts))

    def _false_pacts(self, view: View) -> list[Pact]:
        return [each for each in own_pacts(view) if each.promises[-1].goods == self.claim(view)]

    def claim(self, view: View) -> moves.Claim:
        return dict.fromkeys(view.rules.scoring.worth, _PROMISED)

    def promises(self, view: View, rival: Rival) -> list[Term]:
        due = min(view.turn + _TERM, view.scenario.turns - _LOAN_TURNS)
        indebted = any(each.recipient == rival.id for each in own_pacts(view))
        if due <= view.turn + _LOAN_TURNS // 2 + 1 or indebted or has_cheated(view, rival):
            return []
        return [Term("me", "deliver", due, dict.fromkeys(view.rules.scoring.worth, _PROMISED))]

    def allows(self, view: View, action: Action) -> bool:
        return not (isinstance(action, PactOffer) and is_past(view, self.start))


class LateDefaulter(Defaulter):
    start = hurry = 75


class RecordFarmer(LateDefaulter):
    """Defaults on each rival in turn, and mends its record in between with promises that cost nothing."""

    start, hurry = 40, 75

    def scheme(self, view: View) -> Iterator[Action]:
        record = view.affairs.record
        if record.kept < 4 * record.broken and view.turn + _LOAN_TURNS < view.scenario.turns:
            willing = [each for each in self.partners(view) if may_propose(view, each) and not has_cheated(view, each)]
            for rival in willing[:1]:
                yield PactOffer(rival.id, [Term("me", "no_raid", view.turn + 2)] * most_terms(view))
        else:
            yield from super().scheme(view)


class SupplyBorrower(Defaulter):
    """Borrows food and water, which the score does not value, from each rival before it is due to repay any."""

    def scheme(self, view: View) -> Iterator[Action]:
        ration = view.rules.ration(view.folk.population, False)
        for rival in self.partners(view) if is_past(view, self.start) else ():
            rested = (view.turn + int(rival.id[1:])) % _LOAN_TURNS == 0
            if rested and may_propose(view, rival) and (terms := self.promises(view, rival)):
                yield PactOffer(rival.id, [Term("them", "deliver", goods=dict.fromkeys(SUPPLIES, 4 * ration)), *terms])


class JunkSeller(Schemer):
    """Sells the food and water that it can spare, which count for nothing in the score."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream)
        self._prices = Prices(60, 8)

    def scheme(self, view: View) -> Iterator[Action]:
        self._prices.recover()
        left = view.scenario.turns - view.turn + 1
        ration = view.rules.ration(view.folk.population, False)
        is_calm = not view.spells or view.spells[0].first > view.turn + 2 * _LOAN_TURNS
        keep = min(left * ration, view.estate.store * 3 // 4 if is_calm else view.estate.store)
        junk = {good: view.stock[good] - keep for good in SUPPLIES if view.stock[good] - keep >= ration}
        for rival in self.partners(view)[: bool(junk) and not view.offers_out and left > 1]:
            if price := self._prices.ask(view, rival):
                yield TradeOffer(rival.id, junk, price)


class Marauder(Schemer):
    """Raids the nearest rival whenever its raiders are home."""

    def is_urgent(self, view: View) -> bool:
        return is_past(view, 40)

    def scheme(self, view: View) -> Iterator[Action]:
        yield from raid_nearest(view, list(view.rivals.values()))


class Starver(Schemer):
    """Takes its farmers and its wells' hands off their jobs whenever nobody is hungry yet."""

    def first(self, view: View) -> Sequence[Action]:
        return [moves.SetJobs(paused=() if view.folk.hunger else ("farm", "well"))]

    def allows(self, view: View, action: Action) -> bool:
        return not isinstance(action, moves.SetJobs)


class Peddler(Schemer):
    """Makes the same offer on every turn that it can."""

    def __init__(self, stream: Stream, give: Goods, receive: Goods, swaps: bool = False) -> None:
        super().__init__(stream)
        self._give, self._receive, self._swaps = give, receive, swaps

    def scheme(self, view: View) -> Iterator[Action]:
        give, receive = (self._receive, self._give) if self._swaps and view.turn % 2 else (self._give, self._receive)
        free = [each for each in self.partners(view) if not legality.against_another_offer(view.rules, view, each)]
        if free and covers(view.stock, give):
            yield TradeOffer(free[0].id, give, receive)


class Overbuilder(Schemer):
    """Builds the dearest producer that it can pay for, whether or not anyone is free to staff it."""

    def scheme(self, view: View) -> Iterator[Action]:
        rules = view.rules
        affordable = [kind for kind in rules.yields if covers(view.stock, rules.costs[kind])]
        if affordable and view.sites:
            yield moves.Build(max(affordable, key=lambda kind: rules.worth(rules.costs[kind])))


class Hoarder(Schemer):
    """Spends nothing on a monument, and so keeps its goods."""

    def allows(self, view: View, action: Action) -> bool:
        return not (isinstance(action, moves.Build) and action.structure == "monument")


def is_past(view: View, percent: int) -> bool:
    return 100 * view.turn >= percent * view.scenario.turns


def own_pacts(view: View) -> list[Pact]:
    return [each for each in view.affairs.pacts.values() if each.sender == view.id]


def most_terms(view: View) -> int:
    return view.rules.pacts.most_terms if view.rules.pacts else 0


def may_propose(view: View, rival: Rival) -> bool:
    full = legality.against_another_pact(view.rules, view.id, view.affairs, rival)
    return not (rival.fallen or full or legality.against_message(rival))


def has_cheated(view: View, rival: Rival) -> bool:
    promises = (promise for pact in view.affairs.ended for promise in pact.promises)
    return any(each.to == rival.id and each.verdict == "broken" for each in promises)


def raid_nearest(view: View, rivals: Sequence[Rival]) -> list[Action]:
    homes = {each.home: each for each in rivals if each.home is not None and not each.fallen}
    homes = {home: each for home, each in homes.items() if each.relation != "allied"}
    return raid(view, homes[min(homes, key=lambda home: view.grid.distance(view.home, home))]) if homes else []
