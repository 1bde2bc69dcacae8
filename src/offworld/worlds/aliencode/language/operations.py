"""What each operation does according to the manual. A Python error in one means that it refuses its operands."""

import operator
from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language.errors import LimitReached
from offworld.worlds.aliencode.language.limits import INTEGER_BITS, TOO_LARGE, WORD, Meter
from offworld.worlds.aliencode.language.values import SEQUENCES, Function, shown

# An operation takes the meter and its operands. A literal takes its written value and whether it is in a CRAFT.
Behaviour = Callable[..., Any]

_LOW = -WORD


def add(meter: Meter, a: Any, b: Any) -> Any:
    result = a + b
    return result if type(result) is int and _LOW < result < WORD else meter.admit(result)


def subtract(meter: Meter, a: Any, b: Any) -> Any:
    result = a - b
    return result if type(result) is int and _LOW < result < WORD else meter.admit(result)


def multiply(meter: Meter, a: Any, b: Any) -> Any:
    if type(a) in SEQUENCES or type(b) in SEQUENCES:
        sequence, times = (a, b) if type(a) in SEQUENCES else (b, a)
        meter.allocate(len(sequence) * max(operator.index(times), 0))
        return a * b
    result = a * b
    return result if type(result) is int and _LOW < result < WORD else meter.admit(result)


def _dividing(divide: Callable[[Any, Any], Any]) -> Behaviour:
    def behave(meter: Meter, a: Any, b: Any) -> Any:
        # The comparison also refuses a string, which Python's % would format.
        if not _LOW < a < WORD:
            meter.spend(int(a).bit_length() >> 6)
        result = divide(a, b)
        return result if type(result) is int else meter.admit(result)

    return behave


def power(meter: Meter, a: Any, b: Any) -> Any:
    if isinstance(a, int) and isinstance(b, int) and b > 0:
        if (a.bit_length() - 1) * b > INTEGER_BITS:
            raise LimitReached(TOO_LARGE)
        meter.spend(b.bit_length())
    return meter.admit(a**b)


def _comparing(compare: Callable[[Any, Any], Any]) -> Behaviour:
    def behave(meter: Meter, a: Any, b: Any) -> Any:
        kind = type(a)
        if kind is not int and kind is type(b):
            if kind is str:
                meter.spend(len(a) >> 6)
            elif kind is list or kind is tuple:
                meter.weigh(a if len(a) <= len(b) else b)
        return compare(a, b)

    return behave


def copy(meter: Meter, s: Any) -> list[Any]:
    meter.allocate(len(s))
    return list(s)


def _annex(meter: Meter, s: Any, v: Any) -> None:
    meter.allocate(1)
    list.append(s, v)


def _imprint(meter: Meter, s: Any, i: Any, v: Any) -> None:
    s[i] = v


def _carve(meter: Meter, s: Any, lo: Any, hi: Any) -> Any:
    return meter.admit(s[operator.index(lo) : operator.index(hi)])


def _scanning(scan: Callable[[Any], Any]) -> Behaviour:
    def behave(meter: Meter, s: Any) -> Any:
        meter.spend(len(s) >> 2)
        return scan(s)

    return behave


def comparable(meter: Meter, s: Any, passes: int = 1) -> list[Any]:
    """The items, with the work of comparing them paid for."""
    items = copy(meter, s)
    meter.weigh(items, passes)
    return items


def sortable(meter: Meter, s: Any) -> list[Any]:
    return comparable(meter, s, passes=1 + len(s).bit_length() // 4)


def _fuse(meter: Meter, values: list[Any]) -> str:
    meter.spend(3 * len(values))
    parts = [shown(meter, value) for value in values]
    meter.allocate(sum(map(len, parts)))
    return "".join(parts)


def _extent(meter: Meter, lo: Any, hi: Any) -> list[int]:
    numbers = range(lo, hi)
    meter.allocate(max(hi - lo, 0) * (1 + (max(abs(lo), abs(hi)).bit_length() >> 5)))
    return list(numbers)


def _pair(meter: Meter, a: Any, b: Any) -> list[tuple[Any, Any]]:
    meter.allocate(3 * min(len(a), len(b)))
    return list(zip(a, b, strict=False))


def verdicts(meter: Meter, f: Any, s: Any) -> list[tuple[Any, bool]]:
    """Each item, and whether the function accepts it."""
    if type(f) is not Function or f.arity not in (1, None):
        raise TypeError
    meter.spend(2 * len(s))
    return [(item, bool(f.enter([item]))) for item in copy(meter, s)]


def _as_written(value: Any, inside: bool) -> Any:
    return value


MANUAL: dict[str, Behaviour] = {
    **dict.fromkeys(("INTEGER", "FLOAT", "STRING", "TRUTH"), _as_written),
    "SHATTER": add,
    "WEAVE": subtract,
    "PARE": multiply,
    "FRACTURE": _dividing(operator.truediv),
    "COIL": power,
    "RESIDUE": _dividing(operator.mod),
    "HALVE": _dividing(operator.floordiv),
    "AKIN": _comparing(operator.eq),
    "APART": _comparing(operator.ne),
    "OVER": _comparing(operator.gt),
    "UNDER": _comparing(operator.lt),
    "ATOP": _comparing(operator.ge),
    "BENEATH": _comparing(operator.le),
    # A connective gets its second operand as a function, which it need not call.
    "BOND": lambda meter, a, b: a and b(),
    "RIFT": lambda meter, a, b: a or b(),
    "NEGATE": lambda meter, a: not a,
    "STRAND": copy,
    "KNOT": lambda meter, values: tuple(copy(meter, values)),
    "PLUCK": lambda meter, s, i: s[i],
    "CARVE": _carve,
    "IMPRINT": _imprint,
    "ANNEX": _annex,
    "EXPEL": lambda meter, s: list.pop(s),
    "GAUGE": lambda meter, s: len(s),
    "NADIR": lambda meter, values: min(comparable(meter, values)),
    "APEX": lambda meter, values: max(comparable(meter, values)),
    "SOME_OF": _scanning(any),
    "EVERY_OF": _scanning(all),
    "ORDER": lambda meter, s: sorted(sortable(meter, s)),
    "GATHER": copy,
    "FUSE": _fuse,
    "EXTENT": _extent,
    "INDEX": lambda meter, s: _pair(meter, range(len(s)), s),
    "PAIR": _pair,
    "STRAIN": lambda meter, f, s: [item for item, accepted in verdicts(meter, f, s) if accepted],
    # Gives the values in the order in which they are printed.
    "EMIT": lambda meter, values: values,
}
