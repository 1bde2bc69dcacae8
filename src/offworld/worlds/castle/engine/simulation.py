"""A state made from a view alone, on which a player can try things out."""

from collections.abc import Mapping
from copy import copy

from msgspec.structs import replace

from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.copying import copy_agenda, copy_chart
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View


def imagine(view: View, guesses: Mapping[int, tuple[Resource, int]] | None = None) -> State:
    """The colony alone on the land that it remembers, at the same turn and under `view.rules`.

    Unseen cells are bare, but for any `guesses` of a deposit, and no new fire breaks out. Rivals' structures only take
    up room, offers, pacts and alliances are off, and raiders come home with what they carry. The colony and its
    structures keep their ids, and playing on the result changes nothing in the view.
    """
    chart = view.chart
    deposits = {
        cell: (resource, chart.amounts[cell]) for resource, cells in chart.deposits.items() for cell in cells_in(cells)
    }
    deposits.update(guesses or {})
    state = State(view.rules, view.scenario, Map(chart.river, (view.home,), deposits, (view.knack,)), seed=0)
    state.spells, state.monument_builder = tuple(view.spells), view.affairs.first_builder
    state.open_turn(view.turn)

    (colony,) = state.living
    state.colonies = {view.id: colony}
    colony.id, colony.fires, colony.raided_on = view.id, {}, view.raided_on
    colony.stock, colony.folk = view.stock.copy(), copy(view.folk)
    colony.policies, colony.policies_free_on = dict(view.policies), dict(view.policies_free_on)
    colony.parties = [replace(party, target=None) for party in view.parties]
    colony.agenda = copy_agenda(view.agenda)
    colony.growth, colony.unpaid = view.growth, tuple(view.unpaid)
    colony.affairs.first_builder = view.affairs.first_builder
    _rebuild(state, colony, view)
    for offer in view.offers_out:
        colony.gain("trade", offer.give)
    _remember(state, colony, chart)
    return state


def _rebuild(state: State, colony: Colony, view: View) -> None:
    estate = colony.estate
    (headquarters,) = estate.structures.values()
    headquarters.owner = colony.id
    for known in view.estate.structures.values():
        structure = headquarters
        if known.id != headquarters.id:
            estate.founded = int(known.id.removeprefix("s")) - 1
            structure = state.found(colony, known.kind, known.cell, known.build_left or 1)
            if not known.build_left:
                structure.build_left = 0
                estate.end_site(structure)
        structure.condition, structure.repair_left = known.condition, known.repair_left
        structure.burning = known.burning
    estate.founded = view.estate.founded
    estate.damaged = [estate.structures[known.id] for known in view.estate.damaged]
    # Among jobs of one kind, the first that opened is the first to be staffed.
    for cell in dict.fromkeys([*(job.cell for job in view.crew.jobs), *state.land.structures]):
        state.note_change(state.land.structures[cell])
    state.staff(colony)


def _remember(state: State, colony: Colony, chart: Chart) -> None:
    colony.chart = copy_chart(chart)
    colony.chart.parties = []
    for cell in cells_in(chart.visible & state.land.deposit_cells):
        state.watchers[cell].append(colony.chart)
    state.land.changed, colony.unseen_changes = 0, state.land.deposit_cells & ~chart.known
