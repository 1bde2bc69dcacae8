"""Gets one response: within the purse, through provider faults, and without charging their time to the player."""

import logging
import math
import os
import random
from collections.abc import Sequence
from time import monotonic
from typing import Protocol

from offworld.core.errors import AccessFault, ProviderFault, UsageError
from offworld.core.seat import Message, RecordingSeat
from offworld.core.tools import Tool
from offworld.players.model.conversation import Conversation
from offworld.players.purse import Purse
from offworld.players.spec import PlayerSpec

WAITS_VARIABLE = "OFFWORLD_RETRY_WAITS"
_DEFAULT_WAITS = "1,2,4,8,16,30,60,60"
_LONGEST_WAIT = 600.0
_WAIT_WORTH_A_WARNING = 8.0
# An address that has never answered is more likely wrong than briefly down.
_RETRIES_OF_A_DEAD_ADDRESS = 2

_log = logging.getLogger(__name__)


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


class Link(Protocol):
    """A way to a model. `Connection` is Offworld's own, and documents each member."""

    spec: PlayerSpec
    retry_waits: list[float]
    has_answered: bool

    def worst_case(self, conversation: Conversation, tools: Sequence[Tool]) -> float: ...

    async def send(self, conversation: Conversation, tools: Sequence[Tool]) -> Message: ...


def retry_waits() -> list[float]:
    """The seconds to wait before each retry."""
    given = os.environ.get(WAITS_VARIABLE, _DEFAULT_WAITS)
    try:
        waits = [float(wait) for wait in given.split(",") if wait.strip()]
    except ValueError:
        waits = [math.nan]
    if not all(0 <= wait < math.inf for wait in waits):
        raise UsageError(f"{WAITS_VARIABLE} must list seconds to wait, such as {_DEFAULT_WAITS}, not {given!r}.")
    return waits


async def ask(
    connection: Link, purse: Purse, seat: RecordingSeat, conversation: Conversation, tools: Sequence[Tool]
) -> Message | None:
    """None if the seat may ask no more. Raises `Overflow`, `Stopped`, `ProviderFault` or `AccessFault`."""
    retries = 0
    while seat.may_request():
        try:
            return await _attempt(connection, purse, seat, conversation, tools)
        except Transient as failure:
            await seat.pause(_wait_after(failure, retries, connection))
            retries += 1
    return None


async def _attempt(
    connection: Link, purse: Purse, seat: RecordingSeat, conversation: Conversation, tools: Sequence[Tool]
) -> Message | None:
    reserved = 0.0 if purse.limit is None else connection.worst_case(conversation, tools)
    with seat.off_clock():
        await purse.reserve(reserved)
    billed, in_doubt = 0.0, False
    start = monotonic()
    try:
        # The run may have stopped during the wait for money.
        if not seat.may_request():
            return None
        response = await connection.send(conversation, tools)
        billed, in_doubt = response.dollars or 0.0, response.dollars is None
        return response
    except ProviderFault as failure:
        seat.excuse(monotonic() - start)
        in_doubt = isinstance(failure, Transient) and failure.maybe_billed
        raise
    finally:
        purse.settle(reserved, billed, in_doubt)


def _wait_after(failure: Transient, retries: int, connection: Link) -> float:
    """Raises the fault if there is to be no other attempt."""
    waits = connection.retry_waits
    never_reached = isinstance(failure, Unreachable) and not connection.has_answered
    if never_reached and retries >= min(_RETRIES_OF_A_DEAD_ADDRESS, len(waits)):
        raise AccessFault(f"{failure} Check the address, and that the server is up.") from None
    if retries >= len(waits):
        raise ProviderFault(f"{failure} Gave up after {retries + 1} attempt(s).") from None
    if (failure.retry_after or 0) > _LONGEST_WAIT:
        raise ProviderFault(f"{failure} It asks for a wait of {failure.retry_after:.0f} s.") from None
    # Jitter keeps seats that failed together from returning together.
    wait = max(waits[retries] * random.uniform(1, 1.25), failure.retry_after or 0)
    if wait >= _WAIT_WORTH_A_WARNING:
        _log.warning("%s Trying again in %.0f s.", failure, wait)
    return wait
