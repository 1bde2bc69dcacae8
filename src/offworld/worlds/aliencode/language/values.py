"""Values are Python's own, apart from functions."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language.limits import Meter

SEQUENCES = (list, tuple, str)


class Function:
    """`enter` takes the arguments as a list. An operation used as a value checks their number itself."""

    __slots__ = ("arity", "enter")

    def __init__(self, arity: int | None, enter: Callable[[list[Any]], Any]) -> None:
        self.arity = arity
        self.enter = enter

    def __repr__(self) -> str:
        return "<function>"


def is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def shown(meter: Meter, value: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is not bool:
        meter.weigh(value, passes=2)
    return repr(value)
