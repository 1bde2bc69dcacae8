"""Operands that tell the catalogue's changes apart, and what a behaviour makes of them."""

from itertools import product
from typing import Any, NamedTuple

from offworld.worlds.aliencode.language.errors import FAILURES
from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import Behaviour
from offworld.worlds.aliencode.language.values import Function
from offworld.worlds.aliencode.language.vocabulary import ARITHMETIC, COMPARISONS, CONNECTIVES, EXTREMES, LITERALS
from offworld.worlds.aliencode.tasks.grading import fresh

Operands = tuple[Any, ...]
REFUSED = object()
ITSELF = Function(1, lambda values: values[0])
_IS_EVEN = Function(1, lambda values: values[0] in range(0, 100, 2))


class Samples(NamedTuple):
    """`unusual` operands are those that a careful player may never have tried."""

    usual: list[Operands]
    unusual: list[Operands]


def _anywhere(*values: Any) -> list[Operands]:
    return list(product(values, (False, True)))


def _each(*values: Any) -> list[Operands]:
    return [(value,) for value in values]


_LISTS = [[31, 12, 45, 27, 58, 16, 73, 64][:length] for length in range(1, 9)]
_SHORT = [[4, 9, 2], [6, 1, 8, 3], [5, 7, 2, 9, 4], [3, 8, 1, 6, 2, 7], [9, 5, 6, 1, 8, 2, 4]]
_TRUTH_LISTS = [list(truths) for length in (1, 2, 3, 4) for truths in product((True, False), repeat=length)]
_POSITIONS = [(s, i) for s in _SHORT for i in range(1, len(s) - 1)]
_ODD_POSITIONS = [(s, i) for s in _SHORT for i in (0, -1, -2)]

SAMPLES: dict[str, Samples] = {
    "INTEGER": Samples(_anywhere(0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 22, 31, 37, 64, 100, 255), _anywhere(-1, -6)),
    "FLOAT": Samples(_anywhere(2.5, 0.5, 1.0, 3.75, 10.25), _anywhere(-1.5)),
    "STRING": Samples(_anywhere("planet", "ab", "sun", "moon", "comet", "red dwarf"), _anywhere("x", "")),
    "TRUTH": Samples(_anywhere(True, False), []),
    **dict.fromkeys(
        ARITHMETIC,
        Samples(
            [(7, 3), (3, 7), (12, 4), (9, 2), (2, 9), (5, 5), (11, 4), (13, 5), (4, 12), (8, 1), (17, 6)],
            [(-7, 2), (-8, 3), (-9, 3), (7, -2), (-5, -3), (0, 4)],
        ),
    ),
    **dict.fromkeys(
        COMPARISONS,
        Samples(
            [(a, b) for b in (6, 21) for a in range(b - 4, b + 5)] + [(1, 40), (40, 1)],
            [(-7, 2), (2, -7), (-3, -8), (-8, -3), (-4, 4), (4, -4)],
        ),
    ),
    **dict.fromkeys(CONNECTIVES, Samples(list(product((True, False), repeat=2)), [])),
    "NEGATE": Samples(_each(True, False), []),
    **dict.fromkeys(("STRAND", "KNOT", "FUSE", "EMIT"), Samples(_each(*_LISTS[:6]), [])),
    "PLUCK": Samples(list(_POSITIONS), list(_ODD_POSITIONS)),
    "IMPRINT": Samples([(s, i, 50) for s, i in _POSITIONS], [(s, i, 50) for s, i in _ODD_POSITIONS]),
    "CARVE": Samples([(s, lo, hi) for s in _LISTS[6:] for lo, hi in ((1, 3), (2, 5), (1, 4), (3, 4), (2, 4))], []),
    "ANNEX": Samples([(s, 50) for s in _LISTS[:6]], [([], 50)]),
    "EXPEL": Samples(_each(*_LISTS[1:7]), _each(_LISTS[0])),
    "GAUGE": Samples(_each(*_LISTS), _each([])),
    **dict.fromkeys(EXTREMES, Samples(_each(*_SHORT, [14, 11], [12, 19]), _each([7], [5, 5, 8, 8]))),
    **dict.fromkeys(("SOME_OF", "EVERY_OF"), Samples(_each(*_TRUTH_LISTS), _each([]))),
    "ORDER": Samples(_each([7, 3], *_SHORT), _each([4, 2, 4], [])),
    "GATHER": Samples(_each(*_LISTS[1:6]), _each([])),
    "EXTENT": Samples([(2, 6), (0, 5), (0, 3), (1, 8), (4, 7), (10, 19)], [(3, 3), (-2, 2)]),
    "INDEX": Samples(_each(*_LISTS[1:5]), _each([])),
    "PAIR": Samples([(s, t[: len(s)]) for s in _LISTS[1:5] for t in _SHORT[3:]], [(_LISTS[1], _SHORT[1])]),
    "STRAIN": Samples([(ITSELF, [4, 7, 0, 9]), (ITSELF, [0, 5, 3]), *((_IS_EVEN, s) for s in _SHORT)], []),
}


def effect(target: str, result: Any, operands: Operands) -> Any:
    """All that a call has done, once it has run on these operands."""
    if target == "EXPEL":
        return result, operands[0]
    return operands[0] if target in ("ANNEX", "IMPRINT") else result


def observe(target: str, behaviour: Behaviour, sample: Operands) -> Any:
    """The effect of a behaviour on a copy of the sample, or `REFUSED`."""
    operands = fresh(sample)
    try:
        if target in LITERALS.values():
            return behaviour(*operands)
        if target in CONNECTIVES:
            return behaviour(Meter(), operands[0], lambda: operands[1])
        return effect(target, behaviour(Meter(), *operands), operands)
    except FAILURES:
        return REFUSED
