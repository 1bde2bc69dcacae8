"""Makes a world of a family of labs."""

from functools import lru_cache
from typing import Any

import msgspec

from offworld.core.episode import Bot, Certificate, Options, ScoreRange
from offworld.core.errors import UsageError
from offworld.core.streams import Stream
from offworld.exploration import protocol
from offworld.exploration.bots import ExplorerBot
from offworld.exploration.exam import operators_view, sample
from offworld.exploration.lab import Lab, Subject
from offworld.exploration.trajectory import SEAT, Trajectory

# All the players, arms and repeats of a run take one world before the next, so few labs are in use at once.
_LABS_KEPT = 16


class AlienWorld:
    """Implements `core.episode.World` and `core.episode.Certified`."""

    default_opponents = ()
    demo_players = ("scientist", "literalist")
    # The fewest on which a lead that never varies makes a verdict.
    demo_worlds = 6

    def __init__(self, subject: Subject) -> None:
        self.name = subject.name
        self.id = subject.id
        self.summary = subject.summary
        self.scenarios = subject.scenarios
        self.bots = {name: player.description for name, player in subject.players.items()}
        self.subject = subject
        self._generate = lru_cache(_LABS_KEPT)(subject.generate)

    def seat_names(self, count: int) -> tuple[str, ...]:
        if count != 1:
            raise UsageError(f"{self.name} is played alone. Give each player as --player, with no --opponents.")
        return (SEAT,)

    def resolve(self, given: Options, copies: bool = True) -> dict[str, Any]:
        return protocol.resolve(given, self.scenarios, copies)

    def usual_repeats(self, given: Options) -> int:
        return protocol.usual_repeats(given)

    def is_one_world(self, options: Options) -> bool:
        return options["scenario"] in self.subject.fixed_scenarios

    def score_range(self, options: Options) -> ScoreRange:
        return 0, 100

    def start(self, seed: int, options: Options, seats: int) -> Trajectory:
        terms = msgspec.convert(options, protocol.Terms)
        lab = self.lab(seed, options)
        tasks = sample(lab.tasks, terms.tasks, Stream(0 if self.is_one_world(options) else seed, "sample"))
        return Trajectory(self.subject, lab, terms, tasks, options.get("replayed", ()))

    def bot(self, name: str, stream: Stream) -> Bot:
        return ExplorerBot(self.subject.players[name].make())

    def lab(self, seed: int, options: Options) -> Lab:
        return self._generate(0 if self.is_one_world(options) else seed, options["scenario"], options["split"])

    def show(self, seed: int, options: Options) -> dict[str, Any]:
        return operators_view(self.lab(seed, options))

    def certify(self, seed: int, options: Options) -> Certificate:
        return self.lab(seed, options).certify()
