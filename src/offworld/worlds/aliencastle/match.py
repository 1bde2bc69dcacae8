"""A Castle match that is played under one set of rules and shown under another."""

from collections.abc import Collection, Sequence
from typing import Any

from offworld.core.episode import Branch
from offworld.exploration.texts import paged
from offworld.worlds.aliencastle import texts
from offworld.worlds.aliencastle.catalogue.kinds import Changes
from offworld.worlds.aliencastle.hidden_rules import Laws
from offworld.worlds.aliencastle.view import AlienView, as_believed
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.records import Entry, News, Result
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.rules import Scenario
from offworld.worlds.castle.text.moves import move_from_call
from offworld.worlds.castle.text.results import last_turn
from offworld.worlds.castle.text.rulebook import briefing, rulebook


class AlienMatch(Match):
    """The `informed` seats have the true rulebook. Every text and picture of a seat comes from its `view`."""

    def __init__(self, laws: Laws, scenario: Scenario, seed: int, colonies: int, informed: Collection[str]) -> None:
        super().__init__(laws.rules, scenario, seed, colonies)
        self.shown_rules = laws.rulebook
        self._laws = laws
        self._informed = informed
        self._past: dict[str, list[tuple[list[Result], list[Entry], list[News]]]] = {seat: [] for seat in self.seats}

    def told(self, seat: str) -> Changes | None:
        return self._laws.changes if seat in self._informed else None

    def briefing(self, seat: str) -> str:
        return briefing(self.shown_rules, self.state.scenario, seat, self.seats, self.state.colonies[seat].knack)

    def rulebook(self, seat: str) -> Sequence[str]:
        if (told := self.told(seat)) is None:
            return rulebook(self.shown_rules, self.state.scenario)
        return (*rulebook(self._laws.rules, self.state.scenario), texts.corrections(told))

    def view(self, branch: Branch) -> AlienView:
        told = self.told(branch.seat)
        return as_believed(super().view(branch), self.shown_rules if told is None else self._laws.rules, told)

    def submit(self, branch: Branch, move: Move) -> None:
        moment, living = self.moment, self.state.living.copy()
        super().submit(branch, move)
        if self.moment > moment:
            for colony in living:
                self._past[colony.id].append((colony.results, colony.ledger, colony.news))

    def notebook(self, seat: str) -> list[str]:
        """In pages."""
        lines = ([line for line in last_turn(*past) if line != "Last turn:"] for past in self._past[seat])
        turns = ("\n".join([f"Turn {turn}", *each]) for turn, each in enumerate(lines, 1))
        return ["\n\n".join(page) for page in paged(turns)] or ["No turn has been played."]

    def is_last_move(self, seat: str, arguments: dict[str, Any]) -> bool:
        """Whether a call of `act` only repeats the seat's latest."""
        past = self._past[seat]
        move = move_from_call(self.shown_rules, arguments)
        return 0 < arguments["turn"] == len(past) and move == [result.action for result in past[-1][0]]
