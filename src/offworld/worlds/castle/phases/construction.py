"""Building and repair advance by a turn."""

from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.estate import Structure
from offworld.worlds.castle.records import News
from offworld.worlds.castle.state import State


def construct(state: State) -> None:
    for colony in state.living:
        if not colony.estate.in_progress:
            continue
        for structure in tuple(colony.estate.in_progress):
            if structure.build_left and structure.is_sound(state.rules):
                structure.build_left -= 1
                if not structure.build_left:
                    _finish(state, colony, structure)
            if structure.repair_left:
                structure.repair_left -= 1
                if not structure.repair_left:
                    structure.condition = state.rules.damage.full_condition
                    state.note_change(structure)
                    colony.news.append(News("building", f"{structure.kind} {structure.id} is repaired"))


def _finish(state: State, colony: Colony, structure: Structure) -> None:
    if not structure.repair_left:
        colony.estate.in_progress.remove(structure)
    colony.estate.open(structure, state.rules, state.grid)
    colony.crew.stale |= structure.kind in state.rules.staffing
    state.land.changed |= 1 << structure.cell
    colony.news.append(News("building", f"{structure.kind} {structure.id} is finished"))
    if structure.kind == "monument" and state.monument_builder is None:
        state.monument_builder = colony.id
