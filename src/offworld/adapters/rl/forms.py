"""The two ways in which a policy can read and play a game."""

import operator
import string
from collections.abc import Mapping
from typing import Any, Protocol

import msgspec
import numpy as np
from gymnasium import spaces

from offworld.adapters.rl.game import Game
from offworld.core.arrays import MASK, Arrays
from offworld.core.episode import Effect, Reply
from offworld.core.errors import UsageError
from offworld.core.play import call_tool
from offworld.core.tools import quote
from offworld.runner.seat import MAX_CALLS_PER_TURN
from offworld.runner.table import MAX_ARGUMENT_CHARACTERS, storable

WAITING = "Your move is in. Waiting for the other seats."
_NO_CALL = 'Malformed call, nothing was played. Send one JSON object: {"name": TOOL, "arguments": {...}}.'
_LONGEST_SAMPLE = 64


class Form(Protocol):
    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """A new space of observations, and one of actions."""

    def begin(self, game: Game) -> None: ...

    def act(self, actions: Mapping[str, Any]) -> bool:
        """Takes an action from each learner that is waited for, and says whether any made a move."""

    def observe(self, seat: str) -> Any: ...

    def info(self, seat: str, first: bool) -> dict[str, Any]: ...


class ArrayForm:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        count = len(self.arrays.actions)
        parts: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(each.low, each.high, (len(each.names), *each.shape), np.dtype(each.dtype).type)
            for name, each in self.arrays.layouts.items()
        }
        return spaces.Dict(parts | {MASK: spaces.MultiBinary(count)}), spaces.Discrete(count)

    def begin(self, game: Game) -> None:
        self._game = game
        self._open_turn()

    def act(self, actions: Mapping[str, Any]) -> bool:
        episode = self._game.episode
        numbers = {branch: self._number(actions[branch.seat]) for branch in episode.waiting()}
        for branch, number in numbers.items():
            self._drafts[branch.seat].add(number)
        self._step += 1
        if self._step < self.arrays.steps:
            return False
        for branch in numbers:
            episode.submit(branch, self._drafts[branch.seat].move)
        self._game.advance()
        self._open_turn()
        return True

    def observe(self, seat: str) -> Any:
        return self._drafts[seat].observe()

    def info(self, seat: str, first: bool) -> dict[str, Any]:
        return {}

    def _open_turn(self) -> None:
        self._drafts = {seat: self.arrays.draft(view) for seat, view in self._game.views.items()}
        self._step = 0

    def _number(self, action: Any) -> int:
        count = len(self.arrays.actions)
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < count:
            raise UsageError(f"An action is a whole number from 0 to {count - 1}, not {quote(action)}.")
        return number


class AnyText(spaces.Text):
    """Holds every string, since players can write in any script. Samples are short and plain."""

    def __init__(self) -> None:
        super().__init__(MAX_ARGUMENT_CHARACTERS, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return super().sample(mask or (None if probability else (_LONGEST_SAMPLE, None)), probability)


class _Call(msgspec.Struct):
    name: str
    arguments: Any = None


class TextForm:
    """A step is one tool call, under the rules that hold for an outside agent."""

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        return AnyText(), AnyText()

    def begin(self, game: Game) -> None:
        self._game = game
        self._replies: dict[str, str | None] = {}
        self._calls_without_move = dict.fromkeys(game.learners, 0)

    def act(self, actions: Mapping[str, Any]) -> bool:
        game, moved = self._game, False
        calls = {branch: _read_call(actions[branch.seat]) for branch in game.episode.waiting()}
        self._replies = {}
        for branch, call in calls.items():
            seat = branch.seat
            if call:
                reply = call_tool(game.episode, branch, call.name, storable(call.arguments))
            else:
                reply = Reply(Effect.MALFORMED, _NO_CALL)
            self._calls_without_move[seat] += 1
            if reply.effect is not Effect.MOVE and self._calls_without_move[seat] >= MAX_CALLS_PER_TURN:
                game.episode.skip(branch)
                reply = Reply(Effect.MOVE)
            if reply.effect is Effect.MOVE:
                self._calls_without_move[seat], moved = 0, True
            self._replies[seat] = reply.text
        if moved:
            game.advance()
        return moved

    def observe(self, seat: str) -> str:
        episode, branch = self._game.episode, self._game.learners[seat]
        if reply := self._replies.get(seat):
            return reply
        return episode.observe(branch) if branch in episode.waiting() or episode.is_done(branch) else WAITING

    def info(self, seat: str, first: bool) -> dict[str, Any]:
        episode = self._game.episode
        info: dict[str, Any] = {"to_move": self._game.learners[seat] in episode.waiting()}
        if first:
            info["briefing"] = episode.briefing(seat)
            info["rulebook"] = "\n\n".join(episode.rulebook(seat))
            info["tools"] = msgspec.to_builtins(list(episode.tools(seat)))
        return info


def _read_call(action: object) -> _Call | None:
    if not isinstance(action, str):
        raise UsageError(f"An action in the text form is a string, not {quote(action)}.")
    try:
        return msgspec.json.decode(action, type=_Call)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return None
