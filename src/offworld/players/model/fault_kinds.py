"""The provider faults that the player answers in a way of their own."""

from offworld.core.errors import ProviderFault
from offworld.core.seat import Message


class Overflow(ProviderFault):
    """The request does not fit the model's context."""


class Transient(ProviderFault):
    """A failure that another attempt may not meet. `maybe_billed` says that a reply may have been made and lost."""

    def __init__(self, message: str, retry_after: float | None = None, maybe_billed: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed


class Unreachable(Transient):
    """No connection could be opened."""


class EmptyStream(Transient):
    """A response held no events, as when a proxy answers a request for a stream with a plain body."""


class Misconfigured(Transient):
    """A sign that the server is set up wrongly. Each attempt is paid for, so a few `retries` settle it."""

    def __init__(self, message: str, retries: int) -> None:
        super().__init__(message)
        self.retries = retries


class Discarded(Exception):
    """A `fault` that came with a `response`, or with part of one, which has to be paid for all the same."""

    def __init__(self, fault: ProviderFault, response: Message) -> None:
        self.fault = fault
        self.response = response
