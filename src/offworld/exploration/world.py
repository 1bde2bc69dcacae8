"""Makes a world of a family of labs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from offworld.core.episode import Bot, Certificate, Facts, OptionValues, ScoreRange
from offworld.core.errors import UsageError, unknown
from offworld.core.explanation import Findings, SeatedBot
from offworld.core.keys import current_key
from offworld.core.options import read_options
from offworld.core.streams import Stream
from offworld.exploration import hindsight, protocol
from offworld.exploration.bots import ExplorerBot
from offworld.exploration.exam import operators_view, sample
from offworld.exploration.lab import Lab, Split, Subject
from offworld.exploration.protocol import ExplorationOptions, LevelledOptions
from offworld.exploration.trajectory import SEAT, Trajectory

# All the players, arms and repeats of a run take one seed before the next, so few labs are in use at once.
_LABS_KEPT = 16
_MOST_DIGITS = 100


class AlienWorld:
    """Implements `World`, `Certified` and `Explains`.

    `subject` is the default level, and `others` are the rest. All have the same id and the same names of players.
    """

    default_opponents = ()
    # The fewest on which a lead that never varies makes a verdict.
    demo_worlds = 6

    def __init__(self, subject: Subject, *others: Subject) -> None:
        self.name = subject.name
        self.id = subject.id
        self.summary = subject.summary
        self.subject = subject
        self.levels = {each.level: each for each in (subject, *others)}
        self.scenarios = {name: line for each in self.levels.values() for name, line in each.scenarios.items()}
        self.scenarios.update(subject.scenarios)
        self.bots = {name: player.description for name, player in subject.players.items()}
        self.demo_players = subject.reference, subject.floor
        summaries = {each.level: each.level_summary for each in self.levels.values() if each.level}
        self.facts = Facts(
            subject.floor,
            subject.reference,
            levels=dict(sorted(summaries.items())),
            abilities=("discovery",),
            practice={"rounds": 1, "probes": 3, "tasks": 2},
            training={"split": "train", "milestones": []},
        )
        self.Options = LevelledOptions if subject.level else ExplorationOptions
        self._generate: Callable[[int | None, int, str, Split], Lab] = lru_cache(_LABS_KEPT)(self._lab)

    def seat_names(self, count: int) -> tuple[str, ...]:
        if count != 1:
            raise UsageError(f"{self.name} is played alone. Give each player as --player, with no --opponents.")
        return (SEAT,)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        """A scenario that only one level has implies that level."""
        options = read_options(self.Options, given, self.scenarios)
        level = options.level if isinstance(options, LevelledOptions) else None
        if level is not None and level not in self.levels:
            raise unknown("level", str(level), map(str, self.facts.levels))
        chosen = (each for each in self.levels.values() if level in (None, each.level))
        if not (subject := next((each for each in chosen if options.scenario in each.scenarios), None)):
            raise UsageError(f"Level {level} has no scenario {options.scenario}. Leave the level out.")
        resolved: dict[str, Any] = msgspec.to_builtins(protocol.resolve(options, subject, copies))
        return resolved

    def usual_repeats(self, given: OptionValues) -> int:
        return protocol.usual_repeats(read_options(self.Options, given, self.scenarios))

    def is_one_world(self, options: OptionValues) -> bool:
        return options["scenario"] in self.subject_of(options).fixed_scenarios

    def score_range(self, options: OptionValues) -> ScoreRange:
        return 0, 100

    def start(self, seed: int, options: OptionValues, seats: int) -> Trajectory:
        terms = msgspec.convert(options, protocol.Terms)
        lab = self.lab(seed, options)
        tasks = sample(lab.tasks, terms.tasks, Stream(0 if self.is_one_world(options) else seed, "sample"))
        return Trajectory(self.subject_of(options), lab, terms, tasks, options.get("replayed", ()))

    def bot(self, name: str, stream: Stream) -> Bot:
        return ExplorerBot(lambda level: self.levels[level].players[name].make())

    def subject_of(self, options: OptionValues) -> Subject:
        return self.levels[options.get("level")]

    def lab(self, seed: int, options: OptionValues) -> Lab:
        seed = 0 if self.is_one_world(options) else seed
        return self._generate(options.get("level"), seed, options["scenario"], options["split"])

    def show(self, seed: int, options: OptionValues) -> dict[str, Any]:
        return operators_view(self.lab(seed, options))

    def certify(self, seed: int, options: OptionValues) -> Certificate:
        return self.lab(seed, options).certify()

    def explain(self, episode: Trajectory, seat: str, bots: Mapping[str, SeatedBot]) -> Findings:
        return hindsight.explain(episode)

    def _lab(self, level: int | None, seed: int, scenario: str, split: Split) -> Lab:
        """The levels of one seed share nothing, so playing one spoils no other."""
        own = Stream(seed, "level", level).seed() if level and seed else seed
        return self.levels[level].generate(own, scenario, split)


def lab_of_seed(versions: Sequence[AlienWorld], world: str, level: int | None, seed: str, named: Iterable[str]) -> Lab:
    """The lab that `run` plays for a seed as a user typed it. `named` are the other rules that the user could mean."""
    known = {each.id: each for each in versions} | {versions[-1].name: versions[-1]}
    if world not in known:
        raise unknown("world", world, known)
    if not (seed.isascii() and seed.isdigit() and len(seed) < _MOST_DIGITS):
        raise UsageError(f"Unknown rules {seed!r}. Give {', '.join(named)} or a seed.")
    chosen = known[world]
    return chosen.lab(current_key().seed(chosen.id, int(seed)), chosen.resolve({"level": level}))
