"""Castle's entry in the registry."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from offworld.core.arrays import Arrays
from offworld.core.audit import Inquiry, Spread
from offworld.core.episode import Bot, Facts, OptionValues, ScoreRange
from offworld.core.errors import UsageError, unknown
from offworld.core.explanation import Findings, SeatedBot
from offworld.core.options import read_options
from offworld.core.streams import Stream
from offworld.worlds.castle.bots import Cast
from offworld.worlds.castle.engine.map import MOST_COLONIES, PROCEDURAL, draw_scenario
from offworld.worlds.castle.engine.score_range import score_range
from offworld.worlds.castle.engine.state import colony_ids
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.options import CastleOptions, LevelledCastleOptions
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.variety import draw_rules

if TYPE_CHECKING:
    from offworld.worlds.castle.audit.trials import Lab


class Level(NamedTuple):
    summary: str
    rules: Rules


class Version(Struct, frozen=True, kw_only=True):
    """All that tells one version of Castle from another. With `levels`, the `rules` are those of the default one."""

    id: str
    rules: Rules
    default_opponents: tuple[str, ...]
    bots: Cast
    scenarios: Mapping[str, str]
    demo_players: tuple[str, str]
    levels: Mapping[int, Level] = {}


class Castle:
    """Plays any `Version`."""

    name = "castle"
    summary = "Colonies share a map and its scarce resources: build, trade, talk and raid over a long horizon."
    demo_worlds = 20

    def __init__(self, version: Version) -> None:
        self.version = version
        self.id = version.id
        self.rules = version.rules
        self.default_opponents = version.default_opponents
        self.demo_players = version.demo_players
        self.bots = {name: summary for name, (summary, _) in version.bots.items()}
        self.scenarios = {
            **version.scenarios,
            PROCEDURAL: "The seed picks the biome, size, length, density and fire period.",
        }
        levels = {number: each.summary for number, each in version.levels.items()}
        self.facts = Facts("idle", "planner", levels=levels, abilities=("planning",), practice={"turns": 8}, par=1000)
        self.Options = LevelledCastleOptions if version.levels else CastleOptions

    def seat_names(self, count: int) -> tuple[str, ...]:
        if not 1 <= count <= MOST_COLONIES:
            raise UsageError(f"Castle seats 1 to {MOST_COLONIES} colonies, not {count}.")
        return colony_ids(count)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        """`turns` stays None where the seed decides it. `rules` is there only if it changes something."""
        options = read_options(self.Options, given, self.scenarios)
        level = self._level(getattr(options, "level", None))
        rules, changes = change_rules(self.rules_of(level), options.rules or {})
        scenario = str(options.scenario)
        turns = options.turns or (None if scenario == PROCEDURAL else rules.scenarios[scenario].turns)
        return {"scenario": scenario, "turns": turns} | level | ({"rules": changes} if changes else {})

    def _level(self, asked: int | None) -> dict[str, int]:
        levels = self.version.levels
        if asked is None:
            default = next((number for number, each in levels.items() if each.rules is self.rules), None)
            return {"level": default} if default else {}
        if asked not in levels:
            raise unknown("level", str(asked), map(str, levels))
        return {"level": asked}

    def rules_of(self, options: OptionValues) -> Rules:
        """Before a seed has varied them."""
        rules = self.version.levels[options["level"]].rules if "level" in options else self.rules
        return change_rules(rules, options["rules"]).rules if "rules" in options else rules

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return score_range(self.rules_of(options), options["scenario"], options["turns"])

    def start(self, seed: int, options: OptionValues, seats: int) -> Match:
        rules, colonies = draw_rules(self.rules_of(options), seed), len(self.seat_names(seats))
        scenario = draw_scenario(rules, options["scenario"], seed, colonies, options["turns"])
        return Match(rules, scenario, seed, colonies)

    def audit(self, options: OptionValues, depth: int, spread: Spread) -> list[Inquiry]:
        from offworld.worlds.castle.audit import audit

        return audit(self.lab(options, spread, depth))

    def lab(self, options: OptionValues, spread: Spread, depth: int = 1) -> "Lab":
        from offworld.worlds.castle.audit.trials import Game, Lab

        return Lab(Game(self.rules_of(options), self.id, self.version.bots), self.default_opponents, depth, spread)

    def explain(self, episode: Match, seat: str, bots: Mapping[str, SeatedBot]) -> Findings:
        from offworld.worlds.castle.review import review

        return review(episode.opening_state(), [moves for moves, _ in episode.turns()], seat, bots)

    @property
    def array_options(self) -> OptionValues:
        return {}

    def arrays(self, options: OptionValues, seats: int) -> Arrays:
        # numpy is slow to import, and only training needs it.
        from offworld.worlds.castle.arrays import CastleArrays

        return CastleArrays(self.rules_of(options), options["scenario"], seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in self.bots:
            raise unknown("Castle bot", name, self.bots)
        return self.version.bots[name][1](stream)
