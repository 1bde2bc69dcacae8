"""A duel's live view: a line for each world, on which the interval is seen to narrow."""

from offworld.reports.numbers import interval, number
from offworld.stats.estimate import Estimate

_HALF_WIDTH = 16


class Funnel:
    """The first interval sets the scale, so that later ones are drawn narrower."""

    def __init__(self) -> None:
        self._reach = 0.0

    @staticmethod
    def heading(a: str, b: str) -> str:
        return f"A is {a} and B is {b}. It is decided when the interval of A - B leaves zero, drawn as |."

    def line(self, worlds: int, difference: Estimate) -> str:
        start = f"world {worlds:>3}  {number(difference.mean, signed=True):>7}"
        if difference.low is None or difference.high is None:
            return f"{start}  no interval yet"
        self._reach = self._reach or max(-difference.low, difference.high)
        low, mean, high = map(self._cell, (difference.low, difference.mean, difference.high))
        cells = ["-" if low <= cell <= high else " " for cell in range(2 * _HALF_WIDTH + 1)]
        cells[_HALF_WIDTH], cells[mean] = "|", "o"
        return f"{start}  [{''.join(cells)}]  {interval(difference.low, difference.high)}"

    def _cell(self, value: float) -> int:
        return _HALF_WIDTH + round(_HALF_WIDTH * max(-1, min(1, value / self._reach)))
