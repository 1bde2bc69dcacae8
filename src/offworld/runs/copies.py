"""Plays the closed-book copies that a waiting branch has forked into."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from offworld.core.episode import Branch

COPIES_AT_ONCE = 8


async def play_copies(branches: Sequence[Branch], play: Callable[[Branch], Awaitable[None]]) -> None:
    """The first goes alone, so that the others find their shared prefix in the provider's cache."""
    queue = iter(branches)

    async def lane() -> None:
        for branch in queue:
            await play(branch)

    await play(next(queue))
    await asyncio.gather(*(lane() for _ in range(COPIES_AT_ONCE)))
