"""A Castle match that is played under one set of rules and shown under another."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from offworld.core.episode import Branch
from offworld.exploration.texts import paged
from offworld.worlds.aliencastle import texts
from offworld.worlds.aliencastle.view import AlienView, as_believed
from offworld.worlds.castle.engine.records import Entry, News, Result
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.rules import Rules, Scenario
from offworld.worlds.castle.text.moves import move_from_call
from offworld.worlds.castle.text.results import last_turn
from offworld.worlds.castle.text.rulebook import briefing, rulebook


class Laws(Protocol):
    """`rules` are the true ones: the `rulebook` with the `changes`. Those have a `description`, by topic."""

    @property
    def changes(self) -> Mapping[str, Any]: ...
    @property
    def rulebook(self) -> Rules: ...
    @property
    def rules(self) -> Rules: ...


class Seating(NamedTuple):
    """The `opponents` only fill the table. They are among the `informed`, who are told the rules."""

    colonies: int
    informed: Collection[str] = ()
    opponents: Collection[str] = ()


class AlienMatch(Match):
    """The `informed` seats have the true rulebook. Every text and picture of a seat comes from its `view`."""

    # Whether the true rules can refuse what the rulebook allows.
    may_mislead = True
    wording = texts.WORDING

    def __init__(self, laws: Laws, scenario: Scenario, seed: int, colonies: int, informed: Collection[str]) -> None:
        super().__init__(laws.rules, scenario, seed, colonies)
        self.shown_rules = laws.rulebook
        self.laws = laws
        self._informed = informed
        self._past: dict[str, list[tuple[list[Result], list[Entry], list[News]]]] = {seat: [] for seat in self.seats}

    def told(self, seat: str) -> Mapping[str, Any] | None:
        return self.laws.changes if seat in self._informed else None

    def briefing(self, seat: str) -> str:
        return briefing(self.shown_rules, self.state.scenario, seat, self.seats, self.state.colonies[seat].knack)

    def rulebook(self, seat: str) -> Sequence[str]:
        if (told := self.told(seat)) is None:
            return rulebook(self.shown_rules, self.state.scenario, self._spells)
        return (*rulebook(self.laws.rules, self.state.scenario, self._spells), texts.corrections(told))

    def view(self, branch: Branch) -> AlienView:
        told = self.told(branch.seat)
        return as_believed(super().view(branch), self.shown_rules if told is None else self.laws.rules, told)

    def _resolve(self) -> None:
        living = self.state.living.copy()
        super()._resolve()
        for colony in living:
            self._past[colony.id].append((colony.results, colony.ledger, colony.news))

    def notebook(self, seat: str) -> list[str]:
        """In pages."""
        lines = ([line for line in last_turn(*past) if line != "Last turn:"] for past in self._past[seat])
        turns = ("\n".join([f"Turn {turn}", *each]) for turn, each in enumerate(lines, 1))
        return ["\n\n".join(page) for page in paged(turns)] or ["No turn has been played."]

    def turns_played(self, seat: str) -> list[int]:
        """Those on which the seat was asked, and has moved."""
        return [turn for turn, chosen in enumerate(self._moves, 1) if seat in chosen]

    def is_last_move(self, seat: str, arguments: dict[str, Any]) -> bool:
        """Whether a call of `act` only repeats the seat's latest."""
        turn, move = arguments["turn"], move_from_call(self.shown_rules, arguments)
        return self.turns_played(seat)[-1:] == [turn] and move == list(self._moves[turn - 1][seat])
