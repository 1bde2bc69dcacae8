"""Alien Castle's entry in the registry."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from offworld.core.arrays import Arrays
from offworld.core.episode import OPPONENT_SEATS, Bot, Certificate, Facts, OptionValues, ScoreRange
from offworld.core.errors import UsageError, unknown
from offworld.core.explanation import Findings, SeatedBot
from offworld.core.options import read_options
from offworld.core.streams import Stream
from offworld.exploration.exam import operators_view, sample
from offworld.exploration.lab import Examiner, Split
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.catalogued import Catalogued
from offworld.worlds.aliencastle.episode import ExaminedMatch
from offworld.worlds.aliencastle.generated.source import Generator
from offworld.worlds.aliencastle.match import AlienMatch, Seating
from offworld.worlds.aliencastle.options import AlienCastleOptions, ExamPlan, LevelledOptions, Terms, resolve
from offworld.worlds.castle import world as castle
from offworld.worlds.castle.engine.map import draw_scenario
from offworld.worlds.castle.engine.score_range import score_range
from offworld.worlds.castle.rules import Rules, Scenario

_SEEDS_KEPT = 16


class Version(castle.Version, frozen=True, kw_only=True):
    """A Castle whose `rules` are the rulebook that is shown, and the ways in which a seed may differ from it.

    Those are `generated` at each of its levels, or else drawn from a `catalogue`.
    """

    exam: ExamPlan
    catalogue: Catalogue = ()
    generated: bool = False


class HiddenRules(Protocol):
    """Where a version's hidden rules come from. `match` and `certify` take what `examiner` made.

    `loosest` is at least as rich as any seed's rules, in all that the bound on scores is made from.
    """

    @property
    def bots(self) -> Mapping[str, str]: ...
    def loosest(self, level: int | None) -> Rules: ...
    def examiner(self, seed: int, split: Split, level: int | None) -> Examiner: ...
    def match(self, examiner: Any, scenario: Scenario, seed: int, seating: Seating) -> AlienMatch: ...
    def certify(self, examiner: Any, scenario: Scenario, seed: int, rivals: Sequence[str]) -> Certificate: ...
    def bot(self, name: str, stream: Stream) -> Bot: ...


class AlienCastle:
    """Plays any `Version`. Implements `World`, `Certified` and `Explains`."""

    summary = "Castle with a rulebook that is partly wrong, where every experiment costs a turn's work."
    demo_worlds = 6
    demo_players = ("scientist", "literalist")

    def __init__(self, version: Version) -> None:
        self._hidden: HiddenRules = Generator() if version.generated else Catalogued(version.rules, version.catalogue)
        self._castle = castle.Castle(version)
        self.version = version
        self.name = version.id.rpartition("-")[0]
        self.id = version.id
        self.catalogue = version.catalogue
        self.default_opponents = version.default_opponents
        self.scenarios = self._castle.scenarios
        self.bots = self._hidden.bots
        self.facts = Facts(
            "idle",
            "scientist",
            informed_opponents=True,
            levels=self._castle.facts.levels,
            abilities=("planning", "discovery"),
            practice={"turns": 8, "tasks": 2},
            par=4000 if version.generated else self._castle.facts.par,
            training={"split": "train", "exam": "none"},
        )
        self.Options = LevelledOptions if version.levels else AlienCastleOptions
        self.examiner = lru_cache(_SEEDS_KEPT)(self._examiner)

    def seat_names(self, count: int) -> tuple[str, ...]:
        return self._castle.seat_names(count)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        options = read_options(self.Options, given, self.scenarios)
        level = {"level": options.level} if isinstance(options, LevelledOptions) else {}
        match = self._castle.resolve({"scenario": options.scenario, "turns": options.turns} | level)
        return match | msgspec.structs.asdict(resolve(options, self.version.exam, copies))

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return score_range(self._hidden.loosest(options.get("level")), options["scenario"], options["turns"])

    def start(self, seed: int, options: OptionValues, seats: int) -> ExaminedMatch:
        asked = msgspec.convert(options, Terms)
        examiner, names = self.examiner(seed, asked.split, options.get("level")), self.seat_names(seats)
        opponents = options.get(OPPONENT_SEATS, ())
        informed = names if asked.arm == "open-before" else opponents
        match = self._hidden.match(
            examiner, self._scenario(seed, options, seats), seed, Seating(seats, informed, opponents)
        )
        examined = [seat for seat in names if seat not in opponents and asked.milestones]
        tasks = sample(examiner.tasks, asked.tasks, Stream(seed, "sample")) if examined else []
        return ExaminedMatch(match, examiner, self.version.exam, asked, tasks, examined)

    @property
    def array_options(self) -> OptionValues:
        return {"exam": "none"}

    def arrays(self, options: OptionValues, seats: int) -> Arrays:
        return self._castle.arrays(options, seats)

    def bot(self, name: str, stream: Stream) -> Bot:
        if name not in self.bots:
            raise unknown("Alien Castle bot", name, self.bots)
        return self._hidden.bot(name, stream)

    def show(self, seed: int, options: OptionValues) -> dict[str, Any]:
        return operators_view(self.examiner(seed, options["split"], options.get("level")))

    def certify(self, seed: int, options: OptionValues) -> Certificate:
        """Of a seed that is made anew, so that nothing kept from earlier use counts."""
        rivals = self.default_opponents
        examiner = self._examiner(seed, options["split"], options.get("level"))
        return self._hidden.certify(examiner, self._scenario(seed, options, 1 + len(rivals)), seed, rivals)

    def explain(self, episode: ExaminedMatch, seat: str, bots: Mapping[str, SeatedBot]) -> Findings:
        if not self.version.generated:
            raise UsageError(f"{self.id} cannot be explained: its scientist keeps one guess, and so settles no rule.")
        # numpy is slow to import.
        from offworld.worlds.aliencastle.generated.hindsight import explain

        return explain(episode, seat)

    def _examiner(self, seed: int, split: Split, level: int | None = None) -> Examiner:
        return self._hidden.examiner(seed, split, level)

    def _scenario(self, seed: int, options: OptionValues, colonies: int) -> Scenario:
        return draw_scenario(self._castle.rules_of(options), options["scenario"], seed, colonies, options["turns"])
