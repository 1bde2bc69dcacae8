"""Generated rules, as the world takes them."""

from collections.abc import Collection, Mapping, Sequence

from offworld.core.episode import Bot, Certificate
from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.generated.certificate import certify, generate
from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer
from offworld.worlds.aliencastle.generated.levels import DEFAULT_LEVEL, Level
from offworld.worlds.aliencastle.generated.match import TalliedMatch
from offworld.worlds.aliencastle.generated.players import PLAYERS
from offworld.worlds.aliencastle.generated.rules import loosest
from offworld.worlds.castle.rules import Rules, Scenario


class Generator:
    """Implements `world.HiddenRules`."""

    def __init__(self, levels: Mapping[int, Level]) -> None:
        self.bots = {name: summary for name, (summary, _) in PLAYERS.items()}
        self._levels = levels

    def loosest(self, level: int | None) -> Rules:
        return loosest(self._levels[level or DEFAULT_LEVEL])

    def examiner(self, seed: int, split: Split, level: int | None) -> FormulaExaminer:
        return generate(self._levels[level or DEFAULT_LEVEL], seed, split)

    def match(
        self, examiner: FormulaExaminer, scenario: Scenario, seed: int, colonies: int, informed: Collection[str]
    ) -> TalliedMatch:
        return TalliedMatch(examiner, scenario, seed, colonies, informed)

    def certify(self, examiner: FormulaExaminer, scenario: Scenario, seed: int, rivals: Sequence[str]) -> Certificate:
        return certify(examiner)

    def bot(self, name: str, stream: Stream) -> Bot:
        return PLAYERS[name][1](stream)
