"""The worlds that have names."""

from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.rules import Change, Rules


def _change(target: str, kind: str, words: str = "") -> Change:
    """The one change of this kind whose description holds the words."""
    (change,) = (
        each for each in CATALOGUE.changes[target] if CATALOGUE.kind_of[each].name == kind and words in each.description
    )
    return change


_DEMO = (
    _change("INTEGER", "integers-shifted", "v + 7"),
    _change("UNDER", "strictness-changed"),
    _change("PLUCK", "base-shifted", "i + 1"),
    _change("GAUGE", "length-scaled", "2 times"),
)

_CLASSIC = (
    _change("INTEGER", "integers-xored", "XOR 27"),
    _change("FLOAT", "floats-scaled", "* 2"),
    _change("STRING", "strings-reversed"),
    _change("TRUTH", "truth-swapped"),
    _change("SHATTER", "arithmetic-permuted", "a * b"),
    _change("WEAVE", "operands-swapped"),
    _change("PARE", "arithmetic-permuted", "a - b"),
    _change("HALVE", "quotient-rounded-up"),
    _change("OVER", "comparison-mirrored"),
    _change("UNDER", "comparison-mirrored"),
    _change("ATOP", "strictness-changed"),
    _change("BOND", "connectives-swapped"),
    _change("RIFT", "connective-exclusive"),
    _change("KNOT", "items-reversed"),
    _change("PLUCK", "base-shifted", "i - 1"),
    _change("CARVE", "slice-shifted", "lo - 1"),
    _change("EXPEL", "removed-from-the-front"),
    _change("GAUGE", "length-shifted", "+ 1"),
    _change("NADIR", "extremes-swapped"),
    _change("APEX", "extremes-swapped"),
    _change("ORDER", "order-descending"),
    _change("INDEX", "numbering-shifted", "from 1."),
    _change("STRAIN", "filter-inverted"),
)

NAMED = {"manual": Rules(), "demo": Rules(_DEMO), "classic": Rules(_CLASSIC)}
