"""Castle's entry in the registry."""

from typing import Any

from msgspec import Struct

from offworld.core.arrays import Arrays
from offworld.core.audit import Inquiry, Spread
from offworld.core.episode import Bot, Facts, OptionValues, ScoreRange
from offworld.core.errors import UsageError, unknown
from offworld.core.options import read_options
from offworld.core.streams import Stream
from offworld.worlds.castle.audit import audit
from offworld.worlds.castle.audit.trials import Game, Lab
from offworld.worlds.castle.bots import BOTS
from offworld.worlds.castle.engine.map import MOST_COLONIES, PROCEDURAL, draw_scenario
from offworld.worlds.castle.engine.score_range import score_range
from offworld.worlds.castle.engine.state import colony_ids
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.options import CastleOptions
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.rules.changes import change_rules


class Version(Struct, frozen=True, kw_only=True):
    """All that tells one version of Castle from another."""

    id: str
    rules: Rules
    default_opponents: tuple[str, ...]


class Castle:
    """Plays any `Version`."""

    name = "castle"
    summary = "Colonies share a map and its scarce resources: build, trade, talk and raid over a long horizon."
    demo_worlds = 20
    demo_players = ("steward", "raider")
    facts = Facts("idle", "planner")
    Options = CastleOptions

    def __init__(self, version: Version) -> None:
        self.id = version.id
        self.rules = version.rules
        self.default_opponents = version.default_opponents
        self.bots = {name: summary for name, (summary, _) in BOTS.items()}
        self.scenarios = {
            "grassland": "Mild weather on a small map.",
            "desert": "Droughts take water, and food and wood are scarce.",
            "snow": "Storms take wood, stunt farms and bring sickness; travel is slow.",
            PROCEDURAL: "The seed picks the biome, size, length, density and fire period.",
        }

    def seat_names(self, count: int) -> tuple[str, ...]:
        if not 1 <= count <= MOST_COLONIES:
            raise UsageError(f"Castle seats 1 to {MOST_COLONIES} colonies, not {count}.")
        return colony_ids(count)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        """`turns` stays None where the seed decides it. `rules` is there only if it changes something."""
        options = read_options(CastleOptions, given, self.scenarios)
        rules, changes = change_rules(self.rules, options.rules or {})
        scenario = str(options.scenario)
        turns = options.turns or (None if scenario == PROCEDURAL else rules.scenarios[scenario].turns)
        return {"scenario": scenario, "turns": turns} | ({"rules": changes} if changes else {})

    def rules_of(self, options: OptionValues) -> Rules:
        return change_rules(self.rules, options["rules"]).rules if "rules" in options else self.rules

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return score_range(self.rules_of(options), options["scenario"], options["turns"])

    def start(self, seed: int, options: OptionValues, seats: int) -> Match:
        rules, colonies = self.rules_of(options), len(self.seat_names(seats))
        scenario = draw_scenario(rules, options["scenario"], seed, colonies, options["turns"])
        return Match(rules, scenario, seed, colonies)

    def audit(self, options: OptionValues, depth: int, spread: Spread) -> list[Inquiry]:
        return audit(Lab(Game(self.rules_of(options), self.id), self.default_opponents, depth, spread))

    @property
    def array_options(self) -> OptionValues:
        return {}

    def arrays(self, options: OptionValues, seats: int) -> Arrays:
        # numpy is slow to import, and only training needs it.
        from offworld.worlds.castle.arrays import CastleArrays

        return CastleArrays(self.rules_of(options), options["scenario"], seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in BOTS:
            raise unknown("Castle bot", name, BOTS)
        return BOTS[name][1](stream)
