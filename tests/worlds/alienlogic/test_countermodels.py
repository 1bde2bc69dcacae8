from itertools import product

import pytest

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import BINARY, BOT, Sequent, binary, instantiate, negation
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.calculus.notation import parse_formula, parse_premises, parse_sequent, show
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.countermodels.search import find_countermodel
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.patches.catalogue import PATCHES
from offworld.worlds.alienlogic.patches.kinds import cut
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.search import BRIEF, find_proof
from tests.worlds.alienlogic.writing import closed_parts, lab, ramble

POINT, CHAIN = ((0,),), ((0, 1), (1,))


def without(*rules):
    return Rules(cut("off", "{rule}", rules).patches)


def is_true(model, formula, rules):
    """At the model's first point, which is all that the verifier tells."""
    fault = flaw(model, Sequent((), formula), rules)
    assert fault in (None, "The goal is true.")
    return fault is not None


@pytest.mark.parametrize(
    ("off", "text", "points"),
    [
        ("AND_E2", "AND(p, q) |- q", 1),
        ("OR_I1", "p |- OR(p, q)", 1),
        ("IMPL_I", "IMPL(p, p)", 1),
        ("NOT_E", "p, NOT(p) |- q", 1),
        ("FORALL_I", "FORALL(x, AND(P(x), q)) |- FORALL(x, P(x))", 1),
        ("EXISTS_E", "EXISTS(x, AND(P(x), q)) |- q", 1),
        ("BOT_E DNE", "p, NOT(p) |- q", 1),
        ("LEM DNE", "NOT(NOT(p)) |- p", 2),
        ("LEM DNE", "NOT(FORALL(x, P(x))) |- EXISTS(x, NOT(P(x)))", 3),
        ("LEM DNE", "NOT(AND(p, q)) |- OR(NOT(p), NOT(q))", 3),
    ],
)
def test_a_model_is_found_and_holds_only_while_every_cut_does(off, text, points):
    rules, sequent = without(*off.split()), parse_sequent(text)
    model = find_countermodel(sequent, rules)
    assert len(model.sees) == points
    assert flaw(model, sequent, rules) is None
    for patch in rules.patches:
        assert flaw(model, sequent, rules.minus(patch))
        assert find_proof(sequent, rules.minus(patch), BRIEF)
    assert find_countermodel(sequent, STANDARD) is None


@pytest.mark.parametrize(
    ("off", "text", "sees", "true_at", "complaint"),
    [
        ("AND_E2", "AND(p, q) |- q", POINT, {"AND(p, q)": [0]}, "breaks AND_E1"),
        ("AND_E2", "AND(p, q) |- q", POINT, {"p": [0]}, "is not true"),
        ("AND_E2", "AND(p, q) |- q", POINT, {"p": [0], "q": [0]}, "goal is true"),
        ("AND_E2", "P(b) |- q", POINT, {"P(b)": [0]}, "lacks a constant"),
        ("AND_E2", "q", POINT, {"AND(": [0]}, "Expected"),
        ("AND_E2", "q", (), {}, "not ordered"),
        ("NOT_I", "OR(NOT(p), p)", POINT, {"NOT(p)": []}, "breaks LEM"),
        ("NOT_I LEM", "OR(NOT(p), p)", POINT, {"NOT(p)": []}, "breaks DNE"),
        ("NOT_E", "NOT(NOT(p)) |- p", POINT, {"NOT(NOT(p))": [0]}, "breaks DNE"),
        ("OR_I2", "OR(p, NOT(p))", POINT, {"OR(p, NOT(p))": []}, "breaks LEM"),
        ("LEM DNE", "OR(p, NOT(p))", CHAIN, {"q": [0], "p": [1]}, "does not stay true"),
        ("LEM DNE", "OR(p, NOT(p))", CHAIN, {"p": [1, 7]}, "does not stay true"),
        ("LEM DNE", "q", ((0, 1), (1, 2), (2,)), {}, "not ordered"),
    ],
)
def test_a_tampered_model_is_rejected(off, text, sees, true_at, complaint):
    assert complaint in flaw(Countermodel(sees, ("a",), true_at), parse_sequent(text), without(*off.split()))


