"""Each colony charts what it and its allies can see."""

from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.grid import cells_in
from offworld.worlds.castle.land import Chart, Land, PartySighting
from offworld.worlds.castle.state import State


def look(state: State) -> None:
    land = state.land
    for colony in state.living:
        chart = colony.chart
        visible = colony.estate.sight | colony.glimpsed
        for ally_id in colony.allies:
            ally = state.colonies[ally_id]
            visible |= ally.estate.sight | ally.glimpsed
        if visible != chart.visible:
            _shift_sight(land, chart, visible, state.turn)

        unseen = colony.unseen_changes | land.changed
        if noticed := unseen & visible:
            unseen ^= noticed
            _chart(land, colony, noticed & ~colony.estate.cells)
        colony.unseen_changes = unseen
        chart.parties = []

    charts = [(colony.chart.visible, colony.chart.amounts) for colony in state.living]
    for cell, amount in land.dug.items():
        bit = 1 << cell
        for visible, amounts in charts:
            if visible & bit:
                amounts[cell] = amount
    land.changed, land.dug = 0, {}
    # In seat order, because the order in which colonies act is hidden.
    for colony in state.colonies.values():
        colony.glimpsed = 0
        for party in colony.parties:
            cell = party.route[party.step]
            for watcher in state.living:
                if watcher.chart.visible >> cell & 1 and watcher is not colony:
                    watcher.chart.parties.append(PartySighting(colony.id, party.errand, cell))


def _shift_sight(land: Land, chart: Chart, visible: int, turn: int) -> None:
    kept = visible & chart.visible
    if kept != chart.visible:
        chart.faded.append((turn, chart.visible ^ kept))
    chart.visible = visible
    if kept == visible:
        return
    if revisited := (visible ^ kept) & chart.known & land.deposit_cells:
        for cell in cells_in(revisited):
            chart.amounts[cell] = land.amounts[cell]
    chart.known |= visible
    chart.river = chart.known & land.river
    chart.taken |= chart.river


def _chart(land: Land, colony: Colony, cells: int) -> None:
    chart = colony.chart
    while cells:
        cell = cells.bit_length() - 1
        bit = 1 << cell
        cells ^= bit
        chart.taken |= bit
        if cell in chart.amounts:
            # A deposit's only change after it is first seen is to run out.
            del chart.amounts[cell]
            chart.deposits[land.resources[cell]] ^= bit
        if cell in land.looks:
            seen = chart.structures[cell] = land.looks[cell]
            if seen.kind == "headquarters":
                colony.rivals[seen.owner].home = cell
        elif cell in land.amounts:
            chart.amounts[cell] = land.amounts[cell]
            chart.deposits[land.resources[cell]] |= bit
        else:
            chart.structures.pop(cell, None)
            chart.taken ^= bit
