"""Detours on the order, distance and count of citations."""

from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import BY_CASES, EITHER_ORDER, ONE_LINE, TWO_LINES
from offworld.worlds.alienlogic.patches.kinds import COPY_EITHER, PAD, on_cited, on_line
from offworld.worlds.alienlogic.patches.patch import Move, Way

_UNBOXED = (*ONE_LINE, *TWO_LINES)
_SWAP = (Move(Way.SWAP),)


def _gap(line: Line) -> int:
    return line.cited[1].number - line.cited[0].number


def _major_is_higher(line: Line) -> bool:
    return line.major.number < max(cited.number for cited in line.cited)


def _cited_before(line: Line, cited: Line, times: int) -> bool:
    return len(cited.cited_by) >= times and cited.cited_by[times - 1] < line.number


KINDS = (
    on_line(
        "major-first",
        "{rule} must cite the longer formula (the implication or negation that it takes apart) first.",
        EITHER_ORDER,
        lambda line, _: line.major is not line.cited[0],
        _SWAP,
    ),
    on_line(
        "major-last",
        "{rule} must cite the longer formula (the implication or negation that it takes apart) second.",
        EITHER_ORDER,
        lambda line, _: line.major is line.cited[0],
        _SWAP,
    ),
    on_line(
        "rising-citations",
        "{rule} may not cite a greater line number before a smaller one.",
        TWO_LINES,
        lambda line, _: _gap(line) < 0,
        (*_SWAP, Move(Way.COPY, 1)),
    ),
    on_line(
        "falling-citations",
        "{rule} may not cite a smaller line number before a greater one.",
        TWO_LINES,
        lambda line, _: _gap(line) > 0,
        (*_SWAP, Move(Way.COPY, 0)),
        reserved=True,
    ),
    on_line(
        "major-above",
        "Of the two lines that {rule} cites, the longer formula must stand higher up in the proof.",
        EITHER_ORDER,
        lambda line, _: not _major_is_higher(line),
        COPY_EITHER,
    ),
    on_line(
        "major-below",
        "Of the two lines that {rule} cites, the longer formula must stand lower down in the proof.",
        EITHER_ORDER,
        lambda line, _: _major_is_higher(line),
        COPY_EITHER,
        reserved=True,
    ),
    on_line(
        "neighbours",
        "The numbers of the two lines that {rule} cites may differ by at most {n}.",
        TWO_LINES,
        lambda line, n: abs(_gap(line)) > n,
        COPY_EITHER,
        (1, 2),
    ),
    on_line(
        "no-neighbours",
        "{rule} may not cite two lines whose numbers differ by exactly 1.",
        TWO_LINES,
        lambda line, _: abs(_gap(line)) == 1,
        (*COPY_EITHER, *PAD),
    ),
    on_cited(
        "short-reach",
        "A line that {rule} cites must be at most {n} line(s) above it.",
        ONE_LINE,
        lambda line, cited, n: line.number - cited.number > n,
        values=(1, 2, 3),
    ),
    on_cited(
        "both-near",
        "Both lines that {rule} cites must be at most {n} lines above it.",
        TWO_LINES,
        lambda line, cited, n: line.number - cited.number > n,
        values=(2, 3, 4),
    ),
    on_cited(
        "keep-distance",
        "{rule} may not cite the line directly above it.",
        _UNBOXED,
        lambda line, cited, _: cited is line.previous,
        (Way.PAD,),
    ),
    on_line(
        "cite-previous",
        "One of the two lines that {rule} cites must be the line directly above it.",
        TWO_LINES,
        lambda line, _: line.previous not in line.cited,
        COPY_EITHER,
    ),
    on_cited(
        "cited-parity",
        "{rule} may cite only a line with an {n} number.",
        ONE_LINE,
        lambda _, cited, n: cited.number % 2 != (n == "odd"),
        (Way.COPY, Way.PAD),
        ("odd", "even"),
        reserved=True,
    ),
    on_cited(
        "worn-out",
        "{rule} may not cite a single line that the lines above have already cited {n} or more times.",
        (*_UNBOXED, *BY_CASES),
        _cited_before,
        values=(1, 2),
    ),
    on_cited(
        "broken-in",
        "{rule} may cite only a line that some line above has already cited singly.",
        ONE_LINE,
        lambda line, cited, _: not _cited_before(line, cited, 1),
        (Way.TOUCH,),
        reserved=True,
    ),
    on_line(
        "distinct-citations",
        "{rule} may not cite the same line twice.",
        ("AND_I",),
        lambda line, _: _gap(line) == 0,
        COPY_EITHER,
    ),
)
