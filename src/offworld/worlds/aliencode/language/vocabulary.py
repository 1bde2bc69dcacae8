"""The words of the language, and the operands that each operation takes."""

from typing import NamedTuple


class Signature(NamedTuple):
    """An operation with no `most` receives its operands as one list, called `values`."""

    parameters: tuple[str, ...]
    least: int
    most: int | None


def _exactly(*parameters: str) -> Signature:
    return Signature(parameters, len(parameters), len(parameters))


ARITHMETIC = ("SHATTER", "WEAVE", "PARE", "FRACTURE", "COIL", "RESIDUE", "HALVE")
COMPARISONS = ("AKIN", "APART", "OVER", "UNDER", "ATOP", "BENEATH")
CONNECTIVES = ("BOND", "RIFT")
EXTREMES = ("NADIR", "APEX")

SIGNATURES = {
    **dict.fromkeys(ARITHMETIC + COMPARISONS + CONNECTIVES, _exactly("a", "b")),
    "NEGATE": _exactly("a"),
    **dict.fromkeys(("STRAND", "KNOT"), Signature(("values",), 0, None)),
    "PLUCK": _exactly("s", "i"),
    "CARVE": _exactly("s", "lo", "hi"),
    "IMPRINT": _exactly("s", "i", "v"),
    "ANNEX": _exactly("s", "v"),
    **dict.fromkeys(("EXPEL", "GAUGE"), _exactly("s")),
    **dict.fromkeys(EXTREMES, Signature(("values",), 1, None)),
    **dict.fromkeys(("SOME_OF", "EVERY_OF", "ORDER", "GATHER"), _exactly("s")),
    "FUSE": Signature(("values",), 0, None),
    "EXTENT": Signature(("lo", "hi"), 1, 2),
    "INDEX": _exactly("s"),
    "PAIR": _exactly("a", "b"),
    "STRAIN": _exactly("f", "s"),
    "EMIT": Signature(("values",), 0, None),
}

LITERALS: dict[type, str] = {int: "INTEGER", float: "FLOAT", str: "STRING", bool: "TRUTH"}

KEYWORDS = frozenset(
    ("SET", "AS", "UPON", "LEST", "DEFAULT", "SWEEP", "IN", "WHILE", "CEASE", "BYPASS", "CRAFT", "DELIVER", "YES", "NO")
)
RESERVED_WORDS = KEYWORDS | SIGNATURES.keys()


def arity_problem(operation: str, given: int) -> str | None:
    _, least, most = SIGNATURES[operation]
    if least <= given and (most is None or given <= most):
        return None
    wanted = f"at least {least}" if most is None else str(least) if least == most else f"{least} or {most}"
    return f"{operation} takes {wanted} {'value' if (most or least) == 1 else 'values'}, not {given}"
