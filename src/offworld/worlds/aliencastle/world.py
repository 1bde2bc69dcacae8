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
from offworld.worlds.aliencastle import terms
from offworld.worlds.aliencastle.bots import BOTS
from offworld.worlds.aliencastle.catalogue import CATALOGUE
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.certificate import certify
from offworld.worlds.aliencastle.episode import ExaminedMatch
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.laws import draw_laws
from offworld.worlds.aliencastle.limits import LOOSEST, check_catalogue
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.castle import WORLD as CASTLE
from offworld.worlds.castle.bounds import score_range
from offworld.worlds.castle.map import draw_scenario
from offworld.worlds.castle.rules import Scenario
from offworld.worlds.castle.standard import STANDARD
from offworld.worlds.castle.world import Castle

_WORLDS_KEPT = 16


class AlienCastle:
    """Implements `World` and `Certified` of `core.episode`. Another catalogue needs another name."""

    summary = "Castle with a rulebook that is partly wrong, where every experiment costs a turn's work."
    demo_worlds = 6
    Options = terms.AlienCastleOptions
    facts = Facts("idle", "scientist", informed_opponents=True)
    default_opponents = CASTLE.default_opponents
    demo_players = ("scientist", "literalist")
    scenarios = CASTLE.scenarios

    def __init__(self, world_id: str = "aliencastle-v1", catalogue: Catalogue = CATALOGUE) -> None:
        check_catalogue(catalogue)
        self.name = world_id.rpartition("-")[0]
        self.id = world_id
        self.bots = {bot: summary for bot, (summary, _) in BOTS.items()}
        self.catalogue = catalogue
        self.examiner = lru_cache(_WORLDS_KEPT)(self._examiner)

    def seat_names(self, count: int) -> tuple[str, ...]:
        return CASTLE.seat_names(count)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        options = read_options(self.Options, given, self.scenarios)
        match = CASTLE.resolve({"scenario": options.scenario, "turns": options.turns})
        return match | msgspec.structs.asdict(terms.resolve(options, copies))

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return score_range(LOOSEST, options["scenario"], options["turns"])

    def start(self, seed: int, options: OptionValues, seats: int) -> ExaminedMatch:
        asked = msgspec.convert(options, terms.Terms)
        examiner, names = self.examiner(seed, asked.split), self.seat_names(seats)
        opponents = options.get(OPPONENT_SEATS, ())
        informed = names if asked.arm == "open-before" else opponents
        match = AlienMatch(examiner.laws, _scenario(seed, options, seats), seed, seats, informed)
        examined = [seat for seat in names if seat not in opponents and asked.milestones]
        tasks = sample(examiner.tasks, asked.tasks, Stream(seed, "sample")) if examined else []
        return ExaminedMatch(match, examiner, asked, tasks, examined)

    @property
    def array_options(self) -> OptionValues:
        return {"exam": "none"}

    def arrays(self, options: OptionValues, seats: int) -> Arrays:
        return Castle(STANDARD).arrays({"scenario": options["scenario"]}, seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in BOTS:
            raise unknown("Alien Castle bot", name, BOTS)
        return BOTS[name][1](stream, self.catalogue)

    def show(self, seed: int, options: OptionValues) -> dict[str, Any]:
        return operators_view(self.examiner(seed, options["split"]))

    def certify(self, seed: int, options: OptionValues) -> Certificate:
        rivals = self.default_opponents
        return certify(self.examiner(seed, options["split"]), _scenario(seed, options, 1 + len(rivals)), seed, rivals)

    def _examiner(self, seed: int, split: Split) -> CastleExaminer:
        return CastleExaminer(self.catalogue, draw_laws(self.catalogue, seed, split), seed)


def _scenario(seed: int, options: OptionValues, colonies: int) -> Scenario:
    return draw_scenario(STANDARD, options["scenario"], seed, colonies, options["turns"])
