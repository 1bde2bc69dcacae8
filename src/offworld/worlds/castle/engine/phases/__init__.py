"""Starting a match, and resolving a turn once every colony has chosen."""

from collections.abc import Mapping

from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.actions.pacts import withdraw
from offworld.worlds.castle.engine.combat import forces
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.moves import BreakPact, Message, Move
from offworld.worlds.castle.engine.phases.alerts import review
from offworld.worlds.castle.engine.phases.construction import construct
from offworld.worlds.castle.engine.phases.dealings import expire, pay_upkeep
from offworld.worlds.castle.engine.phases.fire import burn
from offworld.worlds.castle.engine.phases.people import grow, maintain, meet_needs, suffer_weather
from offworld.worlds.castle.engine.phases.production import produce
from offworld.worlds.castle.engine.phases.settlement import settle
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.phases.tolls import assess, levy
from offworld.worlds.castle.engine.phases.travel import travel
from offworld.worlds.castle.engine.state import Ending, State
from offworld.worlds.castle.rules import Rules, Scenario


def begin(rules: Rules, scenario: Scenario, drawn: Map, seed: int) -> State:
    state = State(rules, scenario, drawn, seed)
    look(state)
    return state


def resolve(state: State, moves: Mapping[str, Move]) -> None:
    """Plays one turn in place. A colony without a move follows its standing orders, if it has any."""
    rules = state.rules
    for colony in state.living:
        colony.results, colony.ledger, colony.news = [], [], []
        if rules.queueing and (agenda := colony.agenda).is_asked:
            agenda.alerts, agenda.unread, agenda.until, agenda.until_done = [], [], 0, False
    for seat, move in moves.items():
        for action in move:
            if type(action) is Message:
                colony = state.colonies[seat]
                own = forces(rules.raids, colony.folk, colony.estate, colony.policies["military_posture"])
                colony.shown = {**colony.stock, **own}  # type: ignore[dict-item]
    if rules.pacts:
        for colony in state.living:
            for action in moves.get(colony.id, ()):
                if type(action) is BreakPact:
                    withdraw(state, colony, action.pact_id)
    for colony in state.living:
        carry_out(state, colony, moves.get(colony.id, ()))
    construct(state)
    tolls = assess(state) if rules.quirks else None
    produce(state)
    expire(state)
    travel(state)
    if rules.pacts:
        settle(state, rules.pacts)
    if tolls:
        levy(tolls)
    meet_needs(state)
    pay_upkeep(state)
    if rules.upkeep:
        maintain(state, rules.upkeep)
    if state.weather:
        suffer_weather(state, state.weather)
    burn(state)
    grow(state)
    look(state)
    for colony in state.living:
        if colony.crew.fitted_to != colony.folk.able:
            state.staff(colony)
    if rules.queueing:
        review(state)

    state.ending = _ending(state)
    if state.ending is None:
        state.open_turn(state.turn + 1)
        state.living.append(state.living.pop(0))


def _ending(state: State) -> Ending | None:
    sudden = state.rules.stages is None
    if sudden and state.monument_builder:
        return "monument"
    if not state.living:
        return "extinction"
    if sudden and len(state.living) == 1 and len(state.colonies) > 1:
        return "survivor"
    return "turns" if state.turn == state.scenario.turns else None
