"""A player that follows one strategy, in one character."""

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle.engine.moves import Action, Move, Orders
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors import warfare
from offworld.worlds.castle.governors.appraisal import Deal
from offworld.worlds.castle.governors.bargaining import Bargainer
from offworld.worlds.castle.governors.limits import within_limits
from offworld.worlds.castle.governors.memory import Memory
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.works import PERIOD, Works

_USUAL_STRATEGY, _USUAL_CHARACTER = Strategy(), Character()
_TURNS_BETWEEN_PACTS = 9
_TURNS_BETWEEN_RAIDS = 6


class Governor:
    """It gives standing orders every few turns, and in between only answers its rivals."""

    # Whether it waits for its next decision to answer.
    quiet = False

    def __init__(
        self, stream: Stream, strategy: Strategy = _USUAL_STRATEGY, character: Character = _USUAL_CHARACTER
    ) -> None:
        self.strategy = strategy
        self.character = character
        self._stream = stream
        self._memory = Memory(stream, character)
        self._next_decision = self._next_raid = 0
        self._next_pact = stream.between(PERIOD + 1, _TURNS_BETWEEN_PACTS + PERIOD)

    def decide(self, view: View) -> Move:
        self._memory.note(view)
        # A quiet one that is woken a turn early saves a call by deciding now.
        due = view.turn >= self._next_decision - self.quiet
        if due:
            self.prepare(view)
        actions, slots_taken = self._deal(view, due) if self.deals else ([], 0)
        if not due:
            return within_limits(view.rules, actions, Orders(until=self._next_decision))
        self._next_decision = view.turn + PERIOD
        return within_limits(view.rules, actions, self.give_orders(view, slots_taken))

    @property
    def deals(self) -> bool:
        return self.character.deals and "trade" not in self.character.forgone

    def prepare(self, view: View) -> None:
        """Comes before each decision."""

    def give_orders(self, view: View, slots_taken: int) -> Orders:
        strategy = self.strategy
        if self.character.raids:
            strategy = replace(strategy, guard=max(strategy.guard, 3), guard_from=view.rules.raids.truce_turns + PERIOD)
        return Works(view, strategy, self.character.forgone, slots_taken).orders(quiet=self.quiet or not self.deals)

    def accepts(self, deal: Deal) -> bool:
        return deal.gain >= 0

    def buy(self, bargainer: Bargainer) -> None:
        if not bargainer.view.offers_out:
            for seller, swap in bargainer.swaps():
                bargainer.offer(seller, swap)
                return

    def _deal(self, view: View, due: bool) -> tuple[list[Action], int]:
        """Its actions toward rivals, and the slots that they take."""
        bargainer = Bargainer(view, self.strategy, self.character, self._memory, self._stream)
        victim = warfare.choose_victim(view, self.character, self._memory) if due else None
        promised = any(each.maker == view.id and each.against for each in view.affairs.promises())
        if (
            victim
            and bargainer.slots == view.slots
            and (view.turn >= self._next_raid or promised)
            and (orders := warfare.raid(view, victim))
        ):
            self._next_raid = view.turn + _TURNS_BETWEEN_RAIDS
            return orders, len(orders)
        slots = bargainer.slots
        bargainer.answer(self.accepts)
        if due:
            bargainer.renounce()
        if due and view.turn > 1:
            bargainer.court()
            if view.turn >= self._next_pact and self.character.haggles:
                self._propose(bargainer)
            self.buy(bargainer)
        return bargainer.actions, slots - bargainer.slots

    def _propose(self, bargainer: Bargainer) -> None:
        view = bargainer.view
        self._next_pact = view.turn + _TURNS_BETWEEN_PACTS - PERIOD * self.character.lies
        enemies = [each for each in self._memory.rivals(view) if each.relation == "war"]
        if self.character.raids and enemies and self._stream.chance(50):
            bargainer.demand_tribute(self._stream.choice(enemies))
        elif partners := bargainer.partners():
            bargainer.borrow(self._stream.choice(partners))
