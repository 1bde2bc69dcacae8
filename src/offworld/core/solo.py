"""Makes a world of a small game: one seat, one kind of move and a limit on turns."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from inspect import getdoc
from typing import Any, ClassVar

import msgspec

from offworld.core.episode import Bot, Branch, Effect, OptionValues, Outcome, Reply, ScoreRange, SeatOutcome
from offworld.core.errors import UsageError
from offworld.core.options import Options, fields_of, read_options
from offworld.core.play import RULES_TOOL, rules_page
from offworld.core.streams import Stream
from offworld.core.tools import Tool, read_arguments

Move = dict[str, Any]
Strategy = Callable[[str, Stream], Move]

_SEAT = "p1"
_SCENARIO = "standard"
_OBSERVE = Tool("observe", "Read your current observation. Changes nothing.", {"type": "object", "properties": {}})


class Game(ABC):
    """One episode's state. Its constructor takes a `Stream`, and it uses no other randomness, no clock and no I/O.

    `Options` declares its options, and `options` holds their values from before the constructor runs.
    """

    id: ClassVar[str]
    summary: ClassVar[str]
    rules: ClassVar[str]
    tool: ClassVar[Tool]
    turns: ClassVar[int]
    score_range: ClassVar[ScoreRange]
    observations_stand_alone: ClassVar[bool] = False
    Options: ClassVar[type[Options]] = Options
    options: Any

    @abstractmethod
    def __init__(self, stream: Stream) -> None: ...

    @abstractmethod
    def observe(self) -> str:
        """All that the player may know now."""

    @abstractmethod
    def play(self, move: Move) -> None:
        """Takes the tool's typed arguments. It may raise `Malformed` before it changes anything."""

    @abstractmethod
    def score(self) -> int | float:
        """Before the first move, this is the floor."""

    def is_over(self) -> bool:
        """Whether play ends before the last turn."""
        return False


class SoloWorld:
    """Implements `core.episode.World`. Each of `players` makes a move from an observation, and has a docstring.

    The first of them is the world's reference, and the last its floor.
    """

    default_opponents = ()
    demo_worlds = 6

    def __init__(self, game: type[Game], players: Sequence[Strategy]) -> None:
        self.id = game.id
        self.name = game.id.rpartition("-")[0]
        self.summary = game.summary
        self.scenarios = {_SCENARIO: f"Up to {game.turns} turns."}
        self.bots = {player.__name__: (getdoc(player) or "").partition("\n")[0] for player in players}
        self.demo_players = players[0].__name__, players[-1].__name__
        self.Options = game.Options
        self._game = game
        self._players = {player.__name__: player for player in players}

    def seat_names(self, count: int) -> tuple[str, ...]:
        if count != 1:
            raise UsageError(f"{self.name} is played alone. Give each player as --player, with no --opponents.")
        return (_SEAT,)

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        """An option at its default is left out, so that a game can gain one and still resume its folders."""
        chosen, fields = (
            msgspec.structs.asdict(read_options(self.Options, given, self.scenarios)),
            fields_of(self.Options),
        )
        return {name: value for name, value in chosen.items() if value != fields[name].default}

    def usual_repeats(self, given: OptionValues) -> int:
        return 1

    def is_one_world(self, options: OptionValues) -> bool:
        return False

    def score_range(self, options: OptionValues) -> ScoreRange:
        return self._game.score_range

    def start(self, seed: int, options: OptionValues, seats: int) -> "_SoloEpisode":
        game = self._game.__new__(self._game)
        own = {name: value for name, value in options.items() if name in fields_of(self.Options)}
        game.options = read_options(self.Options, own, self.scenarios)
        self._game.__init__(game, Stream(seed, "game"))
        return _SoloEpisode(game)

    def bot(self, name: str, stream: Stream) -> Bot:
        return _SoloBot(self._players[name], stream)


class _SoloBot:
    def __init__(self, strategy: Strategy, stream: Stream) -> None:
        self._strategy = strategy
        self._stream = stream

    def decide(self, view: str) -> Move:
        return self._strategy(view, self._stream)


class _SoloEpisode:
    """It adds `turn` to the game's tool, so that a call which is sent again plays once."""

    seats = (_SEAT,)

    def __init__(self, game: Game) -> None:
        self.observations_stand_alone = game.observations_stand_alone
        self._game = game
        self._floor = game.score()
        # None is a turn that was passed.
        self._moves: list[Move | None] = []

    def briefing(self, seat: str) -> str:
        return (
            f"{self._game.summary} Read `rules`, then `observe`. Play each turn with `{self._game.tool.name}`, "
            'which returns the next observation. Play on until a reply begins "Match over".'
        )

    def rulebook(self, seat: str) -> Sequence[str]:
        return [self._game.rules]

    def tools(self, seat: str) -> Sequence[Tool]:
        tool = self._game.tool
        turn = {"type": "integer", "description": "The turn in the latest observation."}
        fields: Mapping[str, Any] = {
            "properties": {"turn": turn, **tool.parameters["properties"]},
            "required": ["turn", *tool.parameters.get("required", ())],
        }
        return RULES_TOOL, _OBSERVE, Tool(tool.name, tool.description, {**tool.parameters, **fields})

    def waiting(self) -> Sequence[Branch]:
        return () if self._game.is_over() or len(self._moves) == self._game.turns else (Branch(_SEAT),)

    def is_done(self, branch: Branch) -> bool:
        return not self.waiting()

    def observe(self, branch: Branch) -> str:
        heading = f"Turn {len(self._moves) + 1} of {self._game.turns}." if self.waiting() else "Match over."
        return f"{heading}\n{self._game.observe()}"

    def view(self, branch: Branch) -> str:
        return self.observe(branch)

    def call(self, branch: Branch, tool: str, arguments: dict[str, Any]) -> Reply:
        if tool == RULES_TOOL.name:
            return rules_page(self.rulebook(branch.seat), arguments.get("page") or 1)
        if tool == _OBSERVE.name:
            return Reply(Effect.READ)
        turn, move = arguments["turn"], {name: value for name, value in arguments.items() if name != "turn"}
        if turn == len(self._moves) + 1 and self.waiting():
            self.submit(branch, move)
            return Reply(Effect.MOVE)
        if 1 <= turn <= len(self._moves) and self._moves[turn - 1] == move:
            return Reply(Effect.REPEAT)
        return Reply(Effect.REFUSED, f"Refused: turn {turn} is not open.\n{self.observe(branch)}")

    def skip(self, branch: Branch) -> None:
        self._moves.append(None)

    def submit(self, branch: Branch, move: Move) -> None:
        typed = read_arguments(self._game.tool, move)
        self._game.play(deepcopy(typed))
        self._moves.append(typed)

    def as_call(self, branch: Branch, move: Move) -> tuple[str, dict[str, Any]]:
        return self._game.tool.name, {"turn": len(self._moves) + 1, **move}

    def read_move(self, encoded: Any) -> Move:
        return msgspec.convert(encoded, Move)

    def digest(self) -> str:
        covered = self._moves, self._game.observe(), self._game.score()
        return hashlib.sha256(msgspec.json.encode(covered, order="sorted")).hexdigest()

    def outcome(self) -> Outcome:
        played = sum(move is not None for move in self._moves)
        seat = SeatOutcome(self._game.score(), self._floor, played, 0, {})
        return Outcome({_SEAT: seat}, None, "over" if self._game.is_over() else "turns")
