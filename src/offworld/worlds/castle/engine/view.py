"""What one colony may know. Text, maps and bots all start from here, and from nothing else."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from offworld.worlds.castle.basics.goods import SUPPLIES, Stock
from offworld.worlds.castle.basics.grid import Grid, grid_of
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate, Structure
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.moves import Policy, Setting
from offworld.worlds.castle.engine.records import Entry, Folk, Letter, News, Offer, Party, Proposal, Result, Rival
from offworld.worlds.castle.engine.score import composite, winner
from offworld.worlds.castle.engine.state import Ending, State
from offworld.worlds.castle.rules import Rules, Scenario


class View(Struct, frozen=True, gc=False):
    """It shares the colony's own records, so it is only for reading, and only until the next turn resolves.

    No record in it refers to the state or to another colony. The weather stays as it is for `weather_turns`, counting
    this turn.
    """

    rules: Rules
    scenario: Scenario
    turn: int
    bad_weather: bool
    weather_turns: int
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

    @property
    def grid(self) -> Grid:
        return grid_of(self.scenario.size)

    @property
    def score(self) -> int:
        """Without the monument's bonus, which depends on the rivals' scores."""
        return composite(self.rules, self)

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
        """Whether it is an extractor with no deposit in range."""
        for resource, extractor in self.rules.extractors.items():
            if structure.kind == extractor:
                return not self.chart.deposits[resource] & self.grid.discs[self.rules.extractor_range][structure.cell]
        return False

    def income(self) -> Stock:
        """How the rules say this turn changes the stock if the colony only waits, before any is cut to the store."""
        rules, weather = self.rules, self.scenario.weather
        change = self.crew.output.copy()
        for kind, made in rules.yields.items():
            if made.inputs:
                made.convert(self.crew.staffed[kind], self.stock, change)
        if weather and self.bad_weather:
            change["food"] = change["food"] * weather.farm_percent // 100
            for resource, amount in weather.takes.items():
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
        state.bad_weather,
        state.weather_turns,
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
    )
