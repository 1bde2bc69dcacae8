"""Requests are streamed, so that a long reply meets no deadline and no gateway takes it for a dead connection."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from offworld.core.errors import ProviderFault
from offworld.players.model.fault_kinds import Discarded, EmptyStream

# Hidden reasoning is silent, and a server of one's own queues the seats that it cannot serve at once.
SILENCE_SECONDS = 1800
# Past this a server is ignoring `max_tokens`, and the reply might never end.
MOST_CHARACTERS_A_TOKEN = 32
REFUSES_STREAM = re.compile(r"(?<![a-z])stream|include_usage", re.IGNORECASE)

_T = TypeVar("_T")


def silent(seconds: float) -> str:
    return f"No output came for {seconds:g} s (the setting timeout)"


class StreamSwitch:
    """Streams, unless the server turns out not to. A request sets `has_streamed` once it has read a stream."""

    def __init__(self) -> None:
        self._is_on = True
        self.has_streamed = False

    async def run(self, request: Callable[[bool], Awaitable[_T]]) -> _T:
        """`request` is told whether to stream."""
        streamed = self._is_on
        try:
            return await request(streamed)
        except (ProviderFault, Discarded) as fault:
            refused = type(fault) is ProviderFault and REFUSES_STREAM.search(str(fault))
            # A plain request that fails shows that streaming was not the cause.
            self._is_on = not streamed or self.has_streamed or not (refused or isinstance(fault, EmptyStream))
            if refused and not self._is_on:
                return await self.run(request)
            raise
