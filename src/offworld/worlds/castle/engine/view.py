"""What one colony may know. Text, maps and bots all start from here, and from nothing else."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource, Stock
from offworld.worlds.castle.basics.grid import Grid, grid_of
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.agenda import Agenda
from offworld.worlds.castle.engine.calendar import Spell
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.combat import forces
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.economy import neglect, stunt, upkeep_due
from offworld.worlds.castle.engine.estate import Estate, Structure
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.moves import Force, Policy, Setting
from offworld.worlds.castle.engine.pacts import Affairs
from offworld.worlds.castle.engine.records import (
    Entry,
    Folk,
    Letter,
    News,
    Offer,
    Party,
    Proposal,
    Result,
    Rival,
    Threat,
)
from offworld.worlds.castle.engine.score import final_scores, parts, winner
from offworld.worlds.castle.engine.state import Ending, State
from offworld.worlds.castle.rules import Rules, Scenario, Weather


class View(Struct, frozen=True, gc=False):
    """It shares the colony's own records, so it is only for reading, and only until the next turn resolves.

    No record in it refers to the state or to another colony. `spells` are those not yet over. `standings` holds every
    colony's score once a match with stages has ended.
    """

    rules: Rules
    scenario: Scenario
    turn: int
    weather: Weather | None
    spells: Sequence[Spell]
    ending: Ending | None
    winner: str | None
    id: str
    home: int
    stock: Stock
    folk: Folk
    estate: Estate
    crew: Crew
    chart: Chart
    policies: Mapping[Policy, Setting]
    policies_free_on: Mapping[Policy, int]
    parties: Sequence[Party]
    rivals: Mapping[str, Rival]
    allies: Sequence[str]
    offers: Mapping[str, Offer]
    offers_out: Sequence[Offer]
    proposals: Mapping[str, Proposal]
    proposals_out: Sequence[Proposal]
    inbox: Sequence[Letter]
    results: Sequence[Result]
    ledger: Sequence[Entry]
    news: Sequence[News]
    raided_on: int
    agenda: Agenda
    affairs: Affairs
    knack: Goods
    growth: int
    unpaid: Sequence[Resource]
    threats: Sequence[Threat]
    standings: Mapping[str, int] | None

    @property
    def weather_turns(self) -> int:
        """How long the weather stays as it is, counting this turn. It is 0 if no spell is to come."""
        if not self.spells:
            return 0
        return (self.spells[0].last + 1 if self.weather else self.spells[0].first) - self.turn

    @property
    def grid(self) -> Grid:
        return grid_of(self.scenario.size)

    @property
    def score(self) -> int:
        return sum(self.score_parts.values())

    @property
    def score_parts(self) -> dict[str, int]:
        """Where a monument ends the match they lack its bonus, which depends on the rivals' scores."""
        points = parts(self.rules, self)
        points["monument"] += self.rules.scoring.monument_bonus * (self.affairs.first_builder == self.id)
        return points

    @property
    def forces(self) -> dict[Force, int]:
        return forces(self.rules.raids, self.folk, self.estate, self.policies["military_posture"])

    @property
    def slots(self) -> int:
        return legality.slots(self.rules, self)

    @property
    def workable(self) -> int:
        return legality.workable(self)

    @property
    def sites(self) -> int:
        return legality.sites(self)

    @property
    def knows_rules(self) -> bool:
        """Whether `rules` and `income` can be relied on."""
        return True

    def is_dry(self, structure: Structure) -> bool:
        return legality.is_dry(self.rules, self.grid, self, structure)

    def income(self) -> Stock:
        """How the rules say this turn changes the stock if the colony only waits, before any is cut to the store.

        Pacts are left out, since they may not be kept.
        """
        rules, weather = self.rules, self.weather
        change = self.crew.output.copy()
        for kind, made in rules.yields.items():
            if made.inputs:
                made.convert(self.crew.staffed[kind], self.stock, change)
        if weather:
            stunt(change, weather)
        if self.unpaid:
            neglect(change, rules, len(self.unpaid))
        if weather:
            change["wood"] -= weather.firewood(self.folk.population)
        upkeep = rules.upkeep and upkeep_due(rules.upkeep, self.crew, self.estate, self.policies["military_posture"])
        for costs in (weather and weather.takes, upkeep):
            for resource, amount in (costs or {}).items():
                change[resource] -= amount
        for resource in SUPPLIES:
            change[resource] -= rules.ration(self.folk.population, self.policies["rationing"] == "tight")
        change["influence"] -= rules.dealings.alliance_upkeep * len(self.allies)
        return change


def view_of(state: State, colony: Colony) -> View:
    return View(
        state.rules,
        state.scenario,
        state.turn,
        state.weather,
        state.spells,
        state.ending,
        winner(state) if state.ending else None,
        colony.id,
        colony.home,
        colony.stock,
        colony.folk,
        colony.estate,
        colony.crew,
        colony.chart,
        colony.policies,
        colony.policies_free_on,
        colony.parties,
        colony.rivals,
        colony.allies,
        colony.offers,
        colony.offers_out,
        colony.proposals,
        colony.proposals_out,
        colony.inbox,
        colony.results,
        colony.ledger,
        colony.news,
        colony.raided_on,
        colony.agenda,
        colony.affairs,
        colony.knack,
        colony.growth,
        colony.unpaid,
        colony.threats,
        final_scores(state) if state.ending and state.rules.stages else None,
    )
