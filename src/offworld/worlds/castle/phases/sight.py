"""Each colony charts what it and its allies can see."""

from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.land import Land, PartySighting
from offworld.worlds.castle.state import State


def look(state: State) -> None:
    land = state.land
    # In seat order, because the order in which colonies act is hidden.
    colonies = state.colonies.values()
    parties = [PartySighting(each.id, party.errand, party.cell) for each in colonies for party in each.parties]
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
        if to_chart := to_chart & ~colony.estate.cells:
            _chart(land, colony, to_chart)
        for cell, amount in land.dug.items():
            if visible >> cell & 1:
                chart.amounts[cell] = amount
        if parties or chart.parties:
            chart.parties = [party for party in parties if visible >> party.cell & 1 and party.owner != colony.id]

    land.changed, land.dug = 0, {}
    for colony in state.living:
        colony.glimpsed = 0


def _chart(land: Land, colony: Colony, cells: int) -> None:
    chart = colony.chart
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
        if cell in chart.amounts:
            del chart.amounts[cell]
            chart.deposits[land.resources[cell]] ^= bit
        seen = land.looks.get(cell)
        if seen:
            chart.structures[cell] = seen
            chart.taken |= bit
            if seen.kind == "headquarters":
                colony.rivals[seen.owner].home = cell
        elif chart.taken & bit:
            chart.structures.pop(cell, None)
            chart.taken ^= bit
