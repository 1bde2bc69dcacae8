"""Building and repair advance by a turn."""

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.state import State


def construct(state: State) -> None:
    for colony in state.living:
        estate = colony.estate
        if estate.sites:
            for site in estate.sites.copy():
                if site not in estate.damaged or site.is_sound(state.rules):
                    site.build_left -= 1
                    if not site.build_left:
                        _finish(state, colony, site)
        if estate.damaged:
            for structure in estate.damaged.copy():
                if structure.repair_left:
                    structure.repair_left -= 1
                    if not structure.repair_left:
                        _restore(state, colony, structure)


def _finish(state: State, colony: Colony, structure: Structure) -> None:
    colony.estate.end_site(structure)
    state.set_to_work(colony, structure)
    colony.news.append(News("building", f"{structure.kind} {structure.id} finished"))
    if structure.kind == "monument" and state.monument_builder is None:
        stages = state.rules.stages
        if stages is None:
            state.monument_builder = colony.id
        elif colony.estate.count["monument"] == stages.count:
            state.monument_builder = colony.id
            for hearer in state.living:
                hearer.affairs.first_builder = colony.id
                hearer.news.append(News("monument", f"{colony.id} is the first to finish its monument"))


def _restore(state: State, colony: Colony, structure: Structure) -> None:
    structure.condition = state.rules.damage.full_condition
    colony.estate.damaged.remove(structure)
    state.note_change(structure)
    colony.news.append(News("building", f"{structure.kind} {structure.id} repaired"))
