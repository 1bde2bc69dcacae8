"""Gets one response: within the cost limit, through provider faults, and without charging their time to the player."""

import logging
import math
import os
import random
from collections.abc import Sequence
from time import monotonic
from typing import Protocol

from msgspec.structs import replace

from offworld.core.errors import AccessFault, ProviderFault, UsageError
from offworld.core.seat import Message, RecordingSeat
from offworld.core.tools import Tool
from offworld.players.cost_limit import CostLimit
from offworld.players.model.conversation import Conversation, Reply
from offworld.players.model.fault_kinds import Discarded, Misconfigured, Transient, Unreachable
from offworld.players.model.repairs import with_sound_calls
from offworld.players.model.screening import screen
from offworld.players.spec import PlayerSpec

WAITS_VARIABLE = "OFFWORLD_RETRY_WAITS"
_DEFAULT_WAITS = "1,2,4,8,16,30,60,60"
_LONGEST_WAIT = 600.0
_WAIT_WORTH_A_WARNING = 8.0
# An address that has never answered is more likely wrong than briefly down.
_RETRIES_OF_A_DEAD_ADDRESS = 2

_log = logging.getLogger(__name__)


class Link(Protocol):
    """A way to a model. `Connection` is Offworld's own, and documents each member."""

    spec: PlayerSpec
    retry_waits: list[float]
    max_tokens: int
    has_answered: bool
    parses_calls: bool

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
    connection: Link, cost_limit: CostLimit, seat: RecordingSeat, conversation: Conversation, tools: Sequence[Tool]
) -> Message | None:
    """None if the seat may ask no more. Raises `Overflow`, `Stopped`, `ProviderFault` or `AccessFault`."""
    failures: list[Transient] = []
    while seat.may_request():
        try:
            return await _attempt(connection, cost_limit, seat, conversation, tools)
        except Transient as failure:
            if (
                isinstance(failure, Misconfigured)
                and sum(type(each) is Misconfigured for each in failures) >= failure.retries
            ):
                raise ProviderFault(str(failure)) from None
            await seat.pause(_wait_after(failure, len(failures), connection))
            failures.append(failure)
    return None


async def _attempt(
    connection: Link, cost_limit: CostLimit, seat: RecordingSeat, conversation: Conversation, tools: Sequence[Tool]
) -> Message | None:
    reserved = 0.0 if cost_limit.limit is None else connection.worst_case(conversation, tools)
    with seat.off_clock():
        await cost_limit.reserve(reserved)
    billed, in_doubt = 0.0, False
    start = monotonic()
    try:
        # The run may have stopped during the wait for money.
        if not seat.may_request():
            return None
        response = await connection.send(conversation, tools)
        billed, in_doubt = response.dollars or 0.0, response.dollars is None
        parses_calls = connection.parses_calls or conversation.has_called
        screen(response, conversation, tools, connection.spec.model, connection.max_tokens, parses_calls)
        connection.parses_calls |= bool(Reply.of(response).calls)
        return with_sound_calls(response, conversation, tools)
    except (ProviderFault, Discarded) as failure:
        seat.excuse(monotonic() - start)
        fault = failure.fault if isinstance(failure, Discarded) else failure
        in_doubt |= isinstance(fault, Transient) and fault.maybe_billed
        if isinstance(failure, Discarded) and (spoiled := failure.response).usage and spoiled.usage.total:
            billed = spoiled.dollars or 0.0
            # Whatever it says was served has played no part.
            seat.record(replace(spoiled, discarded=True, served=None))
        raise fault from None
    finally:
        cost_limit.settle(reserved, billed, in_doubt)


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
