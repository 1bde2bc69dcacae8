"""A Castle player whose first decision is a blunder."""


class Sleeper:
    async def play(self, seat):
        for turn in range(1, 13):
            if not seat.done:
                await seat.call("act", {"turn": turn, "until": 12})
