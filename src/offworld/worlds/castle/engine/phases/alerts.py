"""Which players are asked for the turn that opens. Every reason is one that the colony can see."""

from offworld.worlds.castle.basics.goods import covers
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.legality import extinguishing_cost
from offworld.worlds.castle.engine.records import Past, Threat
from offworld.worlds.castle.engine.state import State


def review(state: State) -> None:
    """After the turn is resolved, and before the next opens."""
    turn = state.turn
    for colony in state.living:
        agenda = colony.agenda
        agenda.unread.append(Past(turn, colony.results, colony.ledger, colony.news))
        if colony.chart.parties or colony.threats:
            _watch_for_raids(state, colony)
        for each in colony.estate.damaged:
            if each.burning and (not agenda.douse or _has_burnt_twice(state, each.condition)):
                agenda.alerts.append("fire")
        if colony.affairs.pacts and _is_about_to_default(state, colony):
            agenda.alerts.append("you may lack what a pact calls for")
        if not agenda.quiet and _is_addressed(colony, turn):
            agenda.alerts.append("word from a rival")
        agenda.is_asked = bool(agenda.alerts) or turn + 1 >= agenda.until or (agenda.until_done and not agenda.queue)


def _has_burnt_twice(state: State, condition: int) -> bool:
    damage = state.rules.damage
    return condition < damage.full_condition - damage.fire


def _watch_for_raids(state: State, colony: Colony) -> None:
    """A raid stays known once it is seen. It is only ever turned back by a deal or a death that the colony knows of."""
    speed, threats = state.scenario.travel_speed, []
    for sender in state.colonies.values():
        for party in sender.parties:
            steps = party.turning_step - party.step
            if party.target == colony.id and steps > 0 and not party.recalled:
                threat = Threat(sender.id, state.turn - (-steps // speed))
                if colony.chart.visible >> party.cell & 1 or threat in colony.threats:
                    threats.append(threat)
    if any(threat not in colony.threats for threat in threats):
        colony.agenda.alerts.append("raiders are coming")
    colony.threats = tuple(threats)


def _is_about_to_default(state: State, colony: Colony) -> bool:
    """Next turn's output may yet cover it, but that is for the player to judge.

    Workshops and dousing take their share before pacts are paid, and an open offer may be accepted.
    """
    due = colony.affairs.owed(colony.id, state.turn + 1, state.turn + 1)
    if not due:
        return False
    estate, agenda = colony.estate, colony.agenda
    fires = sum(each.burning for each in estate.damaged) * agenda.douse
    uses = [(made.inputs, estate.count[kind]) for kind, made in state.recipes if kind in agenda.staffing]
    for goods, times in (*uses, (extinguishing_cost(state.rules, colony), fires)):
        for resource in goods.keys() & due.keys():
            due[resource] += times * goods[resource]
    return not covers(colony.stock, due)


def _is_addressed(colony: Colony, turn: int) -> bool:
    for waiting in (colony.offers, colony.proposals):
        if waiting and any(each.made_on == turn for each in waiting.values()):
            return True
    if colony.inbox and any(letter.sent_on == turn for letter in colony.inbox):
        return True
    pacts = colony.affairs.pacts
    return bool(pacts) and any(each.made_on == turn and each.recipient == colony.id for each in pacts.values())
