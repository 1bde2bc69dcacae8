"""Generated rules, as the world takes them. They need numpy, which is slow to import, so they load on first use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from offworld.core.episode import Bot, Certificate
from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.generated.players import PLAYERS
from offworld.worlds.aliencastle.generated.rulebooks import DEFAULT_LEVEL
from offworld.worlds.aliencastle.match import AlienMatch, Seating
from offworld.worlds.castle.rules import Rules, Scenario

if TYPE_CHECKING:
    from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer


class Generator:
    """Implements `world.HiddenRules`."""

    def __init__(self) -> None:
        self.bots = {name: summary for name, (summary, _) in PLAYERS.items()}

    def loosest(self, level: int | None) -> Rules:
        from offworld.worlds.aliencastle.generated import levels, rules

        return rules.loosest(levels.LEVELS[level or DEFAULT_LEVEL])

    def examiner(self, seed: int, split: Split, level: int | None) -> "FormulaExaminer":
        from offworld.worlds.aliencastle.generated import certificate, levels

        return certificate.generate(levels.LEVELS[level or DEFAULT_LEVEL], seed, split)

    def match(self, examiner: "FormulaExaminer", scenario: Scenario, seed: int, seating: Seating) -> AlienMatch:
        from offworld.worlds.aliencastle.generated.match import TalliedMatch

        return TalliedMatch(examiner, scenario, seed, seating)

    def certify(self, examiner: "FormulaExaminer", scenario: Scenario, seed: int, rivals: Sequence[str]) -> Certificate:
        from offworld.worlds.aliencastle.generated.certificate import certify

        return certify(examiner)

    def bot(self, name: str, stream: Stream) -> Bot:
        return PLAYERS[name][1](stream)
