"""Changes to the operations that sum up or copy a sequence."""

from itertools import groupby
from typing import Any

from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import MANUAL, comparable, copy, sortable
from offworld.worlds.aliencode.language.vocabulary import EXTREMES
from offworld.worlds.aliencode.mutations.kinds import altered, borrowed, delivered_backwards, kind, plus, shifted
from offworld.worlds.aliencode.rules import Change

_QUANTIFIERS = ("SOME_OF", "EVERY_OF")
_EXTREME_WORDS = {"NADIR": "smallest", "APEX": "largest"}
_QUANTIFIER_WORDS = {"SOME_OF": "some item", "EVERY_OF": "every item"}
_order = MANUAL["ORDER"]


@kind((-2, -1, 1, 2, 3))
def length_shifted(by: int) -> Change:
    does = f"gives {plus('the length', by)}"
    meaning, remedy = f"DELIVER {shifted('GAUGE(s)', by)}", f"DELIVER {shifted('@(s)', -by)}"
    return altered("GAUGE", does, lambda meter, s: len(s) + by, meaning, remedy)


@kind((2, 3, 10))
def length_scaled(factor: int) -> Change:
    meaning, remedy = f"DELIVER PARE(GAUGE(s), {factor})", f"DELIVER HALVE(@(s), {factor})"
    return altered("GAUGE", f"gives {factor} times the length", lambda meter, s: len(s) * factor, meaning, remedy)


@kind((3, 4, 5), reserved=True)
def length_capped(cap: int) -> Change:
    does = f"gives the length, but never more than {cap}"
    return altered("GAUGE", does, lambda meter, s: min(len(s), cap), f"DELIVER NADIR(GAUGE(s), {cap})")


@kind(EXTREMES)
def extremes_swapped(target: str) -> Change:
    other = "APEX" if target == "NADIR" else "NADIR"
    return borrowed(target, other, f"gives the {_EXTREME_WORDS[other]} value")


@kind(EXTREMES)
def runner_up(target: str) -> Change:
    place = 1 if target == "NADIR" else -2
    return altered(
        target,
        f"gives the second {_EXTREME_WORDS[target]} value, counting equal ones apart, or else the only one",
        lambda meter, values: _order(meter, values)[place if len(values) > 1 else 0],
        f"UPON AKIN(GAUGE(values), 1):\n    DELIVER PLUCK(values, 0)\nDELIVER PLUCK(ORDER(values), {place})",
    )


@kind(EXTREMES, reserved=True)
def position_of_the_extreme(target: str) -> Change:
    pick = MANUAL[target]
    return altered(
        target,
        f"gives the position, from 0, of the first {_EXTREME_WORDS[target]} value",
        lambda meter, values: comparable(meter, values).index(pick(meter, values)),
        f"SWEEP i, v IN INDEX(values):\n    UPON AKIN(v, {target}(values)):\n        DELIVER i",
    )


@kind(_QUANTIFIERS)
def quantifiers_swapped(target: str) -> Change:
    other = "EVERY_OF" if target == "SOME_OF" else "SOME_OF"
    return borrowed(target, other, f"tests whether {_QUANTIFIER_WORDS[other]} is true")


@kind(_QUANTIFIERS)
def quantifier_negated(target: str) -> Change:
    test = MANUAL[target]
    does = f"is False when {_QUANTIFIER_WORDS[target]} is true, and otherwise True"
    return altered(
        target, does, lambda meter, s: not test(meter, s), f"DELIVER NEGATE({target}(s))", "DELIVER NEGATE(@(s))"
    )


@kind(_QUANTIFIERS, reserved=True)
def quantifier_by_majority(target: str) -> Change:
    def behave(meter: Meter, s: Any) -> bool:
        meter.spend(len(s))
        return 2 * sum(map(bool, s)) > len(s)

    meaning = "DELIVER OVER(GAUGE(s), PARE(2, GAUGE(STRAIN(NEGATE, s))))"
    return altered(target, "tests whether more than half of the items are true", behave, meaning)


@kind()
def order_descending() -> Change:
    meaning, remedy = delivered_backwards("ORDER(s)"), delivered_backwards("@(s)")
    return altered("ORDER", "sorts from largest to smallest", lambda meter, s: _order(meter, s)[::-1], meaning, remedy)


@kind((3, 4, 5))
def long_order_descending(length: int) -> Change:
    short = f"UPON BENEATH(GAUGE(s), {length}):\n    DELIVER {{0}}\n"
    return altered(
        "ORDER",
        f"sorts from largest to smallest if s has more than {length} items, and otherwise from smallest to largest",
        lambda meter, s: _order(meter, s)[:: -1 if len(s) > length else 1],
        short.format("ORDER(s)") + delivered_backwards("ORDER(s)"),
        short.format("@(s)") + delivered_backwards("@(s)"),
    )


@kind(reserved=True)
def order_without_repeats() -> Change:
    return altered(
        "ORDER",
        "sorts from smallest to largest and keeps only one of equal items",
        lambda meter, s: [item for item, _ in groupby(sorted(sortable(meter, s)))],
        "SET kept AS STRAND()\nSWEEP v IN ORDER(s):\n"
        "    UPON RIFT(NEGATE(kept), APART(v, PLUCK(kept, -1))):\n        ANNEX(kept, v)\nDELIVER kept",
    )


@kind()
def gathered_backwards() -> Change:
    does = "lists the items in reverse order"
    return altered("GATHER", does, lambda meter, s: copy(meter, s)[::-1], delivered_backwards("s"), "DELIVER @(@(s))")


@kind(("first", "last"))
def gathered_without_an_end(end: str) -> Change:
    kept, bounds = (slice(1, None), "1, GAUGE(s)") if end == "first" else (slice(-1), "0, -1")
    does = f"lists the items without the {end}"
    return altered("GATHER", does, lambda meter, s: copy(meter, s)[kept], f"DELIVER GATHER(CARVE(s, {bounds}))")
