"""Each colony charts what it and its allies can see."""

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.land import Chart, PartySighting
from offworld.worlds.castle.engine.state import State


def look(state: State) -> None:
    land = state.land
    for colony in state.living:
        chart, estate = colony.chart, colony.estate
        visible = estate.sight | colony.glimpsed if colony.glimpsed else estate.sight
        if colony.allies:
            for ally_id in colony.allies:
                ally = state.colonies[ally_id]
                visible |= ally.estate.sight | ally.glimpsed
        if chart.parties:
            chart.parties = []
        if visible != chart.visible:
            _shift_sight(state, chart, visible)
            if colony.barred:
                chart.taken |= colony.barred & visible
        elif not land.changed:
            continue

        unseen = colony.unseen_changes | land.changed
        if noticed := unseen & visible:
            unseen ^= noticed
            if own := noticed & estate.cells:
                noticed ^= own
            if noticed:
                _chart(state, colony, noticed)
        colony.unseen_changes = unseen

    if land.dug:
        watchers = state.watchers
        for cell, amount in land.dug.items():
            for chart in watchers[cell]:
                chart.amounts[cell] = amount
        land.dug = {}
    land.changed = 0
    # In seat order, because the order in which colonies act is hidden.
    for colony in state.colonies.values():
        colony.glimpsed = 0
        if colony.parties:
            for party in colony.parties:
                cell = party.route[party.step]
                bit, seen = state.grid.bits[cell], PartySighting(colony.id, party.errand, cell)
                for watcher in state.living:
                    if watcher is not colony and watcher.chart.visible & bit:
                        watcher.chart.parties.append(seen)


def _shift_sight(state: State, chart: Chart, visible: int) -> None:
    land, shifted = state.land, visible ^ chart.visible
    if faded := shifted & chart.visible:
        chart.faded.append((state.turn, faded))
    chart.visible = visible
    deposits = shifted & land.deposit_cells
    while deposits:
        cell = deposits.bit_length() - 1
        deposits ^= state.grid.bits[cell]
        watchers = state.watchers[cell]
        if chart in watchers:
            watchers.remove(chart)
        else:
            watchers.append(chart)
            if cell in chart.amounts:
                chart.amounts[cell] = land.amounts[cell]
    known = chart.known | visible
    if known != chart.known:
        chart.known = known
        chart.river = known & land.river
        chart.taken |= chart.river


def _chart(state: State, colony: Colony, cells: int) -> None:
    land, chart, bits = state.land, colony.chart, state.grid.bits
    looks, amounts, structures = land.looks, chart.amounts, chart.structures
    chart.taken |= cells
    while cells:
        cell = cells.bit_length() - 1
        bit = bits[cell]
        cells ^= bit
        if cell in amounts:
            # A deposit's only change after it is first seen is to run out.
            del amounts[cell]
            chart.deposits[land.resources[cell]] ^= bit
        if cell in looks:
            seen = structures[cell] = looks[cell]
            if seen.kind == "headquarters":
                colony.rivals[seen.owner].home = cell
        elif cell in land.amounts:
            amounts[cell] = land.amounts[cell]
            chart.deposits[land.resources[cell]] |= bit
        else:
            structures.pop(cell, None)
            chart.taken ^= bit & ~colony.barred
