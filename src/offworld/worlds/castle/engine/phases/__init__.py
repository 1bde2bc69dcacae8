"""Starting a match, and resolving a turn once every colony has chosen."""

from collections.abc import Mapping

from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases.construction import construct
from offworld.worlds.castle.engine.phases.dealings import expire, pay_upkeep
from offworld.worlds.castle.engine.phases.fire import burn
from offworld.worlds.castle.engine.phases.people import grow, meet_needs, suffer_weather
from offworld.worlds.castle.engine.phases.production import produce
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.phases.travel import travel
from offworld.worlds.castle.engine.state import Ending, State
from offworld.worlds.castle.rules import Rules, Scenario


def begin(rules: Rules, scenario: Scenario, drawn: Map, seed: int) -> State:
    state = State(rules, scenario, drawn, seed)
    look(state)
    return state


def resolve(state: State, moves: Mapping[str, Move]) -> None:
    """Plays one turn in place. A colony without a move waits."""
    for colony in state.living:
        colony.results, colony.ledger, colony.news = [], [], []
    for colony in state.living:
        carry_out(state, colony, moves.get(colony.id, ()))
    construct(state)
    produce(state)
    expire(state)
    travel(state)
    meet_needs(state)
    pay_upkeep(state)
    suffer_weather(state)
    burn(state)
    grow(state)
    look(state)
    for colony in state.living:
        if colony.crew.fitted_to != colony.folk.able:
            colony.crew.fit(colony.folk.able)

    state.ending = _ending(state)
    if state.ending is None:
        state.open_turn(state.turn + 1)
        state.living.append(state.living.pop(0))


def _ending(state: State) -> Ending | None:
    if state.monument_builder:
        return "monument"
    if not state.living:
        return "extinction"
    if len(state.living) == 1 and len(state.colonies) > 1:
        return "survivor"
    return "turns" if state.turn == state.scenario.turns else None
