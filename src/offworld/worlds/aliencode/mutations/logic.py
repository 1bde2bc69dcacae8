"""Changes to logic. UPON is never altered, so an identity restores each of them."""

from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.vocabulary import CONNECTIVES
from offworld.worlds.aliencode.mutations.kinds import altered, borrowed, kind
from offworld.worlds.aliencode.rules import Change

_WORDS = {"BOND": "and", "RIFT": "or"}


@kind(CONNECTIVES)
def connectives_swapped(target: str) -> Change:
    other = "RIFT" if target == "BOND" else "BOND"
    return borrowed(target, other, f"gives a {_WORDS[other]} b")


@kind(CONNECTIVES)
def connective_exclusive(target: str) -> Change:
    return altered(
        target,
        "is True when exactly one of a and b is true, and otherwise False",
        lambda meter, a, b: bool(a) != bool(b()),
        "DELIVER APART(NEGATE(a), NEGATE(b))",
    )


@kind(CONNECTIVES)
def connective_negated(target: str) -> Change:
    connect = MANUAL[target]
    does = f"gives not (a {_WORDS[target]} b)"
    return altered(target, does, lambda meter, a, b: not connect(meter, a, b), f"DELIVER NEGATE({target}(a, b))")


@kind(CONNECTIVES, reserved=True)
def second_operand_negated(target: str) -> Change:
    connect = MANUAL[target]
    return altered(
        target,
        f"gives a {_WORDS[target]} (not b)",
        lambda meter, a, b: connect(meter, a, lambda: not b()),
        f"DELIVER {target}(a, NEGATE(b))",
    )


@kind()
def negation_lost() -> Change:
    does = "is True when a is true, and otherwise False"
    return altered("NEGATE", does, lambda meter, a: bool(a), "DELIVER NEGATE(NEGATE(a))")
