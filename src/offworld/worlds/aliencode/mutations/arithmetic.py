"""Changes to arithmetic. A remedy here has to hold for numbers only."""

from dataclasses import replace
from typing import Any

from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import MANUAL, add, multiply, power, subtract
from offworld.worlds.aliencode.language.vocabulary import ARITHMETIC
from offworld.worlds.aliencode.mutations.kinds import altered, borrowed, kind, plus, shifted
from offworld.worlds.aliencode.rules import Change

_FORMULAS = {
    "SHATTER": "{} + {}",
    "WEAVE": "{} - {}",
    "PARE": "{} * {}",
    "FRACTURE": "{} / {}",
    "COIL": "{} to the power {}",
    "RESIDUE": "{} modulo {}",
    "HALVE": "floor({} / {})",
}
_ORDERED = ("WEAVE", "FRACTURE", "COIL", "RESIDUE", "HALVE")
_floor, _modulo = MANUAL["HALVE"], MANUAL["RESIDUE"]


def _formula(operation: str) -> str:
    return _FORMULAS[operation].format("a", "b")


def _swapped(target: str, other: str) -> Change:
    behave = MANUAL[other]
    does = f"gives {_FORMULAS[other].format('b', 'a')}"
    return altered(target, does, lambda meter, a, b: behave(meter, b, a), f"DELIVER {other}(b, a)", "DELIVER @(b, a)")


@kind(ARITHMETIC, ARITHMETIC)
def arithmetic_permuted(target: str, other: str) -> Change | None:
    return borrowed(target, other, f"gives {_formula(other)}") if target != other else None


@kind(ARITHMETIC, _ORDERED, reserved=True)
def arithmetic_permuted_and_swapped(target: str, other: str) -> Change | None:
    return replace(_swapped(target, other), acts_as=other) if target != other else None


@kind(_ORDERED)
def operands_swapped(target: str) -> Change:
    return _swapped(target, target)


@kind(("APEX", "NADIR"))
def addition_lost(extreme: str) -> Change:
    pick = MANUAL[extreme]
    does = f"gives the {'larger' if extreme == 'APEX' else 'smaller'} of a and b"
    return altered("SHATTER", does, lambda meter, a, b: pick(meter, [a, b]), f"DELIVER {extreme}(a, b)")


@kind(("SHATTER", "WEAVE", "PARE", "RESIDUE", "HALVE"), (-2, -1, 1, 2, 3))
def result_shifted(target: str, by: int) -> Change:
    behave = MANUAL[target]
    # Where the shifted operation is the only one at hand, a second call cancels the shift of both.
    own = {"SHATTER": f"@(@(a, b), {-2 * by})", "WEAVE": f"@(@(a, b), {2 * by})"}
    return altered(
        target,
        f"gives {plus(f'({_formula(target)})', by)}",
        lambda meter, a, b: add(meter, behave(meter, a, b), by),
        f"DELIVER {shifted(f'{target}(a, b)', by)}",
        f"DELIVER {own.get(target, shifted('@(a, b)', -by))}",
    )


@kind(("SHATTER", "WEAVE"), reserved=True)
def second_operand_doubled(target: str) -> Change:
    behave = MANUAL[target]
    return altered(
        target,
        f"gives {_FORMULAS[target].format('a', '2 * b')}",
        lambda meter, a, b: behave(meter, behave(meter, a, b), b),
        f"DELIVER {target}(a, PARE(2, b))",
        f"DELIVER {'WEAVE' if target == 'SHATTER' else 'SHATTER'}(@(a, b), b)",
    )


@kind(("SHATTER", "PARE", "FRACTURE", "COIL"))
def result_negated(target: str) -> Change:
    behave = MANUAL[target]
    return altered(
        target,
        f"gives -({_formula(target)})",
        lambda meter, a, b: 0 - behave(meter, a, b),
        f"DELIVER WEAVE(0, {target}(a, b))",
        "DELIVER WEAVE(0, @(a, b))",
    )


@kind()
def difference_unsigned() -> Change:
    return altered(
        "WEAVE",
        "gives the absolute value of a - b",
        lambda meter, a, b: abs(subtract(meter, a, b)),
        "DELIVER APEX(WEAVE(a, b), WEAVE(b, a))",
        "UPON UNDER(a, b):\n    DELIVER PARE(-1, @(a, b))\nDELIVER @(a, b)",
    )


