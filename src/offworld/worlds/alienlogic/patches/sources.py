"""Detours on the rule that a cited line came by."""

from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import (
    BOXED,
    BY_CASES,
    EITHER_ORDER,
    ELIMINATIONS,
    INTRODUCTIONS,
    ONE_LINE,
    TWO_LINES,
)
from offworld.worlds.alienlogic.patches.kinds import COPY_EITHER, on_cited, on_line

_CITING = (*ONE_LINE, *TWO_LINES, *BY_CASES)
_GIVEN = ("premise", "assume")
# A premise or an assumption never has the new constant that FORALL_I needs.
_CITING_GIVEN = tuple(rule for rule in _CITING if rule != "FORALL_I")


def _minor(line: Line) -> Line:
    return line.cited[line.major is line.cited[0]]


KINDS = (
    on_cited(
        "no-premise",
        "{rule} may not cite a premise line.",
        _CITING_GIVEN,
        lambda _, cited, __: cited.rule == "premise",
    ),
    on_cited(
        "no-assumption",
        "{rule} may not cite an assume line, except as the start of a range.",
        _CITING_GIVEN,
        lambda _, cited, __: cited.rule == "assume",
    ),
    on_cited(
        "derived-only",
        "{rule} may cite neither a premise line nor an assume line, except as the start of a range.",
        _CITING_GIVEN,
        lambda _, cited, __: cited.rule in _GIVEN,
    ),
    on_cited(
        "copies-only",
        "Every single line that {rule} cites must be a reit line.",
        _CITING,
        lambda _, cited, __: cited.rule != "reit",
        reserved=True,
    ),
    on_cited(
        "no-eliminated",
        "{rule} may not cite a single line whose rule has _E in its name.",
        _CITING,
        lambda _, cited, __: cited.rule in ELIMINATIONS,
    ),
    on_cited(
        "no-introduced",
        "{rule} may not cite a single line whose rule has _I in its name.",
        ("AND_I", "OR_I1", "OR_I2", "IMPL_E", "NOT_E", "DNE", "FORALL_I", "EXISTS_I"),
        lambda _, cited, __: cited.rule in INTRODUCTIONS,
    ),
    on_cited(
        "no-chaining",
        "{rule} may not cite a line that is itself by {rule}.",
        ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "IMPL_E", "FORALL_E", "FORALL_I", "EXISTS_I"),
        lambda line, cited, _: cited.rule == line.rule,
    ),
    on_cited(
        "no-discharged",
        "{rule} may not cite a line whose own rule cites a box.",
        ("AND_I", "OR_I1", "OR_I2", "IMPL_E", "NOT_E", "DNE", "FORALL_I"),
        lambda _, cited, __: cited.rule in BOXED,
        reserved=True,
    ),
    on_line(
        "major-source",
        "The longer of the two formulas that {rule} cites may not be on a line whose rule is {n}.",
        EITHER_ORDER,
        lambda line, n: line.major.rule == n,
        COPY_EITHER,
        (*_GIVEN, "FORALL_E"),
    ),
    on_line(
        "minor-source",
        "The shorter of the two formulas that {rule} cites may not be on a line whose rule is {n}.",
        EITHER_ORDER,
        lambda line, n: _minor(line).rule == n,
        COPY_EITHER,
        (*_GIVEN, "IMPL_E"),
    ),
    on_line(
        "one-derived",
        "At least one of the two lines that {rule} cites must be neither a premise nor an assumption.",
        TWO_LINES,
        lambda line, _: line.cited[0].rule in _GIVEN and line.cited[1].rule in _GIVEN,
        COPY_EITHER,
    ),
    on_line(
        "mixed-sources",
        "{rule} may not cite two lines that are by the same rule (premise and assume count as rules).",
        TWO_LINES,
        lambda line, _: line.cited[0].rule == line.cited[1].rule,
        COPY_EITHER,
        reserved=True,
    ),
)
