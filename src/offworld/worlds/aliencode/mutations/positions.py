"""Changes to how PLUCK, IMPRINT and CARVE count. A remedy for CARVE has to hold for 0 <= lo <= hi only."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.mutations.kinds import altered, kind, plus, shifted
from offworld.worlds.aliencode.rules import Change

_INDEXED = ("PLUCK", "IMPRINT")
_carve = MANUAL["CARVE"]


def _moved(target: str, where: str, move: Callable[[Any, Any], Any], there: str, back: str) -> Change:
    """`there` sets i to the position that is really used, and `back` to the one to ask for."""
    behave = MANUAL[target]
    rest = "s, i" if target == "PLUCK" else "s, i, v"
    return altered(
        target,
        f"{'reads' if target == 'PLUCK' else 'writes'} {where}",
        lambda meter, s, i, *value: behave(meter, s, move(s, i), *value),
        f"{there}\nDELIVER {target}({rest})",
        f"{back}\nDELIVER @({rest})",
    )


@kind(_INDEXED, (-2, -1, 1, 2))
def base_shifted(target: str, by: int) -> Change:
    where = f"what the manual calls position {plus('i', by)}"
    return _moved(target, where, lambda s, i: i + by, f"SET i AS {shifted('i', by)}", f"SET i AS {shifted('i', -by)}")


@kind(_INDEXED, (-1, 0))
def counted_from_the_end(target: str, last: int) -> Change:
    where = f"what the manual calls position {plus('-i', last)}, so that i = {last + 1} is the last item"
    turn = f"SET i AS WEAVE({last}, i)"
    return _moved(target, where, lambda s, i: last - i, turn, turn)


@kind(_INDEXED, (3, 4, 5), reserved=True)
def long_ones_counted_from_the_end(target: str, length: int) -> Change:
    where = f"what the manual calls position -i - 1 if s has more than {length} items, and otherwise position i"
    turn = f"UPON OVER(GAUGE(s), {length}):\n    SET i AS WEAVE(-1, i)"
    return _moved(target, where, lambda s, i: -1 - i if len(s) > length else i, turn, turn)


@kind(("PLUCK",))
def negative_positions_unsigned(target: str) -> Change:
    return _moved(
        target,
        "position |i|, so that a negative i counts from the front too",
        lambda s, i: abs(i),
        "SET i AS APEX(i, WEAVE(0, i))",
        "UPON UNDER(i, 0):\n    SET i AS SHATTER(i, GAUGE(s))",
    )


def _bounds_shifted(low: int, high: int) -> Change:
    return altered(
        "CARVE",
        f"gives what the manual says of CARVE(s, {plus('lo', low)}, {plus('hi', high)})",
        lambda meter, s, lo, hi: _carve(meter, s, lo + low, hi + high),
        f"DELIVER CARVE(s, {shifted('lo', low)}, {shifted('hi', high)})",
        f"DELIVER @(s, {shifted('lo', -low)}, {shifted('hi', -high)})",
    )


@kind((-1, 1, 2))
def slice_shifted(by: int) -> Change:
    return _bounds_shifted(by, by)


@kind((-1, 1))
def slice_end_moved(by: int) -> Change:
    return _bounds_shifted(0, by)


@kind((-1, 1))
def slice_start_moved(by: int) -> Change:
    return _bounds_shifted(by, 0)


@kind(reserved=True)
def slice_by_length() -> Change:
    return altered(
        "CARVE",
        "takes hi as a length: it gives what the manual says of CARVE(s, lo, lo + hi)",
        lambda meter, s, lo, hi: _carve(meter, s, lo, lo + hi),
        "DELIVER CARVE(s, lo, SHATTER(lo, hi))",
        "DELIVER @(s, lo, WEAVE(hi, lo))",
    )


@kind()
def slice_reversed() -> Change:
    return altered(
        "CARVE",
        "gives the manual's slice in reverse order",
        lambda meter, s, lo, hi: _carve(meter, s, lo, hi)[::-1],
        "SET part, turned AS CARVE(s, lo, hi), CARVE(s, 0, 0)\n"
        "SWEEP i IN EXTENT(GAUGE(part)):\n    SET turned AS SHATTER(CARVE(part, i, SHATTER(i, 1)), turned)\n"
        "DELIVER turned",
        "DELIVER @(@(s, lo, hi), 0, hi)",
    )
