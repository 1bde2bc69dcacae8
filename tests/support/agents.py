"""Players for `py:tests.support.agents:NAME`."""

import asyncio
import os
import re
import sys
from pathlib import Path


def turn_of(observation):
    return int(re.match(r"Turn (\d+)", observation)[1])


class Waiter:
    """Plays every turn, after `delay` seconds."""

    def __init__(self, delay=0.0):
        self.delay = delay

    async def play(self, seat):
        text = await seat.call("observe", {})
        while not text.startswith("Match over"):
            await asyncio.sleep(self.delay)
            text = await self.move(seat, turn_of(text))

    async def move(self, seat, turn):
        return await seat.call("act", {"turn": turn, "actions": []})


class Scout(Waiter):
    async def move(self, seat, turn):
        return await seat.call("act", {"turn": turn, "actions": [{"kind": "scout", "x": turn, "y": 9}]})


class Held(Waiter):
    """Stops at turn 4 for as long as the file that HOLD names exists."""

    async def move(self, seat, turn):
        while turn == 4 and os.access(os.environ["HOLD"], os.F_OK):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return await super().move(seat, turn)


class Breaks(Waiter):
    """Raises at turn 3 while BREAK is set."""

    async def move(self, seat, turn):
        if turn == 3 and os.environ.get("BREAK"):
            raise KeyError("no plan")
        return await super().move(seat, turn)


class Exits:
    async def play(self, seat):
        sys.exit(3)


class Dies:
    async def play(self, seat):
        os._exit(3)


class Leaves(Waiter):
    async def play(self, seat):
        await self.move(seat, 1)


class Hangs:
    async def play(self, seat):
        await asyncio.Event().wait()


class Reads:
    """Never moves, and never returns."""

    async def play(self, seat):
        while True:
            await seat.call("rules")


class Diarist(Waiter):
    """Writes the last observation to a file once the match is over."""

    def __init__(self, path):
        super().__init__()
        self.path = Path(path)

    async def play(self, seat):
        await super().play(seat)
        await asyncio.sleep(0.05)
        self.path.write_text(await seat.call("observe"))


class NotAsync:
    def play(self, seat):
        pass


class Mute:
    async def play(self, seat):
        pass
