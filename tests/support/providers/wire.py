"""What a wire format provides to the server."""

from abc import ABC, abstractmethod
from typing import Any

from tests.support.providers.exchange import Bill, Failure, Reply, Request


class Events(list[dict[str, Any]]):
    """A body that is sent as server-sent events."""


class Wire(ABC):
    prefix: str
    model: str
    root = "/v1"
    route: str
    signs_reasoning = True
    bills_cache_writes = False
    bad_key = Failure(401, "Incorrect API key provided: {key}", "invalid_api_key")
    overflow = Failure(400, "Your input exceeds the context window of this model.", "context_length_exceeded")
    no_credit = Failure(429, "You exceeded your current quota.", "insufficient_quota")

    @abstractmethod
    def read(self, path: str, headers: dict[str, str], body: Any) -> Request:
        """Raises `Rejected` for what this provider alone refuses."""

    @abstractmethod
    def write(self, reply: Reply, bill: Bill, served: str) -> dict[str, Any] | Events: ...

    def error(self, failure: Failure, request: Any) -> dict[str, Any] | Events:
        kind = "invalid_request_error" if 400 <= failure.status < 500 else "server_error"
        return {"error": {"message": failure.message, "type": kind, "code": failure.code}}


def bearer(headers: dict[str, str]) -> str | None:
    return headers["authorization"].removeprefix("Bearer ") if "authorization" in headers else None


def text_of(content: Any) -> str:
    """Content is either text or a list of blocks."""
    return content if isinstance(content, str) else "".join(block["text"] for block in content or ())
