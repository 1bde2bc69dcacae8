"""Changes to EXTENT, INDEX, PAIR and STRAIN. EXTENT(n) is EXTENT(0, n) in every world."""

from itertools import takewhile
from typing import Any

from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import MANUAL, copy, verdicts
from offworld.worlds.aliencode.mutations.kinds import altered, delivered_backwards, kind, plus, reversal, shifted
from offworld.worlds.aliencode.rules import Change

_extent, _pair, _strain = MANUAL["EXTENT"], MANUAL["PAIR"], MANUAL["STRAIN"]


def _bounds_shifted(low: int, high: int) -> Change:
    return altered(
        "EXTENT",
        f"lists the integers from {plus('lo', low)} up to and including {plus('hi', high - 1)}",
        lambda meter, lo, hi: _extent(meter, lo + low, hi + high),
        f"DELIVER EXTENT({shifted('lo', low)}, {shifted('hi', high)})",
        f"DELIVER @({shifted('lo', -low)}, {shifted('hi', -high)})",
    )


@kind((-1, 1, 2))
def range_shifted(by: int) -> Change:
    return _bounds_shifted(by, by)


@kind((-1, 1, 2))
def range_end_moved(by: int) -> Change:
    return _bounds_shifted(0, by)


@kind((-1, 1))
def range_start_moved(by: int) -> Change:
    return _bounds_shifted(by, 0)


@kind()
def range_descending() -> Change:
    does = "lists the integers from hi - 1 down to and including lo"
    meaning = delivered_backwards("EXTENT(lo, hi)")
    return altered("EXTENT", does, lambda meter, lo, hi: _extent(meter, lo, hi)[::-1], meaning)


@kind((2, 3), reserved=True)
def range_strided(stride: int) -> Change:
    return altered(
        "EXTENT",
        f"lists lo, lo + {stride}, lo + {2 * stride} and so on, below hi",
        lambda meter, lo, hi: _extent(meter, lo, hi)[::stride],
        "SET out AS STRAND()\nWHILE UNDER(lo, hi):\n    ANNEX(out, lo)\n"
        f"    SET lo AS SHATTER(lo, {stride})\nDELIVER out",
    )


@kind((-1, 1, 2, 10))
def numbering_shifted(base: int) -> Change:
    return altered(
        "INDEX",
        f"numbers the items from {base}",
        lambda meter, s: _pair(meter, range(base, base + len(s)), s),
        f"DELIVER PAIR(EXTENT({base}, {shifted('GAUGE(s)', base)}), s)",
    )


@kind()
def number_comes_second() -> Change:
    does, meaning = "gives (item, position) tuples", "DELIVER PAIR(s, EXTENT(GAUGE(s)))"
    return altered("INDEX", does, lambda meter, s: _pair(meter, s, range(len(s))), meaning)


@kind(reserved=True)
def numbering_descending() -> Change:
    return altered(
        "INDEX",
        "keeps the items in order but numbers them downwards, so that the last has 0",
        lambda meter, s: _pair(meter, range(len(s))[::-1], s),
        f"{reversal('EXTENT(GAUGE(s))')}DELIVER PAIR(turned, s)",
    )


@kind()
def pairs_flipped() -> Change:
    does = "gives (item of b, item of a) tuples"
    return altered("PAIR", does, lambda meter, a, b: _pair(meter, b, a), "DELIVER PAIR(b, a)", "DELIVER @(b, a)")


@kind()
def pairs_reversed() -> Change:
    meaning, remedy = delivered_backwards("PAIR(a, b)"), delivered_backwards("@(a, b)")
    does = "gives the manual's tuples in reverse order"
    return altered("PAIR", does, lambda meter, a, b: _pair(meter, a, b)[::-1], meaning, remedy)


@kind(reserved=True)
def paired_with_the_reverse() -> Change:
    return altered(
        "PAIR",
        "pairs the items of a with those of b reversed",
        lambda meter, a, b: _pair(meter, a, copy(meter, b)[::-1]),
        f"{reversal('b')}DELIVER PAIR(a, turned)",
        f"{reversal('b')}DELIVER @(a, turned)",
    )


@kind()
def filter_inverted() -> Change:
    opposite = "CRAFT opposite(v):\n    DELIVER NEGATE(f(v))\n"
    return altered(
        "STRAIN",
        "keeps the items for which f is false",
        lambda meter, f, s: [item for item, accepted in verdicts(meter, f, s) if not accepted],
        f"{opposite}DELIVER STRAIN(opposite, s)",
        f"{opposite}DELIVER @(opposite, s)",
    )


@kind()
def filter_reversed() -> Change:
    meaning, remedy = delivered_backwards("STRAIN(f, s)"), delivered_backwards("@(f, s)")
    does = "lists the items for which f is true in reverse order"
    return altered("STRAIN", does, lambda meter, f, s: _strain(meter, f, s)[::-1], meaning, remedy)


@kind(reserved=True)
def filter_stops_early() -> Change:
    def behave(meter: Meter, f: Any, s: Any) -> list[Any]:
        return [item for item, _ in takewhile(lambda verdict: verdict[1], verdicts(meter, f, s))]

    return altered(
        "STRAIN",
        "keeps only the items before the first one for which f is false",
        behave,
        "SET out AS STRAND()\nSWEEP v IN s:\n    UPON NEGATE(f(v)):\n        CEASE\n    ANNEX(out, v)\nDELIVER out",
    )