@kind()
def product_unsigned() -> Change:
    return altered(
        "PARE",
        "gives the absolute value of a * b",
        lambda meter, a, b: abs(multiply(meter, a, b)),
        "DELIVER APEX(PARE(a, b), WEAVE(0, PARE(a, b)))",
        "UPON AKIN(UNDER(a, 0), UNDER(b, 0)):\n    DELIVER @(a, b)\nDELIVER WEAVE(0, @(a, b))",
    )


@kind((2, 4, 0.5))
def quotient_scaled(factor: float) -> Change:
    divide = MANUAL["FRACTURE"]
    return altered(
        "FRACTURE",
        f"gives {factor} * a / b",
        lambda meter, a, b: multiply(meter, divide(meter, a, b), factor),
        f"DELIVER PARE({factor}, FRACTURE(a, b))",
        f"DELIVER @(a, PARE(b, {factor}))",
    )


@kind((-1, 1, 2))
def exponent_shifted(by: int) -> Change:
    return altered(
        "COIL",
        f"gives a to the power ({plus('b', by)})",
        lambda meter, a, b: power(meter, a, b + by),
        f"DELIVER COIL(a, {shifted('b', by)})",
        f"DELIVER @(a, {shifted('b', -by)})",
    )


@kind()
def quotient_rounded_up() -> Change:
    return altered(
        "HALVE",
        "gives a / b rounded up",
        lambda meter, a, b: 0 - _floor(meter, 0 - a, b),
        "DELIVER WEAVE(0, HALVE(WEAVE(0, a), b))",
        "DELIVER WEAVE(0, @(WEAVE(0, a), b))",
    )


@kind()
def quotient_truncated() -> Change:
    return altered(
        "HALVE",
        "gives a / b rounded towards zero",
        lambda meter, a, b: _floor(meter, a, b) if (a < 0) == (b < 0) else 0 - _floor(meter, 0 - a, b),
        "UPON AKIN(UNDER(a, 0), UNDER(b, 0)):\n    DELIVER HALVE(a, b)\nDELIVER WEAVE(0, HALVE(WEAVE(0, a), b))",
        "DELIVER @(WEAVE(a, RESIDUE(a, b)), b)",
    )


@kind(reserved=True)
def quotient_rounded() -> Change:
    return altered(
        "HALVE",
        "gives a / b rounded to the nearest whole number, and a half is rounded up",
        lambda meter, a, b: _floor(meter, add(meter, a, add(meter, a, b)), add(meter, b, b)),
        "DELIVER HALVE(SHATTER(PARE(2, a), b), PARE(2, b))",
        "DELIVER @(WEAVE(a, RESIDUE(a, b)), b)",
    )


@kind()
def remainder_signed() -> Change:
    def behave(meter: Meter, a: Any, b: Any) -> Any:
        remainder = _modulo(meter, abs(a), abs(b))
        return 0 - remainder if a < 0 else remainder

    return altered(
        "RESIDUE",
        "gives the remainder of |a| by |b|, with the sign of a",
        behave,
        "SET r AS RESIDUE(a, b)\nUPON BOND(r, APART(UNDER(a, 0), UNDER(b, 0))):\n    DELIVER WEAVE(r, b)\nDELIVER r",
        "DELIVER @(SHATTER(@(a, b), b), b)",
    )


@kind()
def remainder_never_zero() -> Change:
    return altered(
        "RESIDUE",
        "gives a modulo b, but b where that would be 0",
        lambda meter, a, b: _modulo(meter, a, b) or b,
        "DELIVER RIFT(RESIDUE(a, b), b)",
        "DELIVER WEAVE(@(SHATTER(a, 1), b), 1)",
    )


@kind(reserved=True)
def remainder_complemented() -> Change:
    return altered(
        "RESIDUE",
        "gives (-a) modulo b",
        lambda meter, a, b: _modulo(meter, 0 - a, b),
        "DELIVER RESIDUE(WEAVE(0, a), b)",
        "DELIVER @(@(a, b), b)",
    )
