"""Alien Castle's entry in the registry."""

from functools import lru_cache
from typing import Any

import msgspec

from offworld.core.arrays import Arrays
from offworld.core.episode import OPPONENT_SEATS, Bot, Certificate, Facts, OptionValues, ScoreRange
from offworld.core.errors import unknown
from offworld.core.options import read_options
from offworld.core.streams import Stream
from offworld.exploration.exam import operators_view, sample
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.bots import BOTS
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.certificate import certify
from offworld.worlds.aliencastle.episode import ExaminedMatch
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.hidden_rules import draw_laws
from offworld.worlds.aliencastle.limits import check_catalogue, loosest
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.aliencastle.options import AlienCastleOptions, Terms, resolve
from offworld.worlds.castle import world as castle
from offworld.worlds.castle.engine.map import draw_scenario
from offworld.worlds.castle.engine.score_range import score_range
from offworld.worlds.castle.rules import Scenario

_SEEDS_KEPT = 16


class Version(castle.Version, frozen=True, kw_only=True):
    """A Castle whose `rules` are the rulebook that is shown, and the ways in which a seed may differ from it."""

    catalogue: Catalogue


class AlienCastle:
    """Plays any `Version`. Implements `World` and `Certified` of `core.episode`."""

    summary = "Castle with a rulebook that is partly wrong, where every experiment costs a turn's work."
    demo_worlds = 6
    Options = AlienCastleOptions
    facts = Facts("idle", "scientist", informed_opponents=True)
    demo_players = ("scientist", "literalist")

    def __init__(self, version: Version) -> None:
        check_catalogue(version.rules, version.catalogue)
        self._castle = castle.Castle(version)
        self.version = version
        self.name = version.id.rpartition("-")[0]
        self.id = version.id
        self.catalogue = version.catalogue
        self.default_opponents = version.default_opponents
        self.scenarios = self._castle.scenarios
        self.bots = {bot: summary for bot, (summary, _) in BOTS.items()}
        self.examiner = lru_cache(_SEEDS_KEPT)(self._examiner)

    def seat_names(self, count: int) -> tuple[str, ...]:
        return self._castle.seat_names(count)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        options = read_options(self.Options, given, self.scenarios)
        match = self._castle.resolve({"scenario": options.scenario, "turns": options.turns})
        return match | msgspec.structs.asdict(resolve(options, copies))

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return score_range(loosest(self.version.rules), options["scenario"], options["turns"])

    def start(self, seed: int, options: OptionValues, seats: int) -> ExaminedMatch:
        asked = msgspec.convert(options, Terms)
        examiner, names = self.examiner(seed, asked.split), self.seat_names(seats)
        opponents = options.get(OPPONENT_SEATS, ())
        informed = names if asked.arm == "open-before" else opponents
        match = AlienMatch(examiner.laws, self._scenario(seed, options, seats), seed, seats, informed)
        examined = [seat for seat in names if seat not in opponents and asked.milestones]
        tasks = sample(examiner.tasks, asked.tasks, Stream(seed, "sample")) if examined else []
        return ExaminedMatch(match, examiner, asked, tasks, examined)

    @property
    def array_options(self) -> OptionValues:
        return {"exam": "none"}

    def arrays(self, options: OptionValues, seats: int) -> Arrays:
        return self._castle.arrays({"scenario": options["scenario"]}, seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in BOTS:
            raise unknown("Alien Castle bot", name, BOTS)
        return BOTS[name][1](stream, self.version.rules, self.catalogue)

    def show(self, seed: int, options: OptionValues) -> dict[str, Any]:
        return operators_view(self.examiner(seed, options["split"]))

    def certify(self, seed: int, options: OptionValues) -> Certificate:
        rivals = self.default_opponents
        scenario = self._scenario(seed, options, 1 + len(rivals))
        return certify(self.examiner(seed, options["split"]), scenario, seed, rivals)

    def _examiner(self, seed: int, split: Split) -> CastleExaminer:
        return CastleExaminer(self.catalogue, draw_laws(self.version.rules, self.catalogue, seed, split), seed)

    def _scenario(self, seed: int, options: OptionValues, colonies: int) -> Scenario:
        return draw_scenario(self.version.rules, options["scenario"], seed, colonies, options["turns"])
