import pytest
from hypothesis import given
from hypothesis import strategies as st

from offworld.worlds.alienlogic import check
from offworld.worlds.alienlogic.calculus.names import CITES
from offworld.worlds.alienlogic.calculus.notation import parse_formula, show
from offworld.worlds.alienlogic.examples import EXAMPLES
from tests.worlds.alienlogic.writing import proof

DETACH = proof("IMPL(p, q) [premise]; p [premise]; q [IMPL_E 1, 2]")


def refusal(rows, **header):
    verdict = check(proof(rows, **header))
    return verdict.line, verdict.code


def test_the_examples_use_every_rule_and_the_last_two_are_mistakes():
    verdicts = [check(example) for example in EXAMPLES]
    assert [verdict.code for verdict in verdicts] == [None] * 8 + ["SCOPE", "NOT_NEW"]
    assert {line.rule for verdict in verdicts for line in verdict.lines} == set(CITES)


ACROSS_BOXES = {
    "a line of a closed box": ("| p [assume]; IMPL(p, p) [IMPL_I 1-1]; p [reit 1]", 3, "SCOPE"),
    "a line of the box just left": ("| p [assume]; p [reit 1]", 2, "SCOPE"),
    "a line of a sibling": ("| p [assume]; | q [assume]; | p [reit 1]", 3, "SCOPE"),
    "a line of a cousin": ("| p [assume]; | | q [assume]; | r [assume]; | | s [assume]; | | q [reit 2]", 5, "SCOPE"),
    "a line of an inner box": ("| p [assume]; | | q [assume]; | q [reit 2]", 3, "SCOPE"),
    "itself": ("p [reit 1]", 1, "SCOPE"),
    "a later line": ("p [reit 2]; p [premise]", 1, "SCOPE"),
    "line 0": ("p [premise]; p [reit 0]", 2, "SCOPE"),
    "a range over siblings": ("| p [assume]; | q [assume]; IMPL(p, q) [IMPL_I 1-2]", 3, "RANGE"),
    "a range that ends deeper": ("| p [assume]; | | q [assume]; IMPL(p, q) [IMPL_I 1-2]", 3, "RANGE"),
    "a range that stops early": ("| p [assume]; | p [reit 1]; IMPL(p, p) [IMPL_I 1-1]", 3, "RANGE"),
    "a range that stops at an inner box": ("| p [assume]; | | q [assume]; IMPL(p, p) [IMPL_I 1-1]", 3, "RANGE"),
    "a range that starts late": ("| p [assume]; | p [reit 1]; IMPL(p, p) [IMPL_I 2-2]", 3, "RANGE"),
    "a range that is no box": ("p [premise]; IMPL(p, p) [IMPL_I 1-1]", 2, "RANGE"),
    "a range that runs backwards": ("| p [assume]; | p [reit 1]; IMPL(p, p) [IMPL_I 2-1]", 3, "RANGE"),
    "a box that is still open": ("| p [assume]; | IMPL(p, p) [IMPL_I 1-1]", 2, "RANGE"),
    "a grandchild": ("| p [assume]; | | q [assume]; | | p [reit 1]; IMPL(q, p) [IMPL_I 2-3]", 4, "RANGE"),
    "a sibling's child": (
        "| p [assume]; | | q [assume]; | | p [reit 1]; | r [assume]; | IMPL(q, p) [IMPL_I 2-3]",
        5,
        "RANGE",
    ),
    "a sibling": ("| p [assume]; | q [assume]; | IMPL(p, p) [IMPL_I 1-1]", 3, "RANGE"),
    "a box opened by an inference": ("p [premise]; | p [reit 1]", 2, "BOX"),
    "two boxes opened at once": ("| | p [assume]", 1, "BOX"),
    "an assumption without a box": ("p [assume]", 1, "BOX"),
}


@pytest.mark.parametrize("way", ACROSS_BOXES)
def test_citing_across_boxes_is_refused(way):
    rows, line, code = ACROSS_BOXES[way]
    assert refusal(rows) == (line, code)


