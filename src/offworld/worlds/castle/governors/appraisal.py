"""What a rival's offer or pact is worth to a governor, and how much credit the rival gets."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.engine.pacts import Promise, due_from
from offworld.worlds.castle.governors.memory import Memory, repaid
from offworld.worlds.castle.governors.strategy import Character
from offworld.worlds.castle.governors.values import Values

# In worth: the credit that a stranger gets, to which what it has repaid and what it says it holds are added.
_FIRST_CREDIT = 150
_CREDIT_FOR_A_CLAIM = 60
# A debt that falls due this near the end would not be worth keeping.
LAST_TURNS = 6
_FULL_CREDIT_TURNS = 30
_MOST_TIMES_CREDIT = 3
_LONGEST_TERM = 20
_DISCOUNT_PERCENT = 2
# In the tenths of `Values`: a turn of peace from a raider, from anyone else, and one raid.
RAIDERS_PEACE, _PEACE, _RAID = 45, 8, 900
_PERCENT_PER_STAGE = 6


class Deal(NamedTuple):
    """What a governor would pay and get, with the turns from now. `gain` is its own reckoning of that."""

    flows: Sequence[tuple[int, Goods, int]]
    gain: int


class Appraiser:
    def __init__(self, values: Values, character: Character, memory: Memory) -> None:
        self.view, self.values, self.character, self.memory = values.view, values, character, memory

    def is_hunted(self, name: str) -> bool:
        return any(party.target == name and party.step < party.turning_step for party in self.view.parties)

    def arriving(self, name: str, goods: Goods) -> Goods:
        view = self.view
        return view.rules.delivered(goods, name in view.allies, view.rivals[name].home is not None)

    def margin(self, name: str, paid: Goods) -> int:
        """A rival whose monument is ahead pays more."""
        view = self.view
        lead = max(0, view.affairs.monuments.get(name, 0) - view.estate.count["monument"])
        return self.values.price_of(paid) * (self.character.greed + _PERCENT_PER_STAGE * lead) // 100

    def objection(self, sender: str, own: Sequence[Promise], theirs: Sequence[Promise], stock: Goods) -> str | None:
        """Why it will not even weigh a pact. `stock` is what it has to spare."""
        view, memory, turn = self.view, self.memory, self.view.turn
        if memory.resents(view, sender):
            return "You broke your word to me"
        if self.is_hunted(sender) and not any(each.duty == "no_raid" for each in own):
            return "We have a quarrel to settle first"
        if any(each.turn > turn + _LONGEST_TERM for each in (*own, *theirs)):
            return f"I bind myself for no more than {_LONGEST_TERM} turns"
        for promise in own:
            if promise.against and not self._could_raid(promise):
                return f"I will not raid {promise.against}"
            last = max(promise.turn, turn)
            for good, amount in due_from(own, turn, last).items():
                income = self.values.income[good]
                if stock[good] + (last - turn + 1) * min(income, income // 2) < amount and not self.character.lies:
                    return f"I cannot spare that much {good}"
        later = [each for each in theirs if each.turn > turn]
        if later and not memory.trusts(view, sender):
            return "I do not trust your promises"
        debts = [each for each in later if each.goods]
        if not debts:
            return None
        if max(each.turn for each in debts) > view.scenario.turns - LAST_TURNS:
            return "It is too late in the match for credit"
        # Its own food and water count against the credit. The rival's do not, since they are easily spared.
        exposure = max(
            self._worth(due_from(own, turn, day)) - view.rules.worth(due_from(theirs, turn, day))
            for day in range(turn, turn + _LONGEST_TERM)
        )
        if exposure + _RAID // 10 * self.is_hunted(sender) > self._credit(sender, debts):
            return "That is more credit than you have earned with me"
        return None

    def _credit(self, sender: str, debts: Sequence[Promise]) -> int:
        """In worth, beyond what the rival owes already.

        A debtor pays for the sake of later dealings, so credit shrinks with the turns left once the debt is due.
        """
        view, last = self.view, self.view.scenario.turns
        claim, owed = self.memory.claim_of(view, sender), due_from(debts, view.turn, last)
        vouched = all(2 * claim.get(good, 0) >= amount for good, amount in owed.items())
        standing = due_from((each for each in view.affairs.promises() if each.maker == sender), view.turn, last)
        after = min(_FULL_CREDIT_TURNS, last - max(each.turn for each in debts))
        credit = (_FIRST_CREDIT + _CREDIT_FOR_A_CLAIM * vouched) * after // _FULL_CREDIT_TURNS
        return max(0, credit + repaid(view, sender) // 2 - self._worth(standing))

    def _believed_percent(self, sender: str, theirs: Sequence[Promise]) -> int:
        """How much of what is promised for later it counts on: no more than its credit with the highest interest."""
        view = self.view
        if not (debts := [each for each in theirs if each.turn > view.turn and each.goods]):
            return 100
        promised = self._worth(due_from(debts, view.turn, view.scenario.turns))
        return min(100, 100 * _MOST_TIMES_CREDIT * self._credit(sender, debts) // promised)

    def _worth(self, goods: Goods) -> int:
        """Unlike in the score, food and water count."""
        return sum(amount * (self.view.rules.scoring.worth.get(good) or 2) for good, amount in goods.items())

    def _could_raid(self, promise: Promise) -> bool:
        view, target = self.view, self.view.rivals[promise.against]
        if not self.character.raids or target.home is None or target.fallen or target.relation == "allied":
            return False
        bound = any(promise.against in (each.maker, each.to) for each in view.affairs.promises())
        march = view.grid.distance(view.home, target.home) // view.scenario.travel_speed + 4
        return not (bound or view.parties) and promise.turn >= max(view.turn, view.rules.raids.truce_turns) + march

    def deal(self, sender: str, own: Sequence[Promise], theirs: Sequence[Promise]) -> Deal:
        view, turn = self.view, self.view.turn
        flows, coming, believed = [], dict.fromkeys(view.stock, 0), self._believed_percent(sender, theirs)
        for day in range(turn, turn + _LONGEST_TERM + 1):
            for promises, sign in ((own, -1), (theirs, 1)):
                due = [each for each in promises if each.duty == "supply" or max(each.turn, turn) == day]
                if goods := due_from(due, day, day):
                    if sign > 0 and day > turn:
                        goods = {good: amount * believed // 100 for good, amount in goods.items()}
                    flows.append((day - turn, goods, sign))
                    for good, amount in goods.items() if sign > 0 else ():
                        coming[good] += amount * (100 - _DISCOUNT_PERCENT * (day - turn))
        paid = due_from(own, turn, view.scenario.turns)
        got = self.arriving(sender, {good: amount // 100 for good, amount in coming.items() if amount})
        gain = self.values.gain(got, paid) - self.margin(sender, paid)
        feared = view.rivals[sender].raided_us_on > 0
        tempted = self.character.raids or view.affairs.monuments.get(sender, 0) > 1
        gain -= 2 * _RAID * self.is_hunted(sender)
        # Any promise of its own keeps it from raiding. Peace that is already promised is worth nothing a second time.
        standing = [each for each in view.affairs.promises() if sender in (each.maker, each.to)]
        peace = [each for each in theirs if each.duty == "no_raid"]
        gain -= self._further_turns(own, standing) * (RAIDERS_PEACE if tempted else _PEACE)
        gain += self._further_turns(peace, standing) * (RAIDERS_PEACE if feared else _PEACE)
        hunted = {each.against for each in theirs if each.against} - {each.against for each in standing}
        gain += _RAID // 2 * sum(self.memory.resents(view, name) for name in hunted)
        gain -= _RAID * sum(bool(each.against) for each in own)
        return Deal(
            [(day, self.arriving(sender, goods) if sign > 0 else goods, sign) for day, goods, sign in flows], gain
        )

    def _further_turns(self, promises: Sequence[Promise], standing: Sequence[Promise]) -> int:
        """For how many turns more these bind their maker, after the truce and beyond what binds it already."""
        if not promises:
            return 0
        bound = (each.turn for each in standing if each.maker == promises[0].maker)
        return max(
            0, max(each.turn for each in promises) - max(self.view.turn, self.view.rules.raids.truce_turns, *bound)
        )
