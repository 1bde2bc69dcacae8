"""Cuts: a rule is off, or off for some shapes of the formula that it builds or takes apart."""

from offworld.worlds.alienlogic.calculus.formulas import Formula, has_quantifier, parts, subformulas
from offworld.worlds.alienlogic.patches.kinds import cut

_TWO_PARTS = ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "OR_E", "IMPL_I", "IMPL_E")
_QUANTIFIER_RULES = ("FORALL_E", "FORALL_I", "EXISTS_I", "EXISTS_E")
_PART_SHAPES = ("ATOM", "NOT", "AND", "OR", "IMPL")
_OFF = "{rule} may not be used at all."
_OFF_WHEN = "{rule} may not be used when {principal} "


def _compound_parts(formula: Formula) -> int:
    return sum(bool(parts(part)) for part in parts(formula))


def _connectives(formula: Formula) -> int:
    return sum(bool(parts(part)) for part in subformulas(formula))


NO_EXCLUDED_MIDDLE = cut("no-excluded-middle", _OFF, ("LEM",))
NO_DOUBLE_NEGATION = cut("no-double-negation", _OFF, ("DNE",))
NO_EXPLOSION = cut("no-explosion", _OFF, ("BOT_E",), reserved=True)
# The other rules make up for any one of these three, so they take strength away only in pairs.
PAIRS = ((NO_EXCLUDED_MIDDLE, NO_DOUBLE_NEGATION), (NO_EXPLOSION, NO_DOUBLE_NEGATION))

RULE_OFF = cut("rule-off", _OFF, ("AND_E1", "AND_E2", "OR_I1", "OR_I2", "FORALL_I", "EXISTS_I", "EXISTS_E"))

KINDS = (
    RULE_OFF,
    NO_EXCLUDED_MIDDLE,
    NO_DOUBLE_NEGATION,
    NO_EXPLOSION,
    cut(
        "left-part", _OFF_WHEN + "has {shape} as its left part.", _TWO_PARTS, lambda f, n: f.left.op == n, _PART_SHAPES
    ),
    cut(
        "right-part",
        _OFF_WHEN + "has {shape} as its right part.",
        _TWO_PARTS,
        lambda f, n: f.right.op == n,
        _PART_SHAPES,
    ),
    cut(
        "quantified-body",
        _OFF_WHEN + "has {shape} directly under its quantifier.",
        _QUANTIFIER_RULES,
        lambda f, n: f.left.op == n,
        _PART_SHAPES,
    ),
    cut(
        "negated-part",
        "{rule} may not be used on A and NOT(A) when A is {shape}.",
        ("NOT_E",),
        lambda f, n: f.left.op == n,
        ("AND", "OR", "IMPL", "EXISTS"),
    ),
    cut(
        "plain-parts",
        _OFF_WHEN + "has no connective or quantifier in either part.",
        _TWO_PARTS,
        lambda f, _: _compound_parts(f) == 0,
    ),
    cut(
        "compound-parts",
        _OFF_WHEN + "has a connective or quantifier in both parts.",
        _TWO_PARTS,
        lambda f, _: _compound_parts(f) == 2,
    ),
    cut(
        "lopsided",
        _OFF_WHEN + "has a connective or quantifier in exactly one of its two parts.",
        _TWO_PARTS,
        lambda f, _: _compound_parts(f) == 1,
        reserved=True,
    ),
    cut(
        "contains",
        _OFF_WHEN + "has {shape} anywhere in its parts.",
        (*_TWO_PARTS, *_QUANTIFIER_RULES),
        lambda f, n: any(inner.op == n for part in parts(f) for inner in subformulas(part)),
        ("NOT", "OR"),
    ),
    cut(
        "over-quantifier",
        _OFF_WHEN + "has a quantifier anywhere in its parts.",
        (*_TWO_PARTS, *_QUANTIFIER_RULES),
        lambda f, _: any(map(has_quantifier, parts(f))),
        reserved=True,
    ),
    cut(
        "heavy",
        _OFF_WHEN + "has {n} or more connectives and quantifiers in all.",
        (*_TWO_PARTS, *_QUANTIFIER_RULES),
        lambda f, n: _connectives(f) >= n,
        (3, 4),
    ),
    cut(
        "predicates",
        _OFF_WHEN + "has a predicate of {n} or more arguments in it.",
        _TWO_PARTS,
        lambda f, n: any(inner.op == "ATOM" and len(inner.args) >= n for inner in subformulas(f)),
        (1, 2),
        reserved=True,
    ),
)
