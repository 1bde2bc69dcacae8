"""Detours on the boxes that a rule cites."""

from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import BOXED, BY_CASES, ELIMINATIONS, INTRODUCTIONS
from offworld.worlds.alienlogic.patches.kinds import PAD, on_box, on_line
from offworld.worlds.alienlogic.patches.patch import Move, Way

_OR_E = ("OR_E",)
# The box of NOT_I ends on BOT, which no introduction gives.
_ANY_ENDING = ("IMPL_I", *BY_CASES)


def _top(line: Line) -> int:
    return min(box.first.number for box in line.boxes)


def _bottom(line: Line) -> int:
    return max(box.last.number for box in line.boxes)


def _excess(line: Line) -> int:
    return line.boxes[0].length - line.boxes[1].length


KINDS = (
    on_box(
        "long-box",
        "Every box that {rule} cites must span at least {n} lines.",
        BOXED,
        lambda box, n: box.length < n,
        values=(3, 4, 5),
    ),
    on_box(
        "box-parity",
        "Every box that {rule} cites must span an {n} number of lines.",
        BOXED,
        lambda box, n: box.length % 2 != (n == "odd"),
        (Way.RESTATE, Way.ECHO),
        ("odd", "even"),
        reserved=True,
    ),
    on_box(
        "used-assumption",
        "The assumption of every box that {rule} cites must be cited singly at least {n} time(s).",
        BOXED,
        lambda box, n: len(box.first.cited_by) < n,
        (Way.ECHO,),
        (1, 2),
    ),
    on_box(
        "prompt-assumption",
        "In every box that {rule} cites, the second line must cite the first.",
        BOXED,
        lambda box, _: box.first.cited_by[:1] != [box.first.number + 1],
        (Way.ECHO,),
    ),
    on_box(
        "ends-on-reit",
        "Every box that {rule} cites must end on a reit line.",
        BOXED,
        lambda box, _: box.last.rule != "reit",
    ),
    on_box(
        "no-reit-ending",
        "No box that {rule} cites may end on a reit line or on its own assumption.",
        _ANY_ENDING,
        lambda box, _: box.last.rule in ("reit", "assume"),
        (Way.REBUILD,),
    ),
    on_box(
        "no-elimination-ending",
        "No box that {rule} cites may end on a line whose rule has _E in its name.",
        _ANY_ENDING,
        lambda box, _: box.last.rule in ELIMINATIONS,
    ),
    on_box(
        "no-introduction-ending",
        "No box that {rule} cites may end on a line whose rule has _I in its name.",
        _ANY_ENDING,
        lambda box, _: box.last.rule in INTRODUCTIONS,
    ),
    on_box(
        "no-discharge-ending",
        "No box that {rule} cites may end on a line whose own rule cites a box.",
        BOXED,
        lambda box, _: box.last.rule in BOXED,
        reserved=True,
    ),
    on_line(
        "pause-after-box",
        "{rule} may not stand directly below a box that it cites.",
        BOXED,
        lambda line, _: line.number == _bottom(line) + 1,
        PAD,
    ),
    on_line(
        "cases-follow-at-once",
        "The single line that {rule} cites must stand directly above the highest box that it cites.",
        BY_CASES,
        lambda line, _: line.cited[0].number != _top(line) - 1,
        (Move(Way.COPY_EARLY),),
    ),
    on_line(
        "cases-come-first",
        "The single line that {rule} cites must stand below every box that it cites.",
        BY_CASES,
        lambda line, _: line.cited[0].number < _bottom(line),
        (Move(Way.COPY),),
        reserved=True,
    ),
    on_line(
        "right-case-above",
        "The box that {rule} cites second must stand above the box that it cites first.",
        _OR_E,
        lambda line, _: line.boxes[0].first.number <= line.boxes[1].first.number,
        (Move(Way.FLIP),),
    ),
    on_line(
        "cases-apart",
        "At least one line must stand between the two boxes that {rule} cites.",
        _OR_E,
        lambda line, _: _bottom(line) - _top(line) < line.boxes[0].length + line.boxes[1].length,
        (Move(Way.SEPARATE),),
    ),
    on_line(
        "equal-cases",
        "The two boxes that {rule} cites must span the same number of lines.",
        _OR_E,
        lambda line, _: _excess(line) != 0,
        lambda line, _: (Move(Way.RESTATE, int(_excess(line) > 0)),),
    ),
    on_line(
        "unequal-cases",
        "The two boxes that {rule} cites may not span the same number of lines.",
        _OR_E,
        lambda line, _: _excess(line) == 0,
        (Move(Way.RESTATE, 0), Move(Way.RESTATE, 1)),
        reserved=True,
    ),
)
