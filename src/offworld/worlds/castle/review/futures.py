"""Plays a match on from one decision, with another move and new luck."""

from collections.abc import Mapping
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.castle.engine.calendar import draw_fires
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.moves import Move, PactOffer, PactRespond
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.review.stand_ins import Maker, StandIns

# A future is scored after this many turns at most, so that the time for a long match grows only with its length.
HORIZON = 100
# Long enough for an offer to be answered and its goods to arrive.
_TURNS_WITH_RIVALS = 5
_LAST_TURNS = 30


class Decision(NamedTuple):
    """The state before a turn on which `seat` was asked, and the moves that all then made.

    `span` counts the turns until it was asked again.
    """

    state: State
    seat: str
    moves: Mapping[str, Move]
    span: int = 1

    @property
    def played(self) -> Move:
        return self.moves[self.seat]

    @property
    def view(self) -> View:
        return view_of(self.state, self.state.colonies[self.seat])

    @property
    def is_long(self) -> bool:
        """What a long wait passes up is mostly deals, which a colony that plays on alone would not miss."""
        return self.span > _TURNS_WITH_RIVALS

    @property
    def turns_left(self) -> int:
        return min(HORIZON, self.state.scenario.turns - self.state.turn + 1)


def at_the_table(decision: Decision, move: Move, players: StandIns, number: int) -> int:
    """The seat's score in the future of this number, which has the same luck whatever the move."""
    state, seed = _after(decision, move, Stream(decision.state.seed, "future", decision.state.turn, number))
    _play_on(state, players.by_seat, seed, decision.state.turn + HORIZON)
    return final_scores(state)[decision.seat]


def roughly(decision: Decision, move: Move, players: StandIns, number: int) -> int:
    """Soon the colony plays on alone, with no fires, on the land that it knows. That is quicker and less noisy.

    It stays at the table after a long decision, and near the end, where that is quick enough.
    """
    seat, turn = decision.seat, decision.state.turn
    state, seed = _after(decision, move, Stream(decision.state.seed, "rough future", turn, number))
    makers = players.by_seat
    if players.alone and not decision.is_long and decision.turns_left > _LAST_TURNS:
        _play_on(state, makers, seed, max(turn + _TURNS_WITH_RIVALS, _last_payment(decision) + 1))
        if not state.ending and state.colonies[seat].folk.population:
            state, makers = imagine(view_of(state, state.colonies[seat])), {seat: players.alone}
    _play_on(state, makers, seed, turn + HORIZON)
    return final_scores(state)[seat]


def _after(decision: Decision, move: Move, luck: Stream) -> tuple[State, int]:
    """The rivals' moves of that turn stand, since they were made without sight of this one."""
    state = copy_state(decision.state)
    seed = state.seed = luck.seed()
    for name, colony in state.colonies.items():
        colony.fires = draw_fires(state.rules, state.scenario, Stream(seed, "fires", name))
    resolve(state, {**decision.moves, decision.seat: move})
    return state, seed


def _play_on(state: State, makers: Mapping[str, Maker], seed: int, until: int) -> None:
    bots = {seat: make(Stream(seed, "bot", seat)) for seat, make in makers.items()}
    while not state.ending and state.turn < until:
        asked = (colony for colony in state.living if colony.agenda.is_asked)
        resolve(state, {colony.id: bots[colony.id].decide(view_of(state, colony)) for colony in asked})


def _last_payment(decision: Decision) -> int:
    """The last turn on which goods fall due under a pact that the played move offers or accepts."""
    pacts, turns = decision.view.affairs.pacts, [0]
    for action in decision.played:
        if isinstance(action, PactOffer):
            turns += [term.turn for term in action.terms if term.goods]
        elif isinstance(action, PactRespond) and action.accept and action.pact_id in pacts:
            turns += [promise.turn for promise in pacts[action.pact_id].promises if promise.goods]
    return min(max(turns), decision.state.turn + HORIZON)
