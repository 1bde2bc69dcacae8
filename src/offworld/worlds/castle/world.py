"""Castle's entry in the registry."""

from typing import Any

from offworld.core.arrays import Arrays
from offworld.core.audit import Inquiry, Spread
from offworld.core.episode import Bot, Options, ReferencePlayers, ScoreRange
from offworld.core.errors import UsageError, unknown
from offworld.core.streams import Stream
from offworld.worlds.castle.audit import audit
from offworld.worlds.castle.audit.trials import Game, Lab
from offworld.worlds.castle.bots import BOTS
from offworld.worlds.castle.bounds import score_range
from offworld.worlds.castle.changes import change_rules
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.limits import MOST_TURNS
from offworld.worlds.castle.map import MOST_COLONIES, PROCEDURAL, draw_scenario
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.state import colony_ids

_OPTIONS = ("scenario", "turns", "rules")


class Castle:
    name = "castle"
    id = "castle-v1"
    summary = "Colonies share a map and its scarce resources: build, trade, talk and raid over a long horizon."
    demo_worlds = 20
    default_opponents = ("steward", "trader", "raider")
    demo_players = ("steward", "raider")
    skill_scale: ReferencePlayers | None = ("idle", "planner")

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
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

    def resolve(self, given: Options, copies: bool = True) -> dict[str, Any]:
        """`turns` stays None where the seed decides it. `rules` is there only if it changes something."""
        for key in given:
            if key not in _OPTIONS:
                raise unknown("Castle option", key, _OPTIONS)
        rules, changes = change_rules(self.rules, given.get("rules") or {})
        scenario, turns = given.get("scenario"), given.get("turns")
        if scenario is None:
            scenario = next(iter(self.scenarios))
        if not isinstance(scenario, str) or scenario not in self.scenarios:
            raise unknown("scenario", str(scenario), self.scenarios)
        if turns is None:
            turns = None if scenario == PROCEDURAL else rules.scenarios[scenario].turns
        elif type(turns) is not int or not 1 <= turns <= MOST_TURNS:
            raise UsageError(f"turns must be a whole number from 1 to {MOST_TURNS}, not {turns!r}.")
        return {"scenario": scenario, "turns": turns} | ({"rules": changes} if changes else {})

    def rules_of(self, options: Options) -> Rules:
        return change_rules(self.rules, options["rules"]).rules if "rules" in options else self.rules

    def usual_repeats(self, given: Options) -> int:
        return 1

    def is_one_world(self, options: Options) -> bool:
        return False

    def score_range(self, options: Options) -> ScoreRange:
        return score_range(self.rules_of(options), options["scenario"], options["turns"])

    def start(self, seed: int, options: Options, seats: int) -> Match:
        rules, colonies = self.rules_of(options), len(self.seat_names(seats))
        scenario = draw_scenario(rules, options["scenario"], seed, colonies, options["turns"])
        return Match(rules, scenario, seed, colonies)

    def audit(self, options: Options, depth: int, spread: Spread) -> list[Inquiry]:
        return audit(Lab(Game(self.rules_of(options), self.id), self.default_opponents, depth, spread))

    @property
    def array_options(self) -> Options:
        return {}

    def arrays(self, options: Options, seats: int) -> Arrays:
        # numpy is slow to import, and only training needs it.
        from offworld.worlds.castle.arrays import CastleArrays

        return CastleArrays(self.rules_of(options), options["scenario"], seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in BOTS:
            raise unknown("Castle bot", name, BOTS)
        return BOTS[name][1](stream)