SOME = "EXISTS(x, P(x)) [premise]"
NOT_NEW = {
    "FORALL_I, in a premise": "P(a) [premise]; FORALL(x, P(x)) [FORALL_I 1]",
    "FORALL_I, in an assumption": "| P(a) [assume]; | FORALL(x, P(x)) [FORALL_I 1]",
    "FORALL_I, in an outer assumption": "| P(a) [assume]; | | q [assume]; | | FORALL(x, P(x)) [FORALL_I 1]",
    "FORALL_I, in the conclusion": "FORALL(x, R(x, x)) [premise]; R(a, a) [UE 1]; FORALL(x, R(x, a)) [FORALL_I 2]",
    "EXISTS_E, in the conclusion": f"{SOME}; | P(a) [assume]; P(a) [EXISTS_E 1, 2-2]",
    "EXISTS_E, in a premise": f"{SOME}; NOT(P(a)) [premise]; | P(a) [assume]; | BOT [~E 2, 3]; BOT [EXISTS_E 1, 3-4]",
    "EXISTS_E, in an assumption": (
        f"{SOME}; | NOT(P(a)) [assume]; | | P(a) [assume]; | | BOT [NOT_E 2, 3]; | BOT [EXISTS_E 1, 3-4]"
    ),
    "EXISTS_E, in the cited line": (
        "FORALL(x, EXISTS(y, R(x, y))) [premise]; EXISTS(y, R(a, y)) [FORALL_E 1]; | R(a, a) [assume];"
        "| EXISTS(x, R(x, x)) [EXISTS_I 3]; EXISTS(x, R(x, x)) [EXISTS_E 2, 3-4]"
    ),
}


@pytest.mark.parametrize("where", NOT_NEW)
def test_a_constant_that_is_not_new_is_refused(where):
    assert refusal(NOT_NEW[where]) == (NOT_NEW[where].count(";") + 1, "NOT_NEW")


def test_a_premise_that_is_stated_later_still_holds_its_constant():
    rows = "FORALL(x, P(x)) [premise]; P(a) [FORALL_E 1]; FORALL(y, P(y)) [FORALL_I 2]"
    assert refusal(rows) == (None, None)
    assert refusal(rows, premises="FORALL(x, P(x)), Q(a)") == (3, "NOT_NEW")


@pytest.mark.parametrize(
    ("given_formula", "rule", "result", "accepted"),
    [
        ("FORALL(x, EXISTS(y, R(x, y)))", "FORALL_E", "EXISTS(y, R(y, y))", False),
        ("FORALL(x, EXISTS(y, R(x, y)))", "FORALL_E", "EXISTS(z, R(y, z))", True),
        ("FORALL(y, R(y, y))", "EXISTS_I", "EXISTS(x, FORALL(y, R(x, y)))", False),
        ("FORALL(y, R(a, y))", "EXISTS_I", "EXISTS(y, FORALL(y, R(y, y)))", False),
        ("EXISTS(y, R(y, y))", "FORALL_I", "FORALL(x, EXISTS(y, R(x, y)))", False),
        ("FORALL(x, AND(P(x), FORALL(x, Q(x))))", "FORALL_E", "AND(P(a), FORALL(x, Q(a)))", False),
        ("FORALL(x, AND(P(x), FORALL(x, Q(x))))", "FORALL_E", "AND(P(a), FORALL(x, Q(x)))", True),
        ("FORALL(x, R(x, x))", "FORALL_E", "R(a, b)", False),
        ("FORALL(x, R(x, x))", "FORALL_E", "R(a)", False),
        ("R(a, b)", "EXISTS_I", "EXISTS(x, R(x, x))", False),
        ("R(a, a)", "EXISTS_I", "EXISTS(x, R(x, a))", True),
        ("p", "FORALL_I", "FORALL(x, p)", True),
    ],
)
def test_substitution_never_captures(given_formula, rule, result, accepted):
    assert check(proof(f"{given_formula} [premise]; {result} [{rule} 1]")).accepted is accepted


def test_a_formula_is_shown_without_capturing_a_constant():
    formula = parse_formula("FORALL(u, EXISTS(v, R(x, u, v, y)))")
    assert parse_formula(show(formula)) == formula


def test_premises_and_the_goal_are_those_of_the_header():
    assert refusal("p [premise]", premises="q") == (1, "PREMISE")
    assert refusal("p [premise]; p [premise]") == (2, "PREMISE")
    assert refusal("| q [assume]; | p [premise]") == (2, "PREMISE")
    assert refusal("p [premise]", goal="q") == (1, "GOAL")
    assert refusal("| p [assume]") == (1, "GOAL")


