"""What a player is handed, and what it must provide."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, Protocol, Self

import msgspec

from offworld.core.episode import Effect
from offworld.core.tools import Tool

SkipReason = Literal["prose", "truncated", "declined", "stalled", "timeout"]


class Usage(msgspec.Struct, frozen=True, omit_defaults=True):
    """Token counts that do not overlap, so that they add up to the provider's total."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0

    def __add__(self, other: Self) -> "Usage":
        return Usage(*map(sum, zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)))

    @property
    def all_input(self) -> int:
        return self.input + self.cache_read + self.cache_write

    @property
    def all_output(self) -> int:
        return self.output + self.reasoning

    @property
    def total(self) -> int:
        return self.all_input + self.all_output


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """One message of a model's conversation. `body` is a JSON value that only the player interprets.

    A response has `usage`, the model id that was really `served`, and its cost in `dollars` unless that is unknown.
    It is `guessed` if the server left out some of the usage, which then only serves budgets and the cost limit.
    `restart` marks a request that begins a new context. `reminder` marks one that answers a reply with no tool call.
    `discarded` marks a response that a server's fault spoiled. It is paid for, and is no part of the conversation.
    """

    role: Literal["request", "response"]
    body: Any
    usage: Usage | None = None
    dollars: float | None = None
    served: str | None = None
    guessed: bool = False
    restart: bool = False
    reminder: bool = False
    discarded: bool = False


class Answer(NamedTuple):
    """A reply that has been waited for. `observation` says that the text is the seat's next observation."""

    effect: Effect
    text: str
    observation: bool


class Seat(Protocol):
    """A place at a table."""

    @property
    def name(self) -> str: ...

    @property
    def briefing(self) -> str: ...

    @property
    def rulebook(self) -> Sequence[str]: ...

    @property
    def tools(self) -> Sequence[Tool]: ...

    @property
    def done(self) -> bool:
        """Whether this seat has nothing more to play."""

    @property
    def resumed(self) -> bool:
        """Whether an earlier process made calls from this seat."""

    def go_on_from_here(self) -> None:
        """Says that the player can pick up in mid-episode.

        Otherwise, where observations do not stand alone, a resumed player must make its earlier calls again, and gets
        the earlier replies. A blank player would sit the exam knowing nothing, and be scored for it.
        """

    async def call(self, name: str, arguments: object = None) -> str:
        """Calls a tool. A move returns when the seat's next turn opens, or when play is over."""

    def when_copied(self, play_copy: "Callable[[Any], Awaitable[None]]") -> None:
        """Says how to play a closed-book copy, given its own seat. Copies play while a call on this seat waits."""


class RecordingSeat(Seat, Protocol):
    """A seat for a player that keeps its conversation in the journal, and so can be resumed exactly.

    `key` names an input within the conversation. An input whose key is already in the journal
    is not applied again, and gets the answer that it had the first time.
    """

    @property
    def observations_stand_alone(self) -> bool: ...

    @property
    def history(self) -> Sequence[Message]:
        """The messages that were in the journal when the seat was taken."""

    def record(self, message: Message) -> None:
        """Returns once the message is in the journal. It works while the run is stopping, too."""

    def may_request(self) -> bool:
        """Ask before each paid request. False if the seat is done or its budget is spent. Raises `Stopped`."""

    def off_clock(self) -> AbstractContextManager[None]:
        """Time spent inside is not thinking time."""

    def excuse(self, seconds: float) -> None:
        """Takes time that has already passed, such as a failed request's, off this turn's thinking time."""

    async def pause(self, seconds: float) -> None:
        """Sleeps off the clock. Raises `Stopped` as soon as the run stops."""

    async def observe(self) -> str:
        """The current observation, once it is this seat's turn or it is done. It is not counted as a call."""

    async def deliver(self, key: str, name: str, arguments: object) -> Answer:
        """`call`, at most once per key. `arguments` may be the model's raw text."""

    async def skip(self, key: str, reason: SkipReason) -> str:
        """Passes this turn, at most once per key, and returns the next observation."""


class Player(Protocol):
    async def play(self, seat: Seat) -> None:
        """Plays until `seat.done`. After a resume it is called on a new instance."""
