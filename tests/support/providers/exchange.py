"""Requests and replies, apart from any provider's wire format."""

import enum
import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from offworld.core.seat import Usage


class Item(NamedTuple):
    """One piece of a conversation. A call's `text` is its arguments as JSON, and a thought's `id` is its signature."""

    kind: Literal["user", "assistant", "thought", "call", "result"]
    text: str
    id: str = ""
    name: str = ""


@dataclass
class Request:
    """`tools` maps names to schemas. Where the provider caches only if asked, `breakpoints` says where it was.

    A breakpoint is the number of pieces before it. The pieces are the tools, the system prompt and the items.
    """

    model: str
    key: str | None
    system: str
    tools: dict[str, Any]
    items: list[Item]
    max_tokens: int | None
    breakpoints: set[int] | None = None
    number: int = 0
    streamed: bool = False
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        """What the player was told, oldest first."""
        return [item.text for item in self.items if item.kind in ("user", "result")]

    @property
    def digest(self) -> str:
        """Equal for equal conversations. Ids are made from it, so that a repeated request gets the same reply."""
        return hashlib.sha256(json.dumps([self.system, self.items]).encode()).hexdigest()[:16]


class Call(NamedTuple):
    """Text `arguments` are sent as they are, where the wire format allows it."""

    name: str
    arguments: dict[str, Any] | str
    id: str | None = None

    @property
    def json(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass(frozen=True)
class Reply:
    """At `length` the model has spent `max_tokens`. At `window` the context is full, which most APIs also call length.

    `calls` ends a reply as if it held some. The counts that are given are reported in place of the true ones.
    """

    calls: Sequence[Call] = ()
    text: str = ""
    ending: Literal["stop", "length", "window", "refusal", "calls"] = "stop"
    reasoning_tokens: int = 40
    reports_usage: bool = True
    thinks: bool = True
    input_tokens: int | None = None
    output_tokens: int | None = None


@dataclass(frozen=True)
class Failure:
    """An error in the provider's own shape. With status 200 it is a server error in a response that claims success."""

    status: int
    message: str = "Something went wrong."
    code: str | None = None
    retry_after: float | None = None


@dataclass(frozen=True)
class Raw:
    """A response that is sent as it is, and not billed."""

    status: int
    body: Any


class Mishap(enum.Enum):
    DROP = "closes the connection without a response"
    CUT = "closes the connection halfway through the body"
    HALF = "sends half of the body as if it were whole"
    ERROR = "sends an error halfway through a stream"
    STALL = "sends half of a stream, and then only keep-alives"
    IDLE = "sends only keep-alives"
    TRICKLE = "sends the whole stream, slowly"
    OVERFLOW = "says that the context is too long"
    NO_CREDIT = "says that the account has no credit"


class Hold:
    """Keeps the policy's reply back until `release`, or until the provider closes."""

    def __init__(self) -> None:
        self.reached = threading.Event()
        self.released = threading.Event()

    def release(self) -> None:
        self.released.set()


Step = Reply | Failure | Raw | Mishap | Hold
Policy = Callable[[Request], Step]


class Bill(NamedTuple):
    """`dollars` is what the OpenRouter wire reports as the cost."""

    request: Request
    usage: Usage
    dollars: float


class Rejected(Exception):
    """A request that the real provider answers with 400."""
