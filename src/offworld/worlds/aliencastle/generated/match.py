"""A match under generated rules."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec.structs import asdict

from offworld.core.episode import Branch
from offworld.exploration.texts import paged
from offworld.worlds.aliencastle.generated import texts
from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.rules import Formulas, draw_for_opponents, laws_of
from offworld.worlds.aliencastle.generated.tally import Tally, take_tally, tally_lines
from offworld.worlds.aliencastle.match import AlienMatch, Seating
from offworld.worlds.aliencastle.view import AlienView
from offworld.worlds.castle.basics.goods import DEPOSITS
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.map import draw_map
from offworld.worlds.castle.engine.state import colony_ids
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.quirks import Day, Toll
from offworld.worlds.castle.rules import Scenario
from offworld.worlds.castle.text.observation import observation

_SLOW = ("Standing:", "Most in reach", "Home ", *(f"{good}:" for good in (*DEPOSITS, "water")))


class TalliedView(AlienView, frozen=True, gc=False):
    """The `level` is for built-in players, which know its forms."""

    level: Level
    tallies: Sequence[Tally]


class TalliedMatch(AlienMatch):
    """No rule changes what may be ordered or who is staffed, so the true crew is the one that the rulebook implies."""

    may_mislead = False
    wording = texts.WORDING

    def __init__(self, examiner: FormulaExaminer, scenario: Scenario, seed: int, seating: Seating) -> None:
        players, rulebook, _ = examiner.laws
        theirs = draw_for_opponents(examiner.level, seed, players)
        homes = zip(
            colony_ids(seating.colonies), draw_map(rulebook, scenario, seed, seating.colonies).homes, strict=True
        )
        laws = laws_of(rulebook, players, {home: theirs for seat, home in homes if seat in seating.opponents})
        super().__init__(laws, scenario, seed, seating.colonies, seating.informed)
        self._of_opponents = dict.fromkeys(seating.opponents, theirs)
        self._level = examiner.level
        self._tallies: dict[str, list[Tally]] = {seat: [] for seat in self.seats}
        self.state.on_day = self._take_tally

    def told(self, seat: str) -> Formulas | None:
        return self._of_opponents.get(seat) or super().told(seat)

    def rulebook(self, seat: str) -> Sequence[str]:
        pages = super().rulebook(seat)
        last = len(pages) - (self.told(seat) is not None)
        return (*pages[:last], texts.HIDDEN_RULES, *pages[last:])

    def view(self, branch: Branch) -> TalliedView:
        view, told = view_of(self.state, self.state.colonies[branch.seat]), self.told(branch.seat)
        own: dict[str, Any] = {"rules": self.shown_rules, "true_score": view.score, "told": told}
        return TalliedView(**asdict(view) | own, level=self._level, tallies=self._tallies[branch.seat])

    def observation(self, branch: Branch) -> list[str]:
        view = self.view(branch)
        first, lines = len(view.tallies) - len(view.agenda.unread), observation(view)
        if first and first // texts.IN_FULL_EVERY == len(view.tallies) // texts.IN_FULL_EVERY:
            lines = _in_brief(lines, view.rivals)
        tally = list(tally_lines(view.tallies, first, view.grid))
        return [*lines, "Tally:", *tally] if tally else lines

    def notebook(self, seat: str) -> list[str]:
        lines = tally_lines(self._tallies[seat], 0, self.state.grid, in_full=True)
        return ["\n".join([texts.TALLY, *page]) for page in paged(lines, 1)] or super().notebook(seat)

    def _take_tally(self, colony: Colony, day: Day, toll: Toll) -> None:
        own = self._tallies[colony.id]
        own.append(take_tally(self.state, self.shown_rules, colony, day, toll, own[-1] if own else None))


def _in_brief(lines: list[str], rivals: Collection[str]) -> list[str]:
    """Without what changes slowly, since no conversation is cut here. A rival stays if another line names it."""
    others = [line for line in lines if not line.startswith(_SLOW)]
    named = " ".join(line for line in others if line.partition(":")[0] not in (*rivals, "In sight"))
    unnamed = [rival for rival in rivals if rival not in named]
    left_out = unnamed + ["Rivals"] * (len(unnamed) == len(rivals))
    return [line for line in others if line.partition(":")[0] not in left_out]
