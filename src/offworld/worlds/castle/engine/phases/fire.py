"""Fires spread to the structures beside them, new ones break out, and all of them burn."""

from collections.abc import Iterator

from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.quirks import Place


def burn(state: State) -> None:
    burning, outbreaks = [], []
    for colony in state.living:
        if colony.estate.damaged:
            for structure in colony.estate.damaged:
                if structure.burning:
                    burning.append(structure)
        if state.turn in colony.fires:
            outbreaks.append(colony)
    if not (burning or outbreaks):
        return
    for source in burning.copy():
        burning += _spread(state, source.cell)
    for colony in outbreaks:
        if victim := _victim(colony, colony.fires[state.turn]):
            burning.append(_ignite(state, victim))
    for structure in burning:
        if state.harm(structure, state.rules.damage.fire):
            state.colonies[structure.owner].news.append(News("fire", f"{structure.kind} {structure.id} burned down"))
    if state.rules.quirks:
        _go_out(state, [structure for structure in burning if structure.condition])


def _go_out(state: State, burning: list[Structure]) -> None:
    """All are judged before any goes out, so that their order does not matter."""
    quirks = state.rules.quirks
    for structure in [each for each in burning if any(quirk.goes_out(_place(state, each)) for quirk in quirks)]:
        structure.burning = False
        state.note_change(structure)


def _spread(state: State, source: int) -> Iterator[Structure]:
    quirks, steps = state.rules.quirks, state.rules.damage.leap or 1
    for quirk in quirks:
        steps = quirk.fire_range(steps)
    cells, leaps = cells_in(state.grid.discs[steps][source]), state.rules.damage.leap
    for cell in sorted(cells, key=lambda cell: state.grid.distance(source, cell)) if leaps else cells:
        neighbour = state.land.structures.get(cell)
        exposed = neighbour and not neighbour.burning and neighbour.kind != "headquarters"
        if (
            neighbour
            and exposed
            and all(each.catches(neighbour.kind, _place(state, neighbour), source) for each in quirks)
        ):
            yield _ignite(state, neighbour)
            if leaps:
                return


def _place(state: State, structure: Structure) -> Place:
    return state.place(state.colonies[structure.owner], structure.cell)


def _victim(colony: Colony, lot: int) -> Structure | None:
    estate = colony.estate
    _headquarters, *finished = estate.structures.values()
    for spared in {*estate.sites, *(each for each in estate.damaged if each.burning)}:
        finished.remove(spared)
    return finished[lot % len(finished)] if finished else None


def _ignite(state: State, structure: Structure) -> Structure:
    structure.burning = True
    owner = state.colonies[structure.owner]
    owner.tally.fires += 1
    owner.news.append(News("fire", f"{structure.kind} {structure.id} caught fire"))
    return structure
