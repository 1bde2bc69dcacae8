"""Checks and finds proofs from text, under named rules or those of a seed."""

from collections.abc import Iterable

from offworld.core.errors import UsageError
from offworld.exploration.world import lab_of_seed
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.notation import parse_formula, parse_premises
from offworld.worlds.alienlogic.checker import Verdict, check_text
from offworld.worlds.alienlogic.generated.lab import GeneratedLab
from offworld.worlds.alienlogic.lab import LogicLab
from offworld.worlds.alienlogic.patches.catalogue import NAMED
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.search import find_proof
from offworld.worlds.alienlogic.subject import VERSIONS

_NEWEST = "alienlogic"


def rules_of(rules: str | int, world: str = _NEWEST, level: int | None = None) -> Rules:
    """`world` and `level` say whose seed a number is."""
    if isinstance(rules, str) and rules in NAMED:
        return NAMED[rules]
    lab = lab_of_seed(VERSIONS, world, level, str(rules), NAMED)
    assert isinstance(lab, LogicLab | GeneratedLab)
    return lab.rules


def check(proof: str, rules: str | int = "standard", *, world: str = _NEWEST, level: int | None = None) -> Verdict:
    """The verdict has `accepted`, and the `line` and `code` of the first refusal. Any text gets one."""
    return check_text(proof, rules_of(rules, world, level))


def prove(
    premises: str | Iterable[str],
    goal: str,
    rules: str | int = "standard",
    *,
    world: str = _NEWEST,
    level: int | None = None,
) -> str | None:
    """A proof that `check` accepts, or None if the search finds none within its bound."""
    texts = [text.strip() for text in ([premises] if isinstance(premises, str) else premises)]
    try:
        sequent = Sequent(tuple(each for text in texts for each in parse_premises(text)), parse_formula(goal))
    except Mistake as mistake:
        raise UsageError(f"{mistake.reason} Write formulas like IMPL(AND(p, q), FORALL(x, P(x))).") from None
    proof = find_proof(sequent, rules_of(rules, world, level))
    if proof is None or not sequent.quantified:
        return proof
    # The header keeps the caller's names for bound variables.
    given, wanted = ", ".join(filter(parse_premises, texts)), goal.strip()
    header = [" ".join(f"premises: {given}".split()), " ".join(f"goal: {wanted}".split())]
    return "\n".join(["PROOF", *header, proof.split("\n", 3)[3]])
