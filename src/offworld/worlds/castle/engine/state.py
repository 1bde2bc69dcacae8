"""The whole of a match. It holds no random generator, so a copy plays on exactly as the original does."""

from collections.abc import Callable
from typing import Literal

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import NO_GOODS, Resource, Stock
from offworld.worlds.castle.basics.grid import cells_in, grid_of
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.agenda import Agenda
from offworld.worlds.castle.engine.calendar import Spell, draw_fires, draw_spells
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.crew import Job, rank_of
from offworld.worlds.castle.engine.economy import cells_by_kind, neighbours_bonus
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.land import Chart, Land, Look, Sighting
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.pacts import Dealing
from offworld.worlds.castle.engine.records import Folk, News, Rival
from offworld.worlds.castle.quirks import Day, Place, Toll
from offworld.worlds.castle.rules import Neighbours, Rules, Scenario, Weather

Ending = Literal["monument", "survivor", "extinction", "turns"]


def colony_ids(count: int) -> tuple[str, ...]:
    return tuple(f"c{number}" for number in range(1, count + 1))


class State:
    """`turn` is the one being chosen or resolved, and stays at the last one once there is an `ending`.

    `living` is in the order in which colonies act this turn.
    `watchers` holds, for each deposit, the charts that have it in sight.
    `spells` are those not yet over, and `weather` is the bad weather of this turn, if there is any.
    `dealings` is the operator's log, in the order in which they began.
    Under rules with quirks, `on_day` is told of each colony as production begins.
    """

    def __init__(self, rules: Rules, scenario: Scenario, drawn: Map, seed: int) -> None:
        self.rules = rules
        self.scenario = scenario
        self.seed = seed
        self.grid = grid_of(scenario.size)
        self.land = Land.of(drawn)
        self.watchers: dict[int, list[Chart]] = {cell: [] for cell in drawn.deposits}
        self.riverside = self.grid.around(drawn.river, rules.river_range)
        self.recipes = [(kind, made) for kind, made in rules.yields.items() if made.inputs]
        self._job_terms = {kind: _job_terms(rules, kind) for kind in rules.staffing}
        self.on_day: Callable[[Colony, Day, Toll], None] | None = None
        self.ending: Ending | None = None
        self.monument_builder: str | None = None
        self.colonies: dict[str, Colony] = {}

        self.dealings: list[Dealing] = []
        self.spells: tuple[Spell, ...] = draw_spells(rules, scenario, seed)
        self.weather: Weather | None = None
        self.open_turn(1)
        ids = colony_ids(len(drawn.homes))
        for name, home, knack in zip(ids, drawn.homes, drawn.knacks or [NO_GOODS] * len(ids), strict=True):
            colony = self.colonies[name] = Colony(
                id=name,
                home=home,
                fires=draw_fires(rules, scenario, Stream(seed, "fires", name)),
                stock=dict(rules.starting_stock),
                folk=Folk(rules.people.at_start, rules.people.at_start),
                rivals={other: Rival(other) for other in ids if other != name},
                agenda=Agenda(rules.staffing),
                knack=knack,
            )
            colony.estate.store = rules.store
            if rules.home_range:
                colony.barred = self.grid.around(
                    sum(1 << each for each in drawn.homes if each != home), rules.home_range
                )
                colony.barred &= ~self.grid.discs[rules.home_range][home]
            self.found(colony, "headquarters", home, build_turns=0)
        self.living = Stream(seed, "rotation").shuffled(self.colonies.values())

    def open_turn(self, turn: int) -> None:
        self.turn = turn
        while self.spells and self.spells[0].last < turn:
            self.spells = self.spells[1:]
        self.weather = self.spells[0].weather if self.spells and self.spells[0].first <= turn else None

    def place(self, colony: Colony, cell: int) -> Place:
        return Place(cell, self.grid, self.land.river, colony.home, colony.estate, self.turn)

    def dig(self, cell: int, wanted: int) -> int:
        """Takes what it can from the cell's deposit."""
        amounts = self.land.amounts
        left = amounts.get(cell, 0)
        if left > wanted:
            amounts[cell] = self.land.dug[cell] = left - wanted
            return wanted
        if left:
            self._exhaust(cell)
        return left

    def extract(self, jobs: list[Job], made: Stock) -> None:
        """Digs for each job, and takes out of `made` what the deposits fail to give."""
        amounts, dug = self.land.amounts, self.land.dug
        # A deposit that runs out under one job leaves the next with another deposit, or with none.
        for job in jobs.copy():
            cell = job.deposit
            if cell is not None and (left := amounts[cell] - job.amount) > 0:
                amounts[cell] = dug[cell] = left
            elif job.resource:
                made[job.resource] -= job.amount - (0 if cell is None else self.dig(cell, job.amount))

    def found(self, colony: Colony, kind: Kind, cell: int, build_turns: int) -> Structure:
        land, name = self.land, f"s{colony.estate.founded + 1}"
        structure = Structure(name, colony.id, kind, cell, self.rules.damage.full_condition, build_turns)
        colony.estate.add(structure, self.rules, self.grid)
        land.structures[cell] = structure
        land.looks[cell] = Sighting(colony.id, kind, "unfinished")
        land.changed |= self.grid.bits[cell]
        if not build_turns:
            self.set_to_work(colony, structure)
        return structure

    def remove(self, structure: Structure) -> None:
        colony, cell = self.colonies[structure.owner], structure.cell
        if structure.working:
            self._close(colony, structure)
        colony.estate.remove(structure, self.rules, self.grid)
        del self.land.structures[cell], self.land.looks[cell]
        self.land.changed |= 1 << cell

    def harm(self, structure: Structure, damage: int) -> bool:
        """Returns whether the structure is destroyed, which a headquarters never is. Harm undoes a repair."""
        colony = self.colonies[structure.owner]
        structure.condition = max(0, structure.condition - damage)
        structure.repair_left = 0
        if not structure.condition and structure.kind != "headquarters":
            colony.tally.structures_lost += 1
            self.remove(structure)
            return True
        if structure not in colony.estate.damaged:
            colony.estate.damaged.append(structure)
        self.note_change(structure)
        return False

    def note_change(self, structure: Structure) -> None:
        """Call after changing a structure, so that its effect, its job and its look follow."""
        colony = self.colonies[structure.owner]
        look: Look = "unfinished" if structure.build_left else "standing"
        if not structure.is_sound(self.rules):
            look = "burning" if structure.burning else "damaged"
        if look == "standing" and not structure.working:
            self.set_to_work(colony, structure)
            return
        self.land.looks[structure.cell] = Sighting(colony.id, structure.kind, look)
        self.land.changed |= 1 << structure.cell
        if look != "standing" and structure.working:
            self._close(colony, structure)

    def set_to_work(self, colony: Colony, structure: Structure) -> None:
        """For a structure that is finished and sound, and does not work yet."""
        kind, cell, rules, land = structure.kind, structure.cell, self.rules, self.land
        land.looks[cell] = Sighting(colony.id, kind, "standing")
        land.changed |= self.grid.bits[cell]
        colony.estate.open(structure, rules, self.grid)
        if rules.neighbours:
            colony.crew.fitted_to = None
        if (terms := self._job_terms.get(kind)) is None:
            return
        worth, resource, hands, digs = terms
        crew, deposit = colony.crew, None
        if digs and (deposit := self._deposit_near(cell, digs)) is None:
            return
        amount = 0 if resource is None else self._amount(colony, kind, cell, crew.posts[kind])
        crew.post(Job(kind, cell, rank_of(kind, colony.agenda.staffing), worth, resource, amount, deposit, hands))

    def staff(self, colony: Colony) -> None:
        """Call when the crew is not fitted to the able people."""
        crew = colony.crew
        if crew.fitted_to is None and self.rules.neighbours:
            self._rate_by_neighbours(colony, self.rules.neighbours)
        elif crew.thinned and self.rules.falloff:
            counts = dict.fromkeys(crew.thinned, 0)
            for place, job in enumerate(crew.jobs):
                if job.kind in counts and job.resource:
                    crew.rate(place, self._amount(colony, job.kind, job.cell, counts[job.kind]))
                    counts[job.kind] += 1
        crew.thinned = ()
        crew.fit(colony.folk.able)

    def _rate_by_neighbours(self, colony: Colony, neighbours: Neighbours) -> None:
        cells = cells_by_kind(each for each in colony.estate.structures.values() if each.working)
        discs, counts = self.grid.discs[neighbours.steps], dict.fromkeys(self.rules.staffing, 0)
        for place, job in enumerate(colony.crew.jobs):
            if job.resource:
                bonus = neighbours_bonus(neighbours.effects.get(job.kind, {}), discs[job.cell], cells)
                colony.crew.rate(place, self._amount(colony, job.kind, job.cell, counts[job.kind], bonus))
                counts[job.kind] += 1

    def _amount(self, colony: Colony, kind: Kind, cell: int, before: int, bonus: int = 0) -> int:
        return self.rules.amount(kind, kind == "farm" and self.riverside >> cell & 1 > 0, colony.knack, before, bonus)

    def _close(self, colony: Colony, structure: Structure) -> None:
        colony.estate.close(structure, self.rules, self.grid)
        colony.crew.cancel(structure.cell)
        if self.rules.neighbours:
            colony.crew.fitted_to = None

    def _exhaust(self, cell: int) -> None:
        """A spent deposit leaves free land. Its extractors turn to another in range, or run dry."""
        land = self.land
        resource = land.resources[cell]
        del land.amounts[cell]
        land.dug.pop(cell, None)
        bit = self.grid.bits[cell]
        land.deposits[resource] ^= bit
        land.deposit_cells ^= bit
        land.changed |= bit
        for near in cells_in(self.grid.discs[self.rules.extractor_range][cell]):
            if near in land.structures:
                colony = self.colonies[land.structures[near].owner]
                crew = colony.crew
                if (job := crew.by_cell.get(near)) and job.deposit == cell:
                    deposit = self._deposit_near(near, resource)
                    if deposit is None:
                        crew.cancel(near)
                        if self.rules.queueing:
                            colony.news.append(News("building", f"a {job.kind} ran dry"))
                    job.deposit = deposit

    def _deposit_near(self, cell: int, resource: Resource) -> int | None:
        in_range = self.grid.discs[self.rules.extractor_range][cell] & self.land.deposits[resource]
        return in_range.bit_length() - 1 if in_range else None


def _job_terms(rules: Rules, kind: Kind) -> tuple[int, Resource | None, int, Resource | None]:
    """A job's worth, resource and hands, and the deposit it needs. What is made from inputs is no steady output."""
    made = rules.yields.get(kind)
    resource = made.resource if made and not made.inputs else None
    digs = resource if resource and rules.extractors.get(resource) == kind else None
    return rules.worth(rules.costs[kind]), resource, rules.hands(kind), digs
