"""Plays strategies out on imagined states, and counts the turns that this takes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.bots.planner.costs import lacking_for, shortfall, sound_monument
from offworld.worlds.castle.bots.planner.strategy import Strategy
from offworld.worlds.castle.bots.planner.strategy_bot import next_move
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.map import scatter
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of

# Every so many turns, imagined rivals take this many gathers from each deposit that they want.
_RIVALS_PERIOD = 4
_RIVALS_GATHERS = 2


class Prospect(NamedTuple):
    """How a rollout ends.

    `merit` is the turns to spare if the monument is `finished`, and otherwise the worth that it lacks, as a negative.
    `composite` is the colony's own when the rollout stops.
    """

    finished: bool
    merit: int
    composite: int


class Rollouts:
    """Every rollout starts from the same guess at the unseen land, so that chance favours no strategy."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._threatened = has_rivals(view)
        # The guess is the same for every planner, so that the top of the skill scale does not vary between repeats.
        self._stream = Stream(view.turn, "planner")
        guesses = scatter(view.rules, view.scenario, self._stream, view.grid.everywhere ^ view.chart.known)
        self._start = imagine(view, guesses)
        self.turns_played = 0

    def of(self, strategy: Strategy, contested: bool = True) -> Prospect:
        """It is `contested` if rivals go on taking from the deposits that lie away from home."""
        *_, view = self._play_out(partial(next_move, strategy=strategy, threatened=self._threatened), contested)
        if site := sound_monument(view):
            spare = view.scenario.turns - view.turn + (view.ending is None) - site.build_left
            if spare >= 0:
                return Prospect(True, spare, view.score)
        return Prospect(False, -shortfall(view, lacking_for(view, {})), view.score)

    def beats_steward(self, prospect: Prospect) -> bool:
        """A monument's builder is lifted to the best composite, for which the steward's own stands in."""
        if not prospect.finished:
            return False
        scores = [view.score for view in self._play_out(Steward(self._stream).decide, contested=True)]
        rival = scores[max(0, len(scores) - 1 - prospect.merit)] if self._threatened else 0
        scoring = self._view.rules.scoring
        bonus = scoring.monument_bonus + scoring.monument_per_turn_left * prospect.merit
        return max(prospect.composite, rival) + bonus >= scores[-1]

    def _play_out(self, decide: Callable[[View], Move], contested: bool) -> Iterator[View]:
        """Each turn's view until the end, or until a monument is rising, since nothing imagined can then delay it."""
        state = copy_state(self._start)
        (colony,) = state.living
        view = view_of(state, colony)
        yield view
        while not (view.ending or sound_monument(view)):
            if contested and self._threatened and view.turn % _RIVALS_PERIOD == 0:
                _let_rivals_dig(state, view)
            resolve(state, {colony.id: decide(view)})
            view = view_of(state, colony)
            self.turns_played += 1
            yield view


def has_rivals(view: View) -> bool:
    return any(not rival.fallen for rival in view.rivals.values())


def _let_rivals_dig(state: State, view: View) -> None:
    """Rivals take what houses are made of, and have little use for the rest."""
    away = ~view.grid.discs[view.rules.reach][view.home]
    for resource in view.rules.costs["house"]:
        for cell in cells_in(state.land.deposits.get(resource, 0) & away):
            state.dig(cell, _RIVALS_GATHERS * view.rules.gather)
