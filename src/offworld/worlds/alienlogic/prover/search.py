"""The prover as a whole."""

import re
from collections.abc import Iterator, Sequence

from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.lines import Line, render
from offworld.worlds.alienlogic.calculus.notation import spare_names
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.direct import search_directly
from offworld.worlds.alienlogic.prover.effort import Effort, Exhausted
from offworld.worlds.alienlogic.prover.tableau import search_by_refutation
from offworld.worlds.alienlogic.prover.terms import Term
from offworld.worlds.alienlogic.prover.writer import lay_out

# Bounds in steps: one for any sequent, and one for a sequent of a task's size.
THOROUGH = 250_000
BRIEF = 10_000

_MADE_UP = re.compile(r"@[0-9]+")
_NAME = re.compile(r"[\w']+")


def derivations(sequent: Sequent, rules: Rules, steps: int) -> Iterator[Term]:
    """At most two: a direct one, and one by contradiction."""
    searches = [(search_directly, steps // 5)]
    if not rules.lacks("DNE") or not (rules.lacks("LEM") or rules.lacks("BOT_E")):
        searches.append((search_by_refutation, steps))
    for search, share in searches:
        try:
            term = search(sequent, rules, Effort(share))
        except Exhausted:
            continue
        if term:
            yield term


def find_lines(sequent: Sequent, rules: Rules, steps: int) -> list[Line] | None:
    for term in derivations(sequent, rules, steps):
        if lines := lay_out(sequent.premises, term, rules, steps // 5):
            return lines
    return None


def proof_text(lines: Sequence[Line]) -> str:
    """The proof, with an unused letter for each constant that the search made up."""
    text = render(lines)
    if "@" not in text:
        return text
    taken = set(_NAME.findall(text))
    spare = (name for name in spare_names("abcde") if name not in taken)
    names = dict(zip(dict.fromkeys(_MADE_UP.findall(text)), spare, strict=False))
    return _MADE_UP.sub(lambda found: names[found[0]], text)


def find_proof(sequent: Sequent, rules: Rules, steps: int = THOROUGH) -> str | None:
    """None means that no proof was found, which is no evidence that there is none."""
    lines = find_lines(sequent, rules, steps)
    proof = proof_text(lines) if lines else None
    # The search knows nothing of the checker's limits on size.
    return proof if proof and check_text(proof, rules).accepted else None
