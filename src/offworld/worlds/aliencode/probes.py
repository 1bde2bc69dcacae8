"""The worked examples and the template probes, which are the same in every world."""

# They teach the syntax with as few operations as will do, so that most of a world stays unknown.
EXAMPLES = (
    "EMIT(100)",
    'EMIT("signal")  # a comment',
    "SET depth AS -4\nEMIT(depth, 12, 7)",
    'SET a, b AS "left", "right"\nSET a, b AS b, a\nEMIT(a)\nEMIT(b)',
    'SET word AS ""\nUPON word:\n    EMIT(1)\nLEST "x":\n    EMIT(2)\nDEFAULT:\n    EMIT(3)',
    'SWEEP letter IN "abc":\n    EMIT(letter)',
    'SET going AS "once"\nWHILE going:\n    EMIT(going)\n    SET going AS ""',
    'SWEEP letter IN "xyz":\n    UPON "":\n        BYPASS\n    EMIT(letter)\n    CEASE',
    'CRAFT second(a, b):\n    DELIVER b\nEMIT(second("p", "q"))',
    'CRAFT keep(x):\n    CRAFT recall():\n        DELIVER x\n    DELIVER recall\nEMIT(keep("k")())\nEMIT(missing)',
)
SHOWN_BY_EXAMPLES = frozenset(("INTEGER", "STRING", "EMIT"))

# Long, so that a position stays in range whatever happens to its literal.
_LETTERS = 'SET s AS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN"\n'
_KEPT = "CRAFT kept(x):\n    DELIVER x\n"


def _calls(operation: str, *operands: str) -> str:
    return "\n".join(f"EMIT({operation}({each}))" for each in operands)


def _imprints(*lengths: int) -> str:
    """The items are alike, so that it does not matter how STRAND orders them."""
    lists = (", ".join(['"."'] * length) for length in lengths)
    return "\n".join(
        f'SET xs AS STRAND({items})\nIMPRINT(xs, NO, "n")\nIMPRINT(xs, YES, "y")\nEMIT(xs)' for items in lists
    )


def _in_a_body(*literals: str) -> str:
    return "CRAFT inside():\n" + "".join(f"    EMIT({literal})\n" for literal in literals) + "inside()"


# An error ends a probe, so the first pairs hold numbers that no rule for literals turns into 0.
_NUMBERS = ("47, 17", "-47, 18", "17, -40", "7, 2", "2, 7", "12, 4", "9, 5", "-7, 2", "-17, 5", "6, 6", "5, -3")
_COMPARED = (
    "5, 5",
    "5, 6",
    "6, 5",
    "4, 6",
    "6, 4",
    "4, 5",
    "NO, YES",
    "YES, NO",
    "3, 9",
    "9, 3",
    "-20, 3",
    "3, -20",
    "-5, -5",
    '"a", "b"',
    '"a", "a"',
)
_TRUTHS = ("YES, YES", "YES, NO", "NO, YES", "NO, NO")
_QUANTIFIED = tuple(f"STRAND({each})" for each in (*_TRUTHS, "YES, YES, NO", "NO, NO, YES", ""))
_SPREAD = ("4, 9, 2, 7", "8, 3", "STRAND(5, 1, 6)", '"melon"')

