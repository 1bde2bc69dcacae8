"""Changes to the order in which STRAND, KNOT, FUSE and EMIT take their operands."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.mutations.kinds import altered, kind, reversal
from offworld.worlds.aliencode.rules import Change

_BUILDERS = ("STRAND", "KNOT")
_VERBS = {"STRAND": "lists", "KNOT": "makes a tuple of", "FUSE": "joins", "EMIT": "prints"}


def _reordered(target: str, how: str, reorder: Callable[[list[Any]], list[Any]], statements: str) -> Change:
    """`statements` leave the reordered `values` in `turned`."""
    behave = MANUAL[target]

    def remedy(names: list[str]) -> str:
        sources = reorder(list(range(len(names))))
        return f"DELIVER @({', '.join(names[sources.index(place)] for place in range(len(names)))})"

    return altered(
        target,
        f"{_VERBS[target]} its values {how}",
        lambda meter, values: behave(meter, reorder(values)),
        f"{statements}DELIVER turned",
        remedy,
    )


def _backwards(target: str) -> Change:
    return _reordered(target, "in reverse order", lambda values: values[::-1], reversal("values"))


def _rotated(target: str, by: int) -> Change:
    return _reordered(
        target,
        "with the first moved to the end" if by > 0 else "with the last moved to the front",
        lambda values: values[by:] + values[:by],
        f"SET turned AS SHATTER(CARVE(values, {by}, GAUGE(values)), CARVE(values, 0, {by}))\n",
    )


@kind(_BUILDERS)
def items_reversed(target: str) -> Change:
    return _backwards(target)


@kind(_BUILDERS, (1, -1))
def items_rotated(target: str, by: int) -> Change:
    return _rotated(target, by)


@kind((*_BUILDERS, "FUSE", "EMIT"), reserved=True)
def first_two_swapped(target: str) -> Change:
    return _reordered(
        target,
        "with the first two swapped",
        lambda values: values[1:2] + values[:1] + values[2:],
        "SET turned AS SHATTER(SHATTER(CARVE(values, 1, 2), CARVE(values, 0, 1)), CARVE(values, 2, GAUGE(values)))\n",
    )


@kind(_BUILDERS, (2, 3))
def many_items_reversed(target: str, length: int) -> Change:
    return _reordered(
        target,
        f"in reverse order if there are more than {length}, and otherwise as given",
        lambda values: values[::-1] if len(values) > length else values,
        f"{reversal('values')}UPON BENEATH(GAUGE(values), {length}):\n    SET turned AS values\n",
    )


@kind()
def fusion_reversed() -> Change:
    return _backwards("FUSE")


@kind((1, -1))
def fusion_rotated(by: int) -> Change:
    return _rotated("FUSE", by)


@kind()
def output_reversed() -> Change:
    return _backwards("EMIT")


@kind((1, -1))
def output_rotated(by: int) -> Change:
    return _rotated("EMIT", by)
