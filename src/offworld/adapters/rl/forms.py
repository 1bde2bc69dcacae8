"""The two ways in which a policy can read and play a game."""

import multiprocessing
import operator
import string
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import msgspec
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

from offworld.adapters.rl.game import Game
from offworld.core.arrays import MASK, Arrays
from offworld.core.conformance import MAX_REPLY_BYTES
from offworld.core.episode import Effect, Reply
from offworld.core.errors import UsageError
from offworld.core.play import call_tool
from offworld.core.tools import quote
from offworld.runner.seat import MAX_CALLS_PER_TURN
from offworld.runner.table import MAX_ARGUMENT_CHARACTERS, storable

WAITING = "Your move is in. Waiting for the other seats."
_NO_CALL = 'Malformed call, nothing was played. Send one JSON object: {"name": TOOL, "arguments": {...}}.'
_LONGEST_SAMPLE = 64
# JSON writes a character in at most six bytes.
_SLOT_BYTES = 6 * MAX_REPLY_BYTES + 3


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


class _SharedTexts(Sequence[str]):
    """The observations of an asynchronous vector environment, which reads them once and copies that at each step.

    Gymnasium's own reader of text decodes only that once, and would give the same blank strings for ever.
    """

    def __init__(self, slots: Sequence[Any]) -> None:
        self._slots = slots

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        return tuple(msgspec.json.decode(slot.value) for slot in self._slots)[index]

    def __deepcopy__(self, _memo: object) -> Any:
        return self[:]


@create_shared_memory.register(AnyText)
def _create_slots(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> tuple[Any, ...]:
    return tuple(ctx.Array("c", _SLOT_BYTES) for _ in range(n))


@read_from_shared_memory.register(AnyText)
def _read_slots(space: AnyText, shared_memory: Sequence[Any], n: int = 1) -> _SharedTexts:
    return _SharedTexts(shared_memory)


@write_to_shared_memory.register(AnyText)
def _write_slot(space: AnyText, index: int, value: str, shared_memory: Sequence[Any]) -> None:
    # A slot ends at its first zero byte, which JSON never holds.
    shared_memory[index].value = msgspec.json.encode(value)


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