# YES and NO serve as positions in short sequences: they are 0 and 1 in some order, whatever happens to integers.
FIXED_PROBES = (
    "EMIT(0)\nEMIT(1)\nEMIT(2)\nEMIT(8)\nEMIT(-3)\nEMIT(2.5)\nEMIT(0.25)\nEMIT(YES)\nEMIT(NO)\nEMIT(1, 2, 3, 4)",
    _in_a_body("0", "1", "2", "9", "-3", "2.5", "YES", "NO", '"ab"', '"abcd"', '"abcdef"'),
    _calls("STRAND", "1, 2", "1, 2, 3", "1, 2, 3, 4", ""),
    *(_calls(operation, *_NUMBERS) for operation in ("SHATTER", "WEAVE")),
    _LETTERS + _calls("PLUCK", "s, 0", "s, 1", "s, 5", "s, 14", "s, -1", "s, -14"),
    _calls("GAUGE", '""', '"a"', '"abcd"', '"abcdefgh"', "STRAND(1, 2)"),
    'SET xs AS STRAND()\nSWEEP letter IN "abcde":\n    ANNEX(xs, letter)\n    EMIT(xs)',
    _calls("AKIN", *_COMPARED),
    _calls("FUSE", "EXTENT(2, 6)", "EXTENT(6, 2)", "EXTENT(1, 9)", "EXTENT(3)"),
    _calls("KNOT", "1, 2", "1, 2, 3", "1, 2, 3, 4", "1"),
    _calls("RESIDUE", *_NUMBERS),
    _calls("PARE", *_NUMBERS),
    _LETTERS + _calls("CARVE", "s, 1, 4", "s, 4, 1", "s, 2, 9", "s, 9, 2", "s, 0, -1"),
    _calls("FUSE", '"a", "b"', '"a", "b", "c"', "1, 2, 3, 4"),
    _calls("INDEX", '"abc"', "STRAND(7, 8)"),
    *(_calls(operation, *_COMPARED) for operation in ("OVER", "UNDER", "APART", "BENEATH", "ATOP")),
    *(_calls(operation, *_SPREAD) for operation in ("APEX", "NADIR")),
    _calls("NEGATE", "YES", "NO", '""', '"a"'),
    _KEPT + _calls("STRAIN", 'kept, STRAND("a", "", "b", "c", "", "d")', 'kept, "abc"'),
    _calls("HALVE", *_NUMBERS),
    _calls("ORDER", '"cab"', '"dbca"', '"ebdbca"'),
    _calls("PAIR", '"abc", "xyz"', '"ab", "wxyz"'),
    'SET xs AS STRAND("a", "b", "c", "d", "e", "f")\nWHILE xs:\n    EMIT(EXPEL(xs))',
    *(_calls(operation, *_TRUTHS) for operation in ("BOND", "RIFT")),
    _imprints(6, 5),
    _calls("COIL", "3, 2", "2, 3", "5, 4", "7, 1", "-7, 2"),
    _calls("GATHER", '"abc"', "KNOT(1, 2, 3, 4)"),
    _calls("FRACTURE", *_NUMBERS),
    *(_calls(operation, *_QUANTIFIED) for operation in ("SOME_OF", "EVERY_OF")),
    'EMIT("ab")\nEMIT("abc")\nEMIT("abcd")\nEMIT("abcde")',
    _imprints(4, 3),
    _calls("PLUCK", *(f'"{"abcdef"[:length]}", {truth}' for length in (6, 5, 4, 3) for truth in ("NO", "YES"))),
    _LETTERS + _calls("CARVE", "s, NO, YES", "s, YES, NO", "s, YES, YES", "s, 14, 30", "s, -14, -30", "s, -30, -14"),
    "\n".join(f"EMIT({operation}(2.5, 0.5))" for operation in ("SHATTER", "WEAVE", "PARE", "FRACTURE", "HALVE")),
    "\n".join(f"EMIT({operation}(-41, 40))" for operation in ("SHATTER", "WEAVE", "PARE", "RESIDUE", "HALVE")),
    "\n".join(f"EMIT({operation}(40, 40))" for operation in ("SHATTER", "WEAVE", "PARE", "RESIDUE", "HALVE")),
    "\n".join(
        f"EMIT({operation}({operands}))"
        for operation in ("OVER", "UNDER", "ATOP", "BENEATH")
        for operands in ("-90, 40", "40, 42", "42, 40")
    ),
    _calls("EXTENT", "40, 44", "44, 40", "4"),
    _calls("ORDER", "STRAND(4, -9, 4, 7, 1)", "STRAND(3, 1, 2)", '"ba"'),
    _calls("BOND", '"a", "b"', '"", "b"') + "\n" + _calls("RIFT", '"a", "b"', '"", "b"'),
)
