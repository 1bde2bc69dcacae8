"""The planner, whose score is skill 100."""

from itertools import cycle

from offworld.core.streams import Stream
from offworld.worlds.castle.bots.planner.costs import sound_monument
from offworld.worlds.castle.bots.planner.rollouts import Rollouts, has_rivals
from offworld.worlds.castle.bots.planner.strategy import CHOICES, Strategy, variations
from offworld.worlds.castle.bots.planner.strategy_bot import next_move
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.view import View

_TURNS_BETWEEN_SEARCHES = 6
# In imagined turns. No search starts once the match's budget is spent, and no further choice once its own is.
_MATCH_BUDGET = 12_000
_SEARCH_BUDGET = 600


class Planner:
    """Every few turns it plays variations of its strategy ahead, and keeps the one that finishes a monument first.

    It plays as a steward while none can, or if that would score more. `turns_played` counts the imagined turns.
    """

    def __init__(self, stream: Stream, budget: int = _MATCH_BUDGET) -> None:
        self._steward = Steward(stream)
        self._budget = budget
        self._choices = cycle(CHOICES)
        self._next_search = 0
        self.strategy = Strategy()
        self.builds = True
        self.turns_played = 0

    def decide(self, view: View) -> Move:
        if sound_monument(view):
            # With nobody to raid it, there is nothing to guard against or to save up for.
            self.builds = has_rivals(view)
        elif view.turn >= self._next_search and self.turns_played < self._budget:
            self._next_search = view.turn + _TURNS_BETWEEN_SEARCHES
            self._search(view)
        return next_move(view, self.strategy, has_rivals(view)) if self.builds else self._steward.decide(view)

    def _search(self, view: View) -> None:
        """Climbs one choice at a time, going on from the choice at which the last search stopped."""
        rollouts = Rollouts(view)
        best = rollouts.of(self.strategy)
        for _ in CHOICES:
            if rollouts.turns_played >= _SEARCH_BUDGET:
                break
            for strategy in variations(self.strategy, next(self._choices)):
                prospect = rollouts.of(strategy)
                if (prospect.finished, prospect.merit) > (best.finished, best.merit):
                    best, self.strategy = prospect, strategy
        if not best.finished:
            # Giving up is hard to undo, so it takes more than a guess at what rivals will dig.
            best = rollouts.of(self.strategy, contested=False)
        self.builds = rollouts.beats_steward(best)
        self.turns_played += rollouts.turns_played
