"""Each colony charts what it and its allies can see."""

from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.estate import Structure
from offworld.worlds.castle.land import PartySighting, Sighting
from offworld.worlds.castle.state import State


def look(state: State) -> None:
    land = state.land
    parties = [PartySighting(each.id, party.errand, party.cell) for each in state.living for party in each.parties]
    # Sorted, because the order in which colonies act is hidden.
    parties.sort(key=lambda party: party.owner)
    for colony in state.living:
        chart = colony.chart
        visible = colony.estate.sight | colony.glimpsed
        for ally_id in colony.allies:
            ally = state.colonies[ally_id]
            visible |= ally.estate.sight | ally.glimpsed

        to_chart = visible & land.changed
        if visible != chart.visible:
            both = visible & chart.visible
            to_chart |= (visible ^ both) & land.marked
            if both != chart.visible:
                chart.faded.append((state.turn, chart.visible ^ both))
            chart.visible = visible
            chart.known |= visible
            chart.river = chart.known & land.river
            chart.taken |= chart.river
        if to_chart:
            _chart(state, colony, to_chart)
        if parties or chart.parties:
            chart.parties = [party for party in parties if party.owner != colony.id and visible >> party.cell & 1]

    land.changed = 0
    for colony in state.living:
        colony.glimpsed = 0


def _chart(state: State, colony: Colony, cells: int) -> None:
    land, chart = state.land, colony.chart
    while cells:
        cell = cells.bit_length() - 1
        bit = 1 << cell
        cells ^= bit
        if cell in land.amounts:
            if cell not in chart.amounts:
                chart.deposits[land.resources[cell]] |= bit
                chart.taken |= bit
            chart.amounts[cell] = land.amounts[cell]
            continue
        if chart.amounts.pop(cell, 0):
            chart.deposits[land.resources[cell]] ^= bit
        structure = land.structures.get(cell)
        if structure and structure.owner != colony.id:
            chart.structures[cell] = _sighting(state, structure)
            chart.taken |= bit
            if structure.kind == "headquarters":
                colony.rivals[structure.owner].home = cell
        elif chart.taken & bit:
            chart.structures.pop(cell, None)
            chart.taken ^= bit


def _sighting(state: State, structure: Structure) -> Sighting:
    if structure.burning:
        return Sighting(structure.owner, structure.kind, "burning")
    if not structure.is_sound(state.rules):
        return Sighting(structure.owner, structure.kind, "damaged")
    return Sighting(structure.owner, structure.kind, "unfinished" if structure.build_left else "standing")
