"""The rules' names, their groups, and the other ways in which people write them."""

import re
from functools import lru_cache

from offworld.worlds.alienlogic.calculus.mistakes import Mistake, quoted

# How many lines and how many boxes each rule cites.
CITES = {
    "premise": (0, 0),
    "assume": (0, 0),
    "reit": (1, 0),
    "AND_I": (2, 0),
    "AND_E1": (1, 0),
    "AND_E2": (1, 0),
    "OR_I1": (1, 0),
    "OR_I2": (1, 0),
    "OR_E": (1, 2),
    "IMPL_I": (0, 1),
    "IMPL_E": (2, 0),
    "NOT_I": (0, 1),
    "NOT_E": (2, 0),
    "BOT_E": (1, 0),
    "DNE": (1, 0),
    "LEM": (0, 0),
    "FORALL_E": (1, 0),
    "EXISTS_I": (1, 0),
    "FORALL_I": (1, 0),
    "EXISTS_E": (1, 1),
}
INFERENCES = tuple(rule for rule in CITES if rule not in ("premise", "assume"))
ONE_LINE = tuple(rule for rule in INFERENCES if CITES[rule] == (1, 0) and rule != "reit")
TWO_LINES = tuple(rule for rule in INFERENCES if CITES[rule] == (2, 0))
BOXED = tuple(rule for rule in INFERENCES if CITES[rule][1])
BY_CASES = ("OR_E", "EXISTS_E")
EITHER_ORDER = ("IMPL_E", "NOT_E")
INTRODUCTIONS = tuple(rule for rule in INFERENCES if "_I" in rule)
ELIMINATIONS = tuple(rule for rule in INFERENCES if "_E" in rule)
# Names that leave the side open. The formulas decide which of the two rules is meant.
SIDELESS = ("AND_E", "OR_I")

_SIGNS = {
    "AND": "AND ∧ & /\\ ^ CONJ",
    "OR": "OR \N{LOGICAL OR} V | \\/ DISJ",
    "IMPL": "IMPL IMP IMPLIES → -> => ⇒ ⊃ COND",
    "NOT": "NOT NEG ¬ ~",
    "BOT": "BOT ⊥ FALSE",
    "FORALL": "FORALL ALL ∀ U",
    "EXISTS": "EXISTS EX ∃ E",
}
_WORDS = {
    "premise": "PREMISS PREM PR GIVEN",
    "assume": "ASSUMPTION ASSUMED ASS AS HYP HYPOTHESIS SUPPOSE",
    "reit": "R REITERATE REITERATION REPEAT COPY",
    "AND_I": "CONJ",
    "IMPL_I": "CP",
    "IMPL_E": "MP MODUSPONENS",
    "BOT_E": "EFQ X EXPLOSION EXFALSO",
    "NOT_E": "⊥I BOTI",
    "DNE": "¬¬E ~~E DN NOTNOTE",
    "LEM": "EM TND EXCLUDEDMIDDLE",
    "FORALL_I": "UG",
    "EXISTS_I": "EG",
}


def _spellings(rule: str) -> list[str]:
    spellings = [rule.upper().replace("_", ""), *_WORDS.get(rule, "").split()]
    if "_" in rule:
        connective, kind = rule.split("_")
        # UI and EI mean instantiation in some books and introduction in others.
        signs = [sign for sign in _SIGNS[connective].split() if sign + kind not in ("UI", "EI")]
        sides = {"": ("",), "1": ("1", "L"), "2": ("2", "R")}[kind[1:]]
        stems = ("I", "INTRO") if kind[0] == "I" else ("E", "ELIM")
        spellings += [sign + stem + side for sign in signs for stem in stems for side in sides]
    return spellings


_ALIASES = {spelling: rule for rule in (*CITES, *SIDELESS) for spelling in _spellings(rule)}
_FILLER = re.compile(r"[\s_,:.]|-(?!>)")
_CITATION = re.compile(r"(?<![A-Za-z0-9_])([0-9]{1,9})(?: ?(?:-|\N{EN DASH}|\N{EM DASH}|\.\.) ?([0-9]{1,9}))?(?![0-9])")
_SUBSCRIPTS = str.maketrans("₁₂", "12")
_LONGEST = 100

Justification = tuple[str, tuple[int, ...], tuple[tuple[int, int], ...]]


@lru_cache(maxsize=4096)
def parse_justification(text: str) -> Justification:
    """The rule, the cited lines and the cited ranges in what stands between the square brackets."""
    if len(text) > _LONGEST:
        raise Mistake("SYNTAX", f"{quoted(text)} is too long for a rule and its citations.")
    pieces = _CITATION.split(text)
    name = "".join(pieces[::3]).strip(" ,")
    rule = name if name in CITES else _ALIASES.get(_FILLER.sub("", name).upper().translate(_SUBSCRIPTS))
    if rule is None:
        raise Mistake("UNKNOWN_RULE", f"There is no rule {quoted(name)}.")
    lines: tuple[int, ...] = ()
    ranges: tuple[tuple[int, int], ...] = ()
    for at in range(1, len(pieces), 3):
        if pieces[at + 1]:
            ranges += ((int(pieces[at]), int(pieces[at + 1])),)
        else:
            lines += (int(pieces[at]),)
    wanted = CITES.get(rule, (1, 0))
    if (len(lines), len(ranges)) != wanted:
        raise Mistake("CITATIONS", f"{rule} cites {wanted[0]} line(s) and {wanted[1]} range(s).")
    return rule, lines, ranges
