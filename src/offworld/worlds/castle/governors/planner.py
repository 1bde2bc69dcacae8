"""The planner, whose score is skill 100."""

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Move, Orders
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.bargaining import Bargainer, Deal
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.rollouts import Rollouts
from offworld.worlds.castle.governors.strategy import Character, Strategy, varied
from offworld.worlds.castle.governors.works import PERIOD, Works

# In imagined turns, for a whole match.
BUDGET = 80_000

_USUAL_STRATEGY, _USUAL_CHARACTER = Strategy(), Character(retaliates=False)
_EXTRAS: tuple[Kind, ...] = (
    "lumber_camp", "quarry", "house", "farm", "well", "market", "mine", "workshop", "warehouse", "monument",
)  # fmt: skip


class Planner(Governor):
    """At each decision it plays variations of its strategy to the end of the match, and keeps the best.

    It judges deals in the same way, and tries single structures ahead of the strategy's own. Its budget is counted in
    imagined turns and never in seconds, so it plays alike on every machine.
    """

    quiet = True

    def __init__(
        self,
        stream: Stream,
        strategy: Strategy = _USUAL_STRATEGY,
        character: Character = _USUAL_CHARACTER,
        budget: int = BUDGET,
    ) -> None:
        super().__init__(stream, strategy, character)
        self.turns_played = 0
        self._budget = budget
        self._rollouts: Rollouts | None = None
        self._flows: list[tuple[int, Goods, int]] = []
        self._best = self._tries = 0

    def decide(self, view: View) -> Move:
        self._rollouts = None
        move = super().decide(view)
        if self._rollouts:
            self.turns_played += self._rollouts.turns_played
        return move

    def prepare(self, view: View) -> None:
        trusted = {name for name in view.rivals if self._memory.trusts(view, name)}
        rollouts = self._rollouts = Rollouts(view, self.character.forgone, trusted)
        left = view.scenario.turns - view.turn + 1
        # As many rollouts for each decision to come, which take fewer turns as the end nears.
        self._tries = (self._budget - self.turns_played) // sum(range(left, 0, -PERIOD))
        self._flows, self._best = [], rollouts.score(self.strategy)
        stream = Stream(view.turn, "planner")
        for _ in range(min(self._tries * 3 // 4, 200)):
            strategy = varied(self.strategy, stream)
            if (score := rollouts.score(strategy)) > self._best:
                self.strategy, self._best = strategy, score

    def accepts(self, deal: Deal) -> bool:
        """What is not goods, such as a promise of peace, is beyond a rollout."""
        if self._rollouts is None or self._tries < len(_EXTRAS) or not any(sign > 0 for _, _, sign in deal.flows):
            return super().accepts(deal)
        flows = [*self._flows, *deal.flows]
        if (score := self._rollouts.score(self.strategy, flows=flows)) <= self._best:
            return False
        self._flows, self._best = flows, score
        return True

    def buy(self, bargainer: Bargainer) -> None:
        for seller, swap in list(bargainer.swaps()):
            bargainer.offer(seller, swap)

    def give_orders(self, view: View, slots_taken: int) -> Orders:
        assert self._rollouts
        first: tuple[Kind, ...] = ()
        for kind in (_EXTRAS * 2)[: self._tries // 4]:
            if (score := self._rollouts.score(self.strategy, (*first, kind), self._flows)) > self._best:
                first, self._best = (*first, kind), score
        return Works(view, self.strategy, self.character.forgone, slots_taken).orders(first, self.quiet)
