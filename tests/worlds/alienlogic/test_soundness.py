"""Whatever the checker accepts is true in every model of two objects, which covers those of one."""

import re
from collections import Counter
from functools import cache
from itertools import product

import pytest

from offworld.core.streams import Stream
from offworld.worlds.alienlogic import check, prove
from offworld.worlds.alienlogic.calculus.names import CITES
from offworld.worlds.alienlogic.calculus.notation import parse_formula, parse_premises, split_sequent
from offworld.worlds.alienlogic.patches.rules import STANDARD
from tests.worlds.alienlogic.writing import closed_parts, ramble

pytestmark = pytest.mark.slow

# A model is a choice of each of these, and a set of models is an integer with a bit for each.
CHOICES = ["p", "q", *"abcd", *product("PQ", (0, 1)), *product("R", (0, 1), (0, 1))]
ALL = (1 << (1 << len(CHOICES))) - 1
WHERE = {choice: ALL // ((1 << (1 << bit)) + 1) for bit, choice in enumerate(CHOICES)}

STOCK = parse_premises(
    "OR(p, q), IMPL(p, P(a)), NOT(NOT(q)), AND(NOT(p), Q(b)), EXISTS(x, P(x)), EXISTS(x, NOT(P(x))), R(a, b), "
    "FORALL(x, IMPL(P(x), Q(x))), FORALL(x, EXISTS(y, R(x, y))), EXISTS(x, R(x, a)), OR(P(a), P(b)), NOT(Q(a))"
)
SEQUENTS = (
    "OR(p, q), NOT(p) |- q",
    "|- IMPL(IMPL(IMPL(p, q), p), p)",
    "IMPL(p, q) |- OR(NOT(p), q)",
    "EXISTS(x, FORALL(y, R(x, y))) |- FORALL(y, EXISTS(x, R(x, y)))",
    "FORALL(x, IMPL(P(x), Q(x))), EXISTS(x, P(x)), R(a, a) |- EXISTS(x, Q(x))",
    "NOT(FORALL(x, P(x))), Q(a) |- EXISTS(x, NOT(P(x)))",
    "FORALL(x, AND(P(x), Q(x))), P(a) |- FORALL(x, Q(x))",
    "|- EXISTS(x, FORALL(y, IMPL(P(x), P(y))))",
)


@cache
def models(formula, bound=()):
    match formula.op:
        case "BOT":
            return 0
        case "NOT":
            return ALL ^ models(formula.left, bound)
        case "AND":
            return models(formula.left, bound) & models(formula.right, bound)
        case "OR":
            return models(formula.left, bound) | models(formula.right, bound)
        case "IMPL":
            return (ALL ^ models(formula.left, bound)) | models(formula.right, bound)
        case "FORALL":
            return models(formula.left, (0, *bound)) & models(formula.left, (1, *bound))
        case "EXISTS":
            return models(formula.left, (0, *bound)) | models(formula.left, (1, *bound))
    found = 0
    for objects in product((0, 1), repeat=len(formula.args)):
        here = WHERE[(formula.name, *objects) if objects else formula.name]
        for arg, thing in zip(formula.args, objects, strict=True):
            here &= ALL * (bound[arg] == thing) if isinstance(arg, int) else WHERE[arg] ^ ALL * thing
        found |= here
    return found


def follows(premises, goal):
    counterexamples = ALL ^ models(goal)
    for premise in premises:
        counterexamples &= models(premise)
    return not counterexamples


def assert_every_line_follows(premises, lines):
    assumed = []
    for line in lines:
        assumed[line.depth - (line.rule == "assume") :] = [line.formula] * (line.rule == "assume")
        assert follows([*premises, *assumed], line.formula), line.number


def test_the_oracle_knows_a_fallacy():
    assert follows(parse_premises("EXISTS(x, FORALL(y, R(x, y)))"), parse_formula("FORALL(y, EXISTS(x, R(x, y)))"))
    assert not follows(parse_premises("FORALL(y, EXISTS(x, R(x, y)))"), parse_formula("EXISTS(x, FORALL(y, R(x, y)))"))
    assert not follows(parse_premises("P(a)"), parse_formula("P(b)"))


def test_every_line_of_a_random_proof_follows():
    stream, stock, used = Stream(1, "soundness"), closed_parts(STOCK, "ab"), Counter()
    for _ in range(90):
        premises = stream.shuffled(STOCK)[:3]
        lines = ramble(stream, premises, stock, "abc", STANDARD, 70)
        assert_every_line_follows(premises, lines)
        used.update(line.rule for line in lines)
    assert set(used) == set(CITES)


def mutated(text, stream):
    swaps = (
        (r"\b[abcd]\b(?!\()", "abcd"),
        (r"\b[xy]\b", "xy"),
        (r"\b[pq]\b", "pq"),
        (r"\b[PQ](?=\()", "PQ"),
        (r"FORALL\b|EXISTS\b", ("FORALL", "EXISTS")),
        (r"(?<=[ -])[0-9]+(?=[],-])", [str(number) for number in range(1, 12)]),
        (r"\| ", ("", "| | ")),
        (r"(?<=\[)\w+", tuple(CITES)),
    )
    pattern, options = stream.choice(swaps)
    if not (places := list(re.finditer(pattern, text))):
        return text
    place, new = stream.choice(places), stream.choice(options)
    if stream.chance(50):
        return text[: place.start()] + new + text[place.end() :]
    return re.sub(pattern, lambda found: new if found[0] == place[0] else found[0], text)


def test_every_line_that_passes_in_a_mutated_proof_follows():
    stream, verdicts = Stream(2, "soundness"), Counter()
    for sequent in SEQUENTS:
        original = prove(*split_sequent(sequent))
        for _ in range(400):
            verdict = check(mutated(mutated(original, stream), stream))
            verdicts[verdict.code] += 1
            if verdict.sequent and not {"x", "y"} & {c for line in verdict.lines for c in line.formula.constants}:
                premises = [each for each in verdict.sequent.premises if not {"x", "y"} & each.constants]
                assert_every_line_follows(premises, verdict.lines)
                assert not verdict.accepted or follows(premises, verdict.sequent.goal)
    assert all(verdicts[code] >= 10 for code in (None, "NOT_NEW", "SCOPE", "RANGE", "BOX", "MISMATCH"))
