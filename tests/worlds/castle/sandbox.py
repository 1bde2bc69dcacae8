"""A small fixed map on which each rule can be tried alone."""

from msgspec.structs import replace

from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.rules.standard import STANDARD

SIZE = 18
HOMES = ((3, 3), (14, 3), (3, 14))
RIVER_X = 6
DEPOSITS = {
    (1, 3): ("food", 50),
    (3, 1): ("wood", 50),
    (3, 6): ("stone", 50),
    (1, 5): ("ore", 50),
    (10, 3): ("wood", 6),
}


def cell(x, y):
    return y * SIZE + x


class Sandbox:
    """Colonies c1, c2 and c3. No fire starts unless a test schedules one, and nobody is born without a house."""

    def __init__(self, scenario="grassland", colonies=3, turns=200, rules=STANDARD, knack=None):
        drawn = Map(
            river=sum(1 << cell(RIVER_X, y) for y in range(SIZE)),
            homes=tuple(cell(*home) for home in HOMES[:colonies]),
            deposits={cell(*place): deposit for place, deposit in DEPOSITS.items()},
            knacks=(knack,) * colonies if knack else (),
        )
        self.state = begin(rules, replace(rules.scenarios[scenario], size=SIZE, turns=turns), drawn, seed=1)
        self.fires = {}
        for name, colony in self.state.colonies.items():
            self.fires[name], colony.fires = colony.fires, {}
            setattr(self, name, colony)

    def turn(self, *actions, **others):
        """Plays one turn with these actions for c1, and returns the codes of its results."""
        resolve(self.state, {"c1": actions, **others})
        return [result.code for result in self.c1.results]

    def wait(self, turns):
        """Nobody goes hungry meanwhile."""
        for _ in range(turns):
            for colony in self.state.living:
                colony.stock.update(food=60, water=60)
            self.turn()

    def place(self, kind, x, y, colony="c1"):
        """A finished structure, free of charge."""
        owner = self.state.colonies[colony]
        structure = self.state.found(owner, kind, cell(x, y), build_turns=0)
        self.state.staff(owner)
        look(self.state)
        return structure

    def people(self, count, colony="c1"):
        folk = self.state.colonies[colony].folk
        folk.population = folk.able = count

    def meet(self, other="c2"):
        assert self.turn(moves.Diplomacy(other, "contact")) == ["ok"]

    def ally(self):
        self.meet()
        self.turn(moves.Diplomacy("c2", "alliance"))
        self.turn(c2=[moves.DiplomacyRespond("p1", True)])

    def view(self, colony="c1"):
        return view_of(self.state, self.state.colonies[colony])


def moved(colony, source):
    """What last turn's ledger says came from, or went to, one source."""
    total = {}
    for entry_source, goods, sign in colony.ledger:
        if entry_source == source:
            for resource, amount in goods.items():
                total[resource] = total.get(resource, 0) + sign * amount
    return {resource: amount for resource, amount in total.items() if amount}


def news(colony):
    return "; ".join(item.text for item in colony.news)
