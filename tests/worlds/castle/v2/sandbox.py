"""The sandbox with every mechanic of castle-v2, at numbers that no tuning of the levels changes."""

from msgspec.structs import replace

from offworld.worlds.castle import V2
from offworld.worlds.castle.engine.calendar import Spell
from offworld.worlds.castle.engine.moves import Orders, PactOffer, PactRespond, Queued, Standing
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.rules import Weather
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.text.observation import observation
from offworld.worlds.castle.world import Castle
from tests.worlds.castle import sandbox

WINTER = Weather("winter", period=26, length=6, takes={}, farm_percent=0, people_per_wood=3)
DROUGHT = Weather("drought", period=36, length=6, takes={}, farm_percent=50, well_percent=0)

_TUNED = V2.rules
RULES = change_rules(
    replace(
        STANDARD,
        people=replace(STANDARD.people, growth=replace(_TUNED.people.growth, most_a_turn=3, per_birth=8)),
        raids=replace(STANDARD.raids, luck=replace(_TUNED.raids.luck, point_percent=100, upset_percent=0)),
        upkeep=replace(
            _TUNED.upkeep,
            jobs_per_unit={"wood": 5, "tools": 6},
            barracks={"food": 2},
            posture={"food": 1},
            loss_percent=25,
        ),
        stages=replace(_TUNED.stages, count=2, points=70),
        pacts=replace(_TUNED.pacts, most_terms=4, most_with_rival=3, excuse_turns=5, unfound_loss_percent=30),
        queueing=replace(_TUNED.queueing, longest_queue=12, longest_wait=10, notice_turns=3),
        rivals=_TUNED.rivals,
    ),
    {
        "starting_stock": {"food": 500, "water": 500, "wood": 100, "stone": 100},
        "store": 1000,
        "bare_gather_percent": 100,
        "falloff": 2,
        "yields": {"farm": {"amount": 4}, "well": {"amount": 4}, "lumber_camp": {"amount": 4}},
        "costs": {"monument": {"wood": 10, "stone": 10, "ore": 0, "tools": 0, "influence": 0}},
        "build_turns": {"monument": 2},
        "people": {"per_victim": 4},
        "damage": {"leap": 3},
        "raids": {"truce_turns": 0, "loot_percent": 10, "most_barracks": 2},
        "scoring": {
            "stock_divisor": 10,
        },
    },
).rules
WORLD = Castle(replace(V2, rules=RULES, levels={}))


class Sandbox(sandbox.Sandbox):
    """Food and water last for 250 turns, the weather is mild, and a raid with the greater attack always wins."""

    def __init__(self, changes="", **options):
        super().__init__(rules=change_rules(RULES, changes).rules, **options)

    def weather(self, weather, first, last):
        self.state.spells = (Spell(weather, first, last),)
        self.state.open_turn(self.state.turn)

    def sleep(self, *actions, **others):
        """Plays these moves, and then on until c1 is asked. Returns the turn that it is asked for."""
        self.turn(*actions, **others)
        while not (self.c1.agenda.is_asked or self.state.ending):
            resolve(self.state, {})
        return self.state.turn

    def skip(self, turns):
        for _ in range(turns):
            self.turn()

    def put_first(self, name):
        """That colony acts first in this turn."""
        self.state.living.sort(key=lambda colony: colony.id != name)

    def arm(self, raider="c1", target="c2"):
        """Between c1 and c2, a raid then arrives on its fourth turn and wins."""
        colony = self.state.colonies[raider]
        colony.policies["military_posture"] = "expansionist"
        colony.rivals[target].home = self.state.colonies[target].home

    def offer(self, *terms):
        """From c1 to c2, once they have met. It takes a turn."""
        assert self.turn(PactOffer("c2", terms)) == ["ok"]
        return list(self.c1.affairs.pacts.values())[-1]

    def agree(self, *terms):
        """It takes two turns."""
        pact = self.offer(*terms)
        self.turn(c2=[PactRespond(pact.id, True)])
        assert pact.agreed_on
        return pact

    def shown(self, colony="c1"):
        return "\n".join(observation(self.view(colony)))


def orders(*queue, until=0, **standing):
    """Takes plain actions too. Without any, the queue stays as it is."""
    queued = [each if isinstance(each, Queued) else Queued(each) for each in queue]
    return Orders(queued or None, until, Standing(**standing) if standing else None)


def verdicts(pact):
    return [promise.verdict for promise in pact.promises]


def record(colony):
    return colony.affairs.record.kept, colony.affairs.record.broken


def codes(colony):
    return [result.code for result in colony.results]
