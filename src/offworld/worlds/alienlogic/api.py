"""Checks and finds proofs from text, under a named world or a world number."""

from collections.abc import Iterable

from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.notation import parse_formula, parse_premises
from offworld.worlds.alienlogic.checker import Verdict, check_text
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE, NAMED
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.search import find_proof
from offworld.worlds.alienlogic.subject import SUBJECT, lab_of

_MOST_DIGITS = 100


def rules_of(world: str | int) -> Rules:
    name = str(world)
    if name in NAMED:
        return NAMED[name]
    if not (name.isascii() and name.isdigit() and len(name) <= _MOST_DIGITS):
        raise UsageError(f"Unknown rules {name!r}. Give {', '.join(NAMED)} or a world number.")
    return lab_of(current_key().seed(SUBJECT.id, int(name)), "all", CATALOGUE).rules


def check(proof: str, rules: str | int = "standard") -> Verdict:
    """The verdict has `accepted`, and the `line` and `code` of the first refusal. Any text gets one."""
    return check_text(proof, rules_of(rules))


def prove(premises: str | Iterable[str], goal: str, rules: str | int = "standard") -> str | None:
    """A proof that `check` accepts, or None if the search finds none within its bound."""
    texts = [text.strip() for text in ([premises] if isinstance(premises, str) else premises)]
    try:
        sequent = Sequent(tuple(each for text in texts for each in parse_premises(text)), parse_formula(goal))
    except Mistake as mistake:
        raise UsageError(f"{mistake.reason} Write formulas like IMPL(AND(p, q), FORALL(x, P(x))).") from None
    proof = find_proof(sequent, rules_of(rules))
    if proof is None or not sequent.quantified:
        return proof
    # The header keeps the caller's names for bound variables.
    given, wanted = ", ".join(filter(parse_premises, texts)), goal.strip()
    header = [" ".join(f"premises: {given}".split()), " ".join(f"goal: {wanted}".split())]
    return "\n".join(["PROOF", *header, proof.split("\n", 3)[3]])
