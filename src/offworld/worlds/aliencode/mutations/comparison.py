"""Changes to comparisons."""

from typing import Any

from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.values import is_number
from offworld.worlds.aliencode.mutations.kinds import altered, borrowed, kind, plus, shifted
from offworld.worlds.aliencode.rules import Change

_SIGNS = {"AKIN": "=", "APART": "!=", "OVER": ">", "UNDER": "<", "ATOP": ">=", "BENEATH": "<="}
_EQUALITIES = ("AKIN", "APART")
_ORDERINGS = ("OVER", "UNDER", "ATOP", "BENEATH")
_OTHERS_AS_WRITTEN = "Other values are compared as the manual says"


def _as(target: str, other: str) -> Change:
    return borrowed(target, other, f"tests a {_SIGNS[other]} b")


@kind(_ORDERINGS)
def comparison_mirrored(target: str) -> Change:
    return _as(target, {"OVER": "UNDER", "UNDER": "OVER", "ATOP": "BENEATH", "BENEATH": "ATOP"}[target])


@kind(_ORDERINGS)
def strictness_changed(target: str) -> Change:
    return _as(target, {"OVER": "ATOP", "ATOP": "OVER", "UNDER": "BENEATH", "BENEATH": "UNDER"}[target])


@kind(_SIGNS)
def comparison_negated(target: str) -> Change:
    opposites = ("APART", "AKIN", "BENEATH", "ATOP", "UNDER", "OVER")
    return _as(target, dict(zip(_SIGNS, opposites, strict=True))[target])


@kind(_SIGNS, _SIGNS)
def comparisons_permuted(target: str, other: str) -> Change | None:
    return _as(target, other) if (target in _EQUALITIES) != (other in _EQUALITIES) else None


@kind(_ORDERINGS, reserved=True)
def signs_ignored(target: str) -> Change:
    compare = MANUAL[target]

    def behave(meter: Meter, a: Any, b: Any) -> Any:
        return compare(meter, abs(a), abs(b)) if is_number(a) and is_number(b) else compare(meter, a, b)

    does = f"tests |a| {_SIGNS[target]} |b| for numbers. {_OTHERS_AS_WRITTEN}"
    return altered(target, does, behave, f"DELIVER {target}(PARE(a, a), PARE(b, b))")


@kind(_SIGNS, (-2, 2))
def comparison_biased(target: str, by: int) -> Change:
    compare = MANUAL[target]

    def behave(meter: Meter, a: Any, b: Any) -> Any:
        return compare(meter, a, b + by if is_number(a) and is_number(b) else b)

    does = f"tests a {_SIGNS[target]} {plus('b', by)} for numbers. {_OTHERS_AS_WRITTEN}"
    return altered(target, does, behave, f"DELIVER {target}(a, {shifted('b', by)})")


@kind(_EQUALITIES, (1, 2))
def equality_blurred(target: str, slack: int) -> Change:
    near = "BENEATH" if target == "AKIN" else "OVER"
    exactly, roughly = MANUAL[target], MANUAL[near]

    def behave(meter: Meter, a: Any, b: Any) -> Any:
        return roughly(meter, abs(a - b), slack) if is_number(a) and is_number(b) else exactly(meter, a, b)

    does = f"tests |a - b| {_SIGNS[near]} {slack} for numbers. {_OTHERS_AS_WRITTEN}"
    return altered(target, does, behave, f"DELIVER {near}(APEX(WEAVE(a, b), WEAVE(b, a)), {slack})")