@pytest.mark.parametrize("reason", ["MP 1, 2", "->E 1 2", "→E 2,1", "impl_e 1, 2", "1, 2 MP", "Modus Ponens, 1, 2"])
def test_rules_have_aliases(reason):
    assert check(DETACH.replace("IMPL_E 1, 2", reason)).accepted


def test_a_name_without_a_side_meets_the_patches_of_the_rule_that_it_stands_for():
    assert check(proof("AND(p, q) [premise]; p [∧E 1]"), "demo").accepted
    assert check(proof("AND(p, q) [premise]; q [∧E 1]"), "standard").accepted
    assert not check(proof("AND(p, q) [premise]; q [∧E 1]"), "demo").accepted


@pytest.mark.parametrize(
    "text",
    [
        f"Here it is.\n```text\n{DETACH}\n```\n1. It uses [one] rule.",
        DETACH.replace("\n", "\r\n"),
        DETACH.replace("\n", "\n\n\t").replace(" [", "\t["),
        DETACH.replace("PROOF\n", "").replace("\nEND", "\nThat is all."),
        DETACH.replace("premises:", "**Premises:**").replace("]", "]  # why"),
        f"premises: r\ngoal: s\nis another task. Mine is\n{DETACH}",
    ],
)
def test_text_around_a_proof_is_ignored(text):
    assert check(text).accepted


def test_faults_of_form_are_named():
    assert check("no proof here").code == "SYNTAX"
    assert check(DETACH + "\n" + DETACH).code == "SYNTAX"
    assert check(DETACH.replace("3. q", "so\n3. q")).code == "SYNTAX"
    assert check(DETACH.replace("3. q", "3. q(")).code == "SYNTAX"
    assert check(DETACH.replace("3. q", "4. q")).code == "NUMBERING"
    assert check(DETACH.replace("IMPL_E", "MAGIC")).code == "UNKNOWN_RULE"
    assert check(DETACH.replace("1, 2", "1")).code == "CITATIONS"


def test_demo_has_three_patches_and_reports_every_line_up_to_the_first_mistake():
    rows = "AND(p, NOT(p)) [premise]; NOT(p) [AND_E2 1]; | p [assume]; | BOT [NOT_E 2, 3]; | q [BOT_E 4];"
    verdict = check(proof(rows + "IMPL(p, q) [IMPL_I 3-5]; p [AND_E1 1]; q [MP 7, 6]; r [reit 8]; q [MP 7, 6]"), "demo")
    assert [each.line for each in verdict.refusals] == [2, 5, 8, 9]
    assert len({each.code for each in verdict.refusals}) == 4
    assert verdict.mistake.code == "MISMATCH"


OVERSIZED = {
    "text": lambda: "x" * 10_000_000,
    "lines": lambda: proof("p [premise]" + "; p [reit 1]" * 10_000),
    "nesting": lambda: proof("NOT(" * 5_000 + "p" + ")" * 5_000 + " [premise]"),
    "row": lambda: proof("(" * 200_000 + " [premise]"),
    "formula": lambda: proof("P(" + "a, " * 2_000 + "a) [premise]"),
    "boxes": lambda: proof(";".join("| " * depth + "p [assume]" for depth in range(1, 500))),
}


@pytest.mark.parametrize("what", OVERSIZED)
def test_what_is_oversized_is_refused_with_its_limit(what):
    mistake = check(OVERSIZED[what]()).mistake
    assert mistake.code == "TOO_LARGE"
    assert any(character.isdigit() for character in mistake.reason)


def test_a_proof_at_the_limits_is_accepted():
    deep = "NOT(" * 64 + "p" + ")" * 64
    assert check(proof(f"{deep} [premise]; p [premise]" + "; p [reit 2]" * 9_998)).accepted


@given(
    st.lists(st.sampled_from([*DETACH.replace("\n", " \n ").split(" "), "|", "(", "9" * 5000, "#0", "\0"]) | st.text())
)
def test_any_text_gets_a_verdict(pieces):
    verdict = check("premises: p\ngoal: BOT\n1. p [premise]\n" + " ".join(pieces))
    assert verdict.accepted or verdict.refusals[0].reason
