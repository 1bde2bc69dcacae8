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


def _in_a_body(*literals: str) -> str:
    return "CRAFT inside():\n" + "".join(f"    EMIT({literal})\n" for literal in literals) + "inside()"


_NUMBERS = ("7, 2", "2, 7", "12, 4", "9, 5", "-7, 2", "-17, 5", "6, 6", "5, -3")
_COMPARED = (
    "5, 5",
    "5, 6",
    "6, 5",
    "4, 6",
    "6, 4",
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

FIXED_PROBES = (
    "EMIT(0)\nEMIT(1)\nEMIT(2)\nEMIT(8)\nEMIT(-3)\nEMIT(2.5)\nEMIT(0.25)\nEMIT(YES)\nEMIT(NO)\nEMIT(1, 2, 3, 4)",
    _in_a_body("0", "1", "2", "9", "-3", "2.5", "YES", "NO", '"ab"', '"abcd"', '"abcdef"'),
    _calls("STRAND", "1, 2", "1, 2, 3", "1, 2, 3, 4", ""),
    *(_calls(operation, *_NUMBERS) for operation in ("SHATTER", "WEAVE")),
    _LETTERS + _calls("PLUCK", "s, 0", "s, 1", "s, 5", "s, -1", "s, -12", '"abcde", 1', '"abcd", 1', '"abc", 1'),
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
    _LETTERS + 'SET xs AS GATHER(s)\nIMPRINT(xs, 1, "*")\nIMPRINT(xs, 5, "+")\nEMIT(FUSE(xs))',
    _calls("COIL", "3, 2", "2, 3", "5, 4", "7, 1", "-7, 2"),
    _calls("GATHER", '"abc"', "KNOT(1, 2, 3, 4)"),
    _calls("FRACTURE", *_NUMBERS),
    *(_calls(operation, *_QUANTIFIED) for operation in ("SOME_OF", "EVERY_OF")),
    'EMIT("ab")\nEMIT("abc")\nEMIT("abcd")\nEMIT("abcde")',
    *(
        f'SET xs AS GATHER("{letters}")\nIMPRINT(xs, GAUGE("a"), "*")\nEMIT(xs)\nIMPRINT(xs, 0, "+")\nEMIT(xs)'
        for letters in ("abcd", "abcde")
    ),
    'SET i AS GAUGE("a")\n' + _calls("PLUCK", '"abcd", i', '"abcde", i', '"abcdef", i'),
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