def test_a_detour_is_no_evidence_and_a_cut_holds_only_for_its_shapes():
    sequent, model = parse_sequent("AND(p, q) |- q"), Countermodel(POINT, ("a",), {"p": (0,), "AND(p, q)": (0,)})
    assert flaw(model, sequent, Rules([PATCHES["right-part:AND_E2:ATOM"]])) is None
    assert flaw(model, sequent, Rules([PATCHES["right-part:AND_E2:OR"]]))
    assert flaw(model, sequent, Rules([PATCHES["no-premise:AND_E2"]]))


def test_a_cut_cannot_tell_constants_apart():
    (same_sides,) = cut("same-sides", "{rule}", ("AND_I",), lambda formula, _: formula.left == formula.right).patches
    assert same_sides.bans(parse_formula("AND(P(a), P(b))"))
    assert not same_sides.bans(parse_formula("AND(P(a), Q(a))"))


def rule_instances(a, b, holds):
    """Each rule, its principal formula, and whether a model of one point respects that instance."""
    both, either, arrow = (binary(op, a, b) for op in BINARY)
    denial = negation(a)
    yield "AND_I", both, (holds(a) and holds(b)) <= holds(both)
    yield "AND_E1", both, holds(both) <= holds(a)
    yield "AND_E2", both, holds(both) <= holds(b)
    yield "OR_I1", either, holds(a) <= holds(either)
    yield "OR_I2", either, holds(b) <= holds(either)
    yield "OR_E", either, holds(either) <= (holds(a) or holds(b))
    yield "IMPL_I", arrow, (holds(a) <= holds(b)) <= holds(arrow)
    yield "IMPL_E", arrow, (holds(arrow) and holds(a)) <= holds(b)
    yield "NOT_I", denial, (holds(a) <= holds(BOT)) <= holds(denial)
    yield "NOT_E", denial, (holds(a) and holds(denial)) <= holds(BOT)
    yield "BOT_E", a, holds(BOT) <= holds(a)
    yield "DNE", negation(denial), holds(negation(denial)) <= holds(a)
    yield "LEM", binary("OR", a, denial), holds(binary("OR", a, denial))
    if a.op in ("FORALL", "EXISTS"):
        instances = (all if a.op == "FORALL" else any)(holds(instantiate(a, name)) for name in "ab")
        yield f"{a.op}_I", a, instances <= holds(a)
        yield f"{a.op}_E", a, holds(a) <= instances


def test_a_model_that_passes_respects_every_allowed_instance_also_outside_its_own_formulas():
    """The models and the cuts are random, and the cuts are of kinds that the catalogue does not have."""
    stream, passed = Stream(1, "valuations"), 0
    texts = "OR(p, NOT(p)), NOT(NOT(NOT(p))), IMPL(BOT, AND(p, p)), FORALL(x, P(x)), EXISTS(x, P(x))"
    stock = closed_parts(parse_premises(texts), "ab")
    shaped = cut("shaped", "{rule}", INFERENCES, lambda formula, n: len(formula) % 2 == n, (0, 1)).patches
    patches = [*shaped, *without(*INFERENCES).patches]
    while passed < 50:
        rules = Rules(stream.shuffled(patches)[:14])
        listed = stream.shuffled(stock)[:3]
        model = Countermodel(POINT, ("a", "b"), {show(each): (0,) * stream.below(2) for each in listed})
        goal = Sequent((), parse_formula("q"))
        if flaw(model, goal, rules) or not flaw(model, goal, STANDARD):
            continue
        passed += 1
        truth = {}

        def holds(formula, model=model, rules=rules, truth=truth):
            if formula not in truth:
                truth[formula] = is_true(model, formula, rules)
            return truth[formula]

        near = [*listed, *map(negation, listed), *(each.left for each in listed if each.op in (*BINARY, "NOT"))]
        for a, b in product(near, near):
            for rule, principal, respected in rule_instances(a, b, holds):
                assert respected or not rules.allows(rule, principal), (model, rule, principal)


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2])
def test_neither_the_prover_nor_a_random_proof_gets_past_a_worlds_countermodels(number):
    world, stream = lab(number), Stream(number, "attack")
    cuts = Rules(world.rules.cuts)
    for task in world.tasks:
        if task.kind == "unprovable":
            sequent, model = task.question.subject.sequent, Countermodel(**world.details(task)["countermodel"])
            assert find_proof(sequent, cuts) is None
            premises = sequent.premises or parse_premises("NOT(BOT)")
            for line in ramble(stream, premises, closed_parts(sequent.formulas, model.domain), model.domain, cuts, 40):
                assert line.depth or is_true(model, line.formula, cuts)
