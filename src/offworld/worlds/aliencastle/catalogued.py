"""Hidden rules that are drawn from a catalogue of changes."""

from collections.abc import Sequence

from offworld.core.episode import Bot, Certificate
from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.bots import BOTS
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.certificate import certify
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.hidden_rules import draw_laws
from offworld.worlds.aliencastle.limits import check_catalogue, loosest
from offworld.worlds.aliencastle.match import AlienMatch, Seating
from offworld.worlds.castle.rules import Rules, Scenario


class Catalogued:
    """Implements `world.HiddenRules`. It has no levels."""

    def __init__(self, rulebook: Rules, catalogue: Catalogue) -> None:
        check_catalogue(rulebook, catalogue)
        self.bots = {name: summary for name, (summary, _) in BOTS.items()}
        self._rulebook = rulebook
        self._catalogue = catalogue

    def loosest(self, level: int | None) -> Rules:
        return loosest(self._rulebook)

    def examiner(self, seed: int, split: Split, level: int | None) -> CastleExaminer:
        return CastleExaminer(self._catalogue, draw_laws(self._rulebook, self._catalogue, seed, split), seed)

    def match(self, examiner: CastleExaminer, scenario: Scenario, seed: int, seating: Seating) -> AlienMatch:
        return AlienMatch(examiner.laws, scenario, seed, seating.colonies, seating.informed)

    def certify(self, examiner: CastleExaminer, scenario: Scenario, seed: int, rivals: Sequence[str]) -> Certificate:
        return certify(examiner, scenario, seed, rivals)

    def bot(self, name: str, stream: Stream) -> Bot:
        return BOTS[name][1](stream, self._rulebook, self._catalogue)
