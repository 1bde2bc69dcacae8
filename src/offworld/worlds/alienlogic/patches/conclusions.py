"""Detours on the shape of a conclusion. Only rules that others can stand in for have them: elsewhere it is a cut."""

from offworld.worlds.alienlogic.calculus.names import BY_CASES
from offworld.worlds.alienlogic.patches.kinds import on_line
from offworld.worlds.alienlogic.patches.patch import Move, Way

_REPLACE = (Move(Way.REPLACE),)
_WRAP = (Move(Way.WRAP),)

KINDS = (
    on_line(
        "case-conclusion",
        "{rule} may not conclude {shape}.",
        BY_CASES,
        lambda line, n: line.formula.op == n,
        _WRAP,
        ("ATOM", "BOT", "AND", "OR", "EXISTS"),
    ),
    on_line(
        "classical-conclusion",
        "{rule} may not conclude {shape}.",
        ("BOT_E", "DNE"),
        lambda line, n: line.formula.op == n,
        (*_WRAP, *_REPLACE),
        ("ATOM", "AND", "OR", "IMPL"),
    ),
    on_line(
        "middle-shape",
        "{rule} may not give OR(A, NOT(A)) when A is {shape}.",
        ("LEM",),
        lambda line, n: line.formula.left.op == n,
        _REPLACE,
        ("ATOM", "AND", "OR", "IMPL"),
    ),
    on_line(
        "refuted-shape",
        "{rule} may not give NOT(A) when A is {shape}.",
        ("NOT_I",),
        lambda line, n: line.formula.left.op == n,
        _REPLACE,
        ("ATOM", "NOT", "AND", "OR", "EXISTS"),
        reserved=True,
    ),
    on_line(
        "restated-shape",
        "{rule} may not restate {shape}.",
        ("reit",),
        lambda line, n: line.formula.op == n,
        _REPLACE,
        ("ATOM", "NOT", "OR", "IMPL"),
    ),
)
