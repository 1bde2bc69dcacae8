"""Ways to build an operation from others, whatever has happened to it.

Like the remedies, they hold for what the textbook solutions do: arithmetic on numbers, with positive divisors for
RESIDUE and natural exponents for COIL, comparison of like values, and connectives that need not short-circuit.
"""

from offworld.worlds.aliencode.rules import Remedy


def _ordering(mirror: str, opposite: str, third: str) -> tuple[str, ...]:
    return f"DELIVER {mirror}(b, a)", f"DELIVER NEGATE({opposite}(a, b))", f"DELIVER NEGATE({third}(b, a))"


def _extreme(beats: str) -> Remedy:
    def body(names: list[str]) -> str:
        if len(names) == 1:
            contest = f"SWEEP v IN a:\n    UPON {beats}(v, best):\n        SET best AS v\n"
            return f"SET best AS PLUCK(a, 0)\n{contest}DELIVER best"
        return "".join(f"UPON {beats}({name}, a):\n    SET a AS {name}\n" for name in names[1:]) + "DELIVER a"

    return body


_INSERTION_SORT = """\
SET out, n AS STRAND(), 0
SWEEP v IN s:
    ANNEX(out, v)
    SET i, n AS n, SHATTER(n, 1)
    WHILE i:
        SET j AS WEAVE(i, 1)
        UPON BENEATH(PLUCK(out, j), v):
            CEASE
        IMPRINT(out, i, PLUCK(out, j))
        SET i AS j
    IMPRINT(out, i, v)
DELIVER out"""

IDENTITIES: dict[str, tuple[Remedy, ...]] = {
    "SHATTER": ("DELIVER WEAVE(a, WEAVE(0, b))",),
    "WEAVE": ("DELIVER SHATTER(a, PARE(b, -1))",),
    "COIL": ("SET out AS 1\nWHILE b:\n    SET out, b AS PARE(out, a), WEAVE(b, 1)\nDELIVER out",),
    "RESIDUE": ("DELIVER WEAVE(a, PARE(HALVE(a, b), b))",),
    "AKIN": ("DELIVER NEGATE(APART(a, b))", "DELIVER BOND(ATOP(a, b), ATOP(b, a))"),
    "APART": ("DELIVER NEGATE(AKIN(a, b))",),
    "OVER": _ordering("UNDER", "BENEATH", "ATOP"),
    "UNDER": _ordering("OVER", "ATOP", "BENEATH"),
    "ATOP": _ordering("BENEATH", "UNDER", "OVER"),
    "BENEATH": _ordering("ATOP", "OVER", "UNDER"),
    "BOND": ("UPON a:\n    DELIVER b\nDELIVER a",),
    "RIFT": ("UPON a:\n    DELIVER a\nDELIVER b",),
    "NEGATE": ("UPON a:\n    DELIVER NO\nDELIVER YES",),
    "GAUGE": ("SET n AS 0\nSWEEP v IN s:\n    SET n AS SHATTER(n, 1)\nDELIVER n",),
    "NADIR": (_extreme("UNDER"),),
    "APEX": (_extreme("OVER"),),
    "SOME_OF": ("SWEEP v IN s:\n    UPON v:\n        DELIVER YES\nDELIVER NO",),
    "EVERY_OF": ("SWEEP v IN s:\n    UPON NEGATE(v):\n        DELIVER NO\nDELIVER YES",),
    "ORDER": (_INSERTION_SORT,),
    "GATHER": ("SET out AS STRAND()\nSWEEP v IN s:\n    ANNEX(out, v)\nDELIVER out",),
    "EXTENT": (
        "SET out AS STRAND()\nWHILE UNDER(lo, hi):\n    ANNEX(out, lo)\n    SET lo AS SHATTER(lo, 1)\nDELIVER out",
    ),
    "INDEX": ("DELIVER PAIR(EXTENT(GAUGE(s)), s)",),
    "STRAIN": ("SET out AS STRAND()\nSWEEP v IN s:\n    UPON f(v):\n        ANNEX(out, v)\nDELIVER out",),
}
