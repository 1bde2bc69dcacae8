"""Detours on where a line stands: its depth, its number and the line above it."""

from collections.abc import Container

from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import BY_CASES, ELIMINATIONS, INTRODUCTIONS, ONE_LINE, TWO_LINES
from offworld.worlds.alienlogic.patches.kinds import COPY_EITHER, PAD, on_cited, on_line
from offworld.worlds.alienlogic.patches.patch import Move, Way

_UNBOXED = (*ONE_LINE, *TWO_LINES)
_SINKABLE = (*_UNBOXED, *BY_CASES, "NOT_I", "LEM")
_SINK = (Move(Way.SINK),)


def _follows(line: Line, rules: Container[str]) -> bool:
    return line.previous is not None and line.previous.rule in rules


KINDS = (
    on_line("boxed-only", "{rule} may not be used at depth 0.", _SINKABLE, lambda line, _: not line.depth, _SINK),
    on_line(
        "skipped-depth",
        "{rule} may not be used at depth {n} exactly.",
        _SINKABLE,
        lambda line, n: line.depth == n,
        _SINK,
        (1, 2),
        reserved=True,
    ),
    on_line(
        "top-only",
        "{rule} may be used only at depth 0.",
        ("BOT_E", "DNE", "LEM"),
        lambda line, _: line.depth > 0,
        (Move(Way.REPLACE), Move(Way.LEMMA)),
    ),
    on_line(
        "shallow-only",
        "{rule} may be used only at depths 0 and 1.",
        tuple(rule for rule in ONE_LINE if rule != "FORALL_I"),
        lambda line, _: line.depth > 1,
        (Move(Way.LEMMA),),
    ),
    on_cited(
        "same-box",
        "Every single line that {rule} cites must be at the same depth as the {rule} line.",
        (*_UNBOXED, *BY_CASES),
        lambda line, cited, _: cited.depth < line.depth,
    ),
    on_cited(
        "one-box-out",
        "{rule} may not cite a line whose depth is 2 or more below its own.",
        _UNBOXED,
        lambda line, cited, _: line.depth - cited.depth > 1,
    ),
    on_line(
        "level-citations",
        "The two lines that {rule} cites must be at the same depth as each other.",
        TWO_LINES,
        lambda line, _: line.cited[0].depth != line.cited[1].depth,
        COPY_EITHER,
    ),
    on_line(
        "from-outside",
        "{rule} must cite a line at a smaller depth than its own.",
        tuple(rule for rule in ONE_LINE if rule != "FORALL_I"),
        lambda line, _: line.cited[0].depth == line.depth,
        _SINK,
        reserved=True,
    ),
    on_line(
        "line-parity",
        "{rule} may be used only on a line with an {n} number.",
        (*_UNBOXED, "IMPL_I", "NOT_I", *BY_CASES),
        lambda line, n: line.number % 2 != (n == "odd"),
        PAD,
        ("odd", "even"),
    ),
    on_line(
        "not-after-assumption",
        "{rule} may not be used directly below an assume line.",
        (*_UNBOXED, "LEM"),
        lambda line, _: _follows(line, ("assume",)),
        PAD,
    ),
    on_line(
        "not-after-premise",
        "{rule} may not be used directly below a premise line.",
        (*_UNBOXED, "LEM"),
        lambda line, _: _follows(line, ("premise",)),
        PAD,
    ),
    on_line(
        "not-twice-running",
        "{rule} may not be used on two lines in a row.",
        ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "IMPL_I", "IMPL_E", "FORALL_E", "FORALL_I", "EXISTS_I"),
        lambda line, _: _follows(line, (line.rule,)),
        PAD,
    ),
    on_line(
        "not-after-elimination",
        "{rule} may not be used directly below a line whose rule has _E in its name.",
        _UNBOXED,
        lambda line, _: _follows(line, ELIMINATIONS),
        PAD,
    ),
    on_line(
        "not-after-introduction",
        "{rule} may not be used directly below a line whose rule has _I in its name.",
        _UNBOXED,
        lambda line, _: _follows(line, INTRODUCTIONS),
        PAD,
        reserved=True,
    ),
    on_line(
        "only-after-reit",
        "{rule} may be used only directly below a reit line.",
        _UNBOXED,
        lambda line, _: not _follows(line, ("reit",)),
        PAD,
    ),
    on_line(
        "not-after-shape",
        "{rule} may not be used directly below a line that holds {shape}.",
        _UNBOXED,
        lambda line, n: line.previous is not None and line.previous.formula.op == n,
        PAD,
        ("ATOM", "NOT", "IMPL"),
        reserved=True,
    ),
)
