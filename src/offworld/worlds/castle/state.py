"""The whole of a match. It holds no random generator, so a copy plays on exactly as the original does."""

from typing import Literal

from offworld.core.streams import Stream
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.crew import Crew, assign
from offworld.worlds.castle.estate import Structure
from offworld.worlds.castle.grid import grid_of
from offworld.worlds.castle.land import Land
from offworld.worlds.castle.map import Map
from offworld.worlds.castle.records import Folk, Rival
from offworld.worlds.castle.rules import Kind, Rules, Scenario

Ending = Literal["monument", "survivor", "extinction", "turns"]


def colony_ids(count: int) -> tuple[str, ...]:
    return tuple(f"c{number}" for number in range(1, count + 1))


class State:
    """`turn` is the one being chosen or resolved, and stays at the last one once there is an `ending`.

    `living` is in the order in which colonies act this turn.
    """

    def __init__(self, rules: Rules, scenario: Scenario, drawn: Map, seed: int) -> None:
        self.rules = rules
        self.scenario = scenario
        self.seed = seed
        self.grid = grid_of(scenario.size)
        self.land = Land.of(drawn)
        self.riverside = self.grid.around(drawn.river, rules.river_range)
        self.turn = 1
        self.ending: Ending | None = None
        self.monument_builder: str | None = None
        self.colonies: dict[str, Colony] = {}

        schedule = Stream(seed, "schedule")
        weather = scenario.weather
        self.first_spell = schedule.between(weather.length + 1, weather.period) if weather else 0
        ids = colony_ids(len(drawn.homes))
        for name, home in zip(ids, drawn.homes, strict=True):
            colony = self.colonies[name] = Colony(
                id=name,
                home=home,
                first_fire=scenario.fire_period // 2 + schedule.between(1, scenario.fire_period),
                stock=dict(rules.starting_stock),
                folk=Folk(rules.people.at_start, rules.people.at_start),
                rivals={other: Rival(other) for other in ids if other != name},
            )
            colony.estate.store = rules.store
            self.found(colony, "headquarters", home, build_turns=0)
        self.living = Stream(seed, "rotation").shuffled(self.colonies.values())

    def spell(self) -> tuple[bool, int]:
        """Whether the weather is bad this turn, and for how many turns, counting this one, it stays as it is."""
        weather = self.scenario.weather
        if weather is None:
            return False, 0
        if self.turn < self.first_spell:
            return False, self.first_spell - self.turn
        day = (self.turn - self.first_spell) % weather.period
        return (True, weather.length - day) if day < weather.length else (False, weather.period - day)

    def crew(self, colony: Colony) -> Crew:
        """The colony's crew, assigned again if that could change it."""
        crew, able = colony.crew, colony.folk.able
        if crew.stale or able < crew.workers or (crew.vacancies and able > crew.workers):
            crew = colony.crew = assign(colony.estate, able, self.land, self.riverside, self.rules, self.grid)
        return crew

    def dig(self, cell: int, wanted: int) -> int:
        """Takes from a deposit. When it runs out, the extractors on it look for another."""
        land = self.land
        taken = land.take(cell, wanted)
        if cell not in land.amounts:
            beside = self.grid.discs[self.rules.extractor_range][cell]
            for colony in self.living:
                if colony.estate.cells & beside:
                    colony.crew.stale = True
        return taken

    def found(self, colony: Colony, kind: Kind, cell: int, build_turns: int) -> Structure:
        name = f"s{colony.estate.founded + 1}"
        structure = Structure(name, colony.id, kind, cell, self.rules.damage.full_condition, build_turns)
        colony.estate.add(structure, self.rules, self.grid)
        self.land.structures[cell] = structure
        self.land.marked |= 1 << cell
        self.land.changed |= 1 << cell
        return structure

    def remove(self, structure: Structure) -> None:
        del self.colonies[structure.owner].estate.structures[structure.id]
        del self.land.structures[structure.cell]
        self.note_change(structure)

    def note_change(self, structure: Structure) -> None:
        """Call after changing a structure, so that its owner's estate and everyone's chart follow."""
        colony = self.colonies[structure.owner]
        colony.estate.survey(self.rules, self.grid)
        colony.crew.stale = True
        self.land.changed |= 1 << structure.cell

    def harm(self, structure: Structure, damage: int) -> bool:
        """Returns whether the structure is destroyed, which a headquarters never is. Harm undoes a repair."""
        structure.condition = max(0, structure.condition - damage)
        structure.repair_left = 0
        if structure.condition or structure.kind == "headquarters":
            self.note_change(structure)
            return False
        self.colonies[structure.owner].tally.structures_lost += 1
        self.remove(structure)
        return True
