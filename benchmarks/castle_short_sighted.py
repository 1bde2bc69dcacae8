"""The bot of the Foresight check. Unlike a real player it is handed the state, and tries its moves on copies."""

import copy
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import SUPPLIES, covers
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.score import composite, stock_worth
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View


class ShortSighted:
    """Plays the move after which its composite is highest if the rivals wait. Ties go to stock, then to fewer actions.

    It tries every sequence of the `candidates`, which leave out only what cannot raise the composite within a turn or
    is no better than another candidate.
    """

    state: State

    def __init__(self, stream: Stream) -> None:
        pass

    def decide(self, view: View) -> moves.Move:
        actions = list(candidates(view))
        sequences = [move for length in range(view.slots + 1) for move in product(actions, repeat=length)]
        return max(sequences, key=judge(self.state, view))


def judge(state: State, view: View) -> Callable[[moves.Move], tuple[int, int]]:
    """Gives a move's composite and stock. The rivals are copied only when there are dealings with them."""
    dealings = view.allies or view.offers or view.proposals or view.chart.parties
    snapshot = pickle.dumps((state.living if dealings else [state.colonies[view.id]], state.land))

    def outcome(move: moves.Move) -> tuple[int, int]:
        trial = copy.copy(state)
        trial.living, trial.land = pickle.loads(snapshot)
        trial.colonies = {colony.id: colony for colony in trial.living}
        trial.watchers = defaultdict(list)
        if not dealings:
            trial.land.structures = {
                cell: each for cell, each in trial.land.structures.items() if each.owner == view.id
            }
        resolve(trial, {view.id: move})
        return composite(state.rules, trial.colonies[view.id]), stock_worth(state.rules, trial.colonies[view.id])

    return outcome


def candidates(view: View) -> Iterator[moves.Action]:
    """Nothing is built or repaired within a turn, and a party's first steps show no more than the headquarters sees."""
    yield from _gathers(view)
    yield from _lookouts(view)
    if view.turn >= view.policies_free_on["rationing"]:
        if view.policies["rationing"] == "tight":
            yield moves.SetPolicy("rationing", "normal")
        elif any(_runs_low(view, resource) for resource in SUPPLIES):
            yield moves.SetPolicy("rationing", "tight")
    if view.chart.parties and view.policies["military_posture"] != "defensive":
        yield moves.SetPolicy("military_posture", "defensive")
    yield from (moves.TradeRespond(offer_id, True) for offer_id in view.offers)
    yield from (moves.DiplomacyRespond(proposal_id, True) for proposal_id in view.proposals)
    for structure in view.estate.damaged:
        if structure.burning:
            yield moves.Extinguish(structure.id)
            yield moves.Demolish(structure.id)
    # Pulling down a cheap workplace frees its worker for a dearer one.
    if len(view.crew.jobs) > view.folk.able:
        staffed = {job.cell for job in view.crew.jobs[: view.folk.able]}
        one_of_each = {each.kind: each.id for each in view.estate.structures.values() if each.cell in staffed}
        yield from map(moves.Demolish, one_of_each.values())


def _gathers(view: View) -> Iterator[moves.Action]:
    """From the fullest deposit, and the next if that may run out. Food and water have no worth but what they avert."""
    chart, rules = view.chart, view.rules
    for resource, cells in (*chart.deposits.items(), ("water", chart.river)):
        if resource in SUPPLIES and not _runs_low(view, resource):
            continue
        for cell in sorted(cells_in(cells & view.workable), key=lambda cell: -chart.amounts.get(cell, 0))[: view.slots]:
            yield moves.Gather(*view.grid.xy(cell))
            if resource == "water" or chart.amounts[cell] >= rules.gather * view.slots:
                break


def _runs_low(view: View, resource: str) -> bool:
    """Whether the turn could end in a shortfall, or without the reserve for a birth."""
    rules, population, weather = view.rules, view.folk.population, view.scenario.weather
    wanted = rules.ration(population, tight=False) + rules.raids.loot.get(resource, 0) * bool(view.chart.parties)
    if population < view.estate.housing or view.estate.sites:
        wanted += rules.people.growth_reserve * population + (weather.takes.get(resource, 0) if weather else 0)
    return view.stock[resource] < wanted


def _lookouts(view: View) -> Iterator[moves.Action]:
    """A building site sees at once, whatever its kind. These are the cheapest, where they add the most cells."""
    rules, known, sites = view.rules, view.chart.known, cells_in(view.sites)
    affordable = [kind for kind in BUILDABLE if covers(view.stock, rules.costs[kind])]
    discs = view.grid.discs[rules.sight.structure]
    for _ in range(view.slots if affordable and sites else 0):
        shown = {cell: (discs[cell] & ~known).bit_count() for cell in sites}
        best = max(sites, key=shown.__getitem__)
        if not shown[best]:
            return
        yield moves.Build(min(affordable, key=lambda kind: rules.worth(rules.costs[kind])), *view.grid.xy(best))
        known |= discs[best]
