"""What a wire format provides to the server."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from tests.support.providers.exchange import Bill, Failure, Reply, Request

Event = dict[str, Any] | str
PIECE_CHARACTERS = 30


class Wire(ABC):
    prefix: str
    model: str
    root = "/v1"
    route: str
    keep_alive = ": keep-alive\n\n"
    signs_reasoning = True
    bills_cache_writes = False
    bad_key = Failure(401, "Incorrect API key provided: {key}", "invalid_api_key")
    overflow = Failure(400, "Your input exceeds the context window of this model.", "context_length_exceeded")
    no_credit = Failure(429, "You exceeded your current quota.", "insufficient_quota")

    @abstractmethod
    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        """Raises `Rejected` for what this provider alone refuses."""

    @abstractmethod
    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any]: ...

    @abstractmethod
    def events(self, whole: dict[str, Any], request: Request) -> Iterator[Event]:
        """What `write` gave, as a stream."""

    def is_streamed(self, path: str, body: Any) -> bool:
        return bool(body.get("stream"))

    def error_event(self, failure: Failure) -> Event:
        return self.error(failure)

    def error(self, failure: Failure) -> dict[str, Any]:
        kind = "invalid_request_error" if 400 <= failure.status < 500 else "server_error"
        return {"error": {"message": failure.message, "type": kind, "code": failure.code}}


def bearer(headers: dict[str, str]) -> str | None:
    return headers["authorization"].removeprefix("Bearer ") if "authorization" in headers else None


def text_of(content: Any) -> str:
    """Content is either text or a list of blocks."""
    return content if isinstance(content, str) else "".join(block["text"] for block in content or ())


def pieces_of(text: str) -> list[str]:
    """As a stream delivers it."""
    return [text[at : at + PIECE_CHARACTERS] for at in range(0, len(text) or 1, PIECE_CHARACTERS)]


def is_marked(content: Any) -> bool:
    """Whether a cache breakpoint ends these blocks."""
    return isinstance(content, list) and bool(content) and "cache_control" in content[-1]
