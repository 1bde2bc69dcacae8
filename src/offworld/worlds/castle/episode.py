"""A match behind the episode contract."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from offworld.core.dealings import Dealing, Message
from offworld.core.episode import Branch, Effect, Outcome, Reply, SeatOutcome
from offworld.core.picture import Picture
from offworld.core.play import rules_page
from offworld.core.tools import Tool
from offworld.worlds.castle.account import account_of, messages_of
from offworld.worlds.castle.browser import wording
from offworld.worlds.castle.browser.controls import controls, sent_orders
from offworld.worlds.castle.browser.picture import picture, whole_picture
from offworld.worlds.castle.engine.digest import digest
from offworld.worlds.castle.engine.floor import idle_scores
from offworld.worlds.castle.engine.map import draw_map
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.records import Result
from offworld.worlds.castle.engine.score import final_scores, winner
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.measures import Curves, axes
from offworld.worlds.castle.rules import Rules, Scenario
from offworld.worlds.castle.text.known_map import known_map
from offworld.worlds.castle.text.moves import call_of, move_from_call, read_move
from offworld.worlds.castle.text.observation import observation
from offworld.worlds.castle.text.pages import page_of
from offworld.worlds.castle.text.results import result_lines
from offworld.worlds.castle.text.rulebook import briefing, rulebook
from offworld.worlds.castle.text.tools import tools


class Match:
    observations_stand_alone = True
    for_people = wording.FOR_PEOPLE

    def __init__(self, rules: Rules, scenario: Scenario, seed: int, colonies: int) -> None:
        self._map = draw_map(rules, scenario, seed, colonies)
        self.state = begin(rules, scenario, self._map, seed)
        self.seats = tuple(self.state.colonies)
        self._spells = self.state.spells
        self._first_sight = {seat: colony.chart.known for seat, colony in self.state.colonies.items()}
        self._branches = {seat: Branch(seat) for seat in self.seats}
        self._asked: Sequence[Branch] = tuple(self._branches.values())
        # The moves of each turn so far. The last holds those of the turn that is open, or is empty at the end.
        self._moves: list[dict[str, Move]] = [{}]
        self._results: list[dict[str, list[Result]]] = []
        self._curves = Curves(self.state)
        self._look: Callable[[], None] | None = None

    def briefing(self, seat: str) -> str:
        return briefing(self.state.rules, self.state.scenario, seat, self.seats, self.state.colonies[seat].knack)

    def rulebook(self, seat: str) -> Sequence[str]:
        return self._rulebook

    def tools(self, seat: str) -> Sequence[Tool]:
        return self._tools

    def waiting(self) -> Sequence[Branch]:
        chosen = self._moves[-1]
        return [branch for branch in self._asked if branch.seat not in chosen] if chosen else self._asked

    def is_done(self, branch: Branch) -> bool:
        return self.state.ending is not None or not self.state.colonies[branch.seat].folk.population

    def view(self, branch: Branch) -> View:
        return view_of(self.state, self.state.colonies[branch.seat])

    def observe(self, branch: Branch) -> str:
        return page_of(self.observation(branch), 1, "observe")

    def observation(self, branch: Branch) -> list[str]:
        return observation(self.view(branch))

    def call(self, branch: Branch, tool: str, arguments: dict[str, Any]) -> Reply:
        if tool == "act":
            return self._act(branch, arguments["turn"], move_from_call(self.state.rules, arguments))
        page = arguments.get("page") or 1
        if tool == "rules":
            return rules_page(self.rulebook(branch.seat), page)
        if tool == "observe" and page == 1:
            return Reply(Effect.READ)
        lines = known_map(self.view(branch)) if tool == "map" else self.observation(branch)
        return Reply(Effect.READ, page_of(lines, page, tool))

    def skip(self, branch: Branch) -> None:
        self.submit(branch, ())

    def submit(self, branch: Branch, move: Move) -> None:
        chosen = self._moves[-1]
        chosen[branch.seat] = move
        if len(chosen) < len(self._asked):
            return
        self._resolve()
        while not (self._asked or self.state.ending):
            self._resolve()

    def _resolve(self) -> None:
        """Plays the turn that is open, whether or not anyone was asked."""
        if self._look:
            self._look()
        state, chosen = self.state, self._moves[-1]
        resolve(state, chosen)
        self._curves.follow(state, len(self._moves))
        self._moves.append({})
        self._results.append({seat: state.colonies[seat].results for seat in chosen})
        if state.ending:
            self._asked = ()
        elif state.rules.queueing or len(state.living) < len(self._asked):
            colonies = state.colonies.values()
            self._asked = [
                self._branches[each.id] for each in colonies if each.folk.population and each.agenda.is_asked
            ]

    def as_call(self, branch: Branch, move: Move) -> tuple[str, dict[str, Any]]:
        return "act", {"turn": self.state.turn, **call_of(move)}

    def read_move(self, encoded: Any) -> Move:
        return read_move(self.state.rules, encoded)

    @property
    def moment(self) -> int:
        return len(self._results)

    def before_each_moment(self, look: Callable[[], None]) -> None:
        self._look = look

    def picture(self, seat: str) -> Picture:
        return picture(self.view(Branch(seat)))

    def controls(self, seat: str) -> Picture:
        return controls(self.view(Branch(seat))) | {"sent": sent_orders(self._moves[-1].get(seat, ()))}

    def whole_picture(self) -> Picture:
        return whole_picture(self.state)

    def dealings(self) -> list[Dealing]:
        return account_of(self.state)

    def messages(self) -> list[Message]:
        return list(messages_of(self.opening_state(), self._moves[:-1]))

    def digest(self) -> str:
        return digest([[chosen.get(seat) for seat in self.seats] for chosen in self._moves], self.state)

    def outcome(self) -> Outcome:
        state = self.state
        scores, floors, measured = final_scores(state), self._floors, axes(state, self.turns())
        seats = {
            seat: SeatOutcome(
                scores[seat],
                floors[seat],
                each.tally.attempted,
                each.tally.refused,
                measured[seat],
                curves=self._curves.of(seat),
            )
            for seat, each in state.colonies.items()
        }
        return Outcome(seats, winner(state), state.ending or "unfinished")

    def opening_state(self) -> State:
        return begin(self.state.rules, self.state.scenario, self._map, self.state.seed)

    def turns(self) -> Iterator[tuple[dict[str, Move], dict[str, list[Result]]]]:
        """The moves of each turn that has been resolved, and what came of them, by seat."""
        return zip(self._moves, self._results, strict=False)

    @cached_property
    def _rulebook(self) -> Sequence[str]:
        return rulebook(self.state.rules, self.state.scenario, self._spells)

    @cached_property
    def _tools(self) -> Sequence[Tool]:
        return tools(self.state.rules)

    @cached_property
    def _floors(self) -> dict[str, int]:
        return idle_scores(self.state.rules, self.state.scenario, self.state.seed, self._first_sight)

    def _act(self, branch: Branch, turn: int, move: Move) -> Reply:
        seat, now, done = branch.seat, self.state.turn, self.is_done(branch)
        earlier = self._moves[turn - 1].get(seat) if 1 <= turn <= len(self._moves) else None
        if earlier is None and turn == now and branch in self._asked:
            self.submit(branch, move)
            return Reply(Effect.MOVE)

        position = "Your match is over." if done else f"The current turn is {now}."
        if not (done or branch in self._asked):
            # The turn at which the table waits would tell when a rival is asked.
            position = "Your orders are still running: call observe."
        if earlier is None:
            return Reply(Effect.REFUSED, f"Refused: turn {turn} is not open to you. {position}")
        if list(earlier) != move:
            return Reply(Effect.REFUSED, f"Refused: you already played turn {turn} with other actions. {position}")
        if not any(seat in chosen for chosen in self._moves[turn:]):
            return Reply(Effect.REPEAT)
        results = result_lines(self._results[turn - 1][seat])
        return Reply(Effect.REPEAT, "\n".join([f"You already played turn {turn}. {position}", *results]))
