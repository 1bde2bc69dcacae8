import pytest

from offworld.core.errors import UsageError
from offworld.worlds.alienlogic import check, prove
from offworld.worlds.alienlogic.calculus.lines import render
from offworld.worlds.alienlogic.calculus.notation import parse_sequent, split_sequent
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE, PATCHES
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.effort import Effort
from offworld.worlds.alienlogic.prover.search import BRIEF, find_proof, proof_text
from offworld.worlds.alienlogic.prover.tableau import search_by_refutation
from offworld.worlds.alienlogic.prover.writer import lay_out
from offworld.worlds.alienlogic.specimens import library
from offworld.worlds.alienlogic.tasks.families import FAMILIES

SCHEMAS = [parse_sequent(schema) for family in FAMILIES for schema in family.schemas]


def assert_proves(text, sequent, rules=STANDARD):
    verdict = check_text(text, rules)
    assert verdict.accepted, verdict.refusals
    assert verdict.sequent == sequent


def test_every_schema_is_proved():
    for sequent in SCHEMAS:
        assert_proves(find_proof(sequent, STANDARD, BRIEF), sequent)


def test_the_tableau_alone_proves_every_schema():
    for sequent in SCHEMAS:
        term = search_by_refutation(sequent, STANDARD, Effort(BRIEF))
        assert_proves(proof_text(lay_out(sequent.premises, term, STANDARD)), sequent)


@pytest.mark.parametrize(
    "text",
    [
        "OR(IMPL(p, q), IMPL(q, r))",
        "EXISTS(u, IMPL(EXISTS(v, P(v)), P(u)))",
        "FORALL(x, OR(P(x), q)) |- OR(FORALL(x, P(x)), q)",
        "FORALL(x, EXISTS(y, R(x, y))); FORALL(x, FORALL(y, IMPL(R(x, y), R(y, x)))) ⊢ EXISTS(x, R(x, c))",
        ", ".join(f"IMPL(p{n}, p{n + 1})" for n in reversed(range(400))) + ", p0 |- p400",
    ],
)
def test_harder_sequents_are_proved_under_the_callers_header(text):
    premises, goal = split_sequent(text)
    found = prove(premises, goal)
    assert_proves(found, parse_sequent(text))
    assert f"\ngoal: {goal}\n" in found


@pytest.mark.parametrize(
    "text",
    [
        "OR(p, q) |- p",
        "EXISTS(x, P(x)) |- P(a)",
        "EXISTS(x, P(x)), EXISTS(x, Q(x)) |- EXISTS(x, AND(P(x), Q(x)))",
        "FORALL(x, EXISTS(y, AND(R(x, y), NOT(R(y, x))))) |- p",
    ],
)
def test_it_gives_up_on_what_does_not_follow(text):
    assert find_proof(parse_sequent(text), STANDARD, 3 * BRIEF) is None


def test_it_goes_round_the_detours_of_demo_and_stops_at_its_cut():
    for premises, goal in ((["p", "IMPL(p, q)"], "q"), (["NOT(p)"], "IMPL(p, q)")):
        assert not check(prove(premises, goal), "demo").accepted
        assert check(prove(premises, goal, "demo"), "demo").accepted
    assert prove(["AND(p, q)"], "q", "demo") is None


def test_ways_round_that_lead_into_each_other_come_to_an_end():
    patches = [PATCHES[name] for name in ("top-only:DNE", "middle-shape:LEM:OR")]
    sequent = parse_sequent("IMPL(r, NOT(NOT(OR(p, q)))) |- IMPL(r, OR(p, q))")
    for alone in map(Rules, zip(patches)):
        assert check_text(find_proof(sequent, alone), alone).accepted
    assert find_proof(sequent, Rules(patches)) is None


def test_a_malformed_formula_is_the_callers_mistake():
    with pytest.raises(UsageError, match="Expected"):
        prove(["p -> q"], "q")


def test_the_catalogue_has_a_quarter_reserved_and_no_name_twice():
    assert len({kind.name for kind in CATALOGUE}) == len(CATALOGUE) >= 60
    assert len({patch.description for patch in PATCHES.values()}) == sum(len(kind.patches) for kind in CATALOGUE)
    assert sum(kind.reserved for kind in CATALOGUE) == len(CATALOGUE) // 4
    assert 4 * sum(family.reserved for family in FAMILIES) == len(FAMILIES)


@pytest.mark.slow
@pytest.mark.parametrize("kind", CATALOGUE, ids=lambda kind: kind.name)
def test_every_kind_refuses_something_and_every_detour_has_a_way_round(kind):
    refused = 0
    for patch in kind.patches:
        rules = Rules((patch,))
        for specimen in [each for each in library(patch.rule) if rules.breaches(each.plain)][:2]:
            refused += 1
            plain = check_text(render(specimen.plain), rules)
            assert (plain.code, plain.mistake) == (patch.id, None)
            if not patch.is_cut:
                assert_proves(render(specimen.lines(rules)), plain.sequent, rules)
    assert refused
