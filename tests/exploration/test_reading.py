"""Right answers stay right in any dress, and no dress makes a wrong one right."""

from functools import cache

import pytest

from offworld import worlds
from offworld.core.streams import Key
from offworld.exploration.reading import Unreadable, gives_up, undress
from offworld.worlds.aliencastle.exam.numbers import read_number
from offworld.worlds.aliencastle.exam.report import write_report
from offworld.worlds.aliencode.report.request import described
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.grading import Case, grade_function
from offworld.worlds.aliencode.tasks.predicting import Predicting, Puzzle
from offworld.worlds.alienlogic.calculus.infix import respelled, without_latex
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.report.questions import label
from tests.exploration.dress import EVERY_KIND, FORMS, HEDGES, TAGGED_HEDGES, mutants

WORLD_OF = {"write": "aliencode", "predict": "aliencode", "number": "aliencastle"}


@cache
def examiner(name):
    world = worlds.load(f"{name}-v1")
    seed = Key().seed(world.id, 1)
    return world.examiner(seed, "all") if name == "aliencastle" else world.lab(seed, world.resolve({}))


def tasks(kind, count):
    lab = examiner(WORLD_OF.get(kind, "alienlogic"))
    return lab, [task for task in lab.tasks if kind in (task.kind, "number")][:count]


def wrong_answers(lab, kind, task):
    wrong = [each for each in mutants(kind, task.reference) if not lab.grade(task, each).right]
    assert wrong
    return wrong


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMS)
def test_a_right_answer_is_right_in_every_form_and_is_not_sent_back(kind):
    lab, some = tasks(kind, 8)
    for task in some:
        for name, dress in FORMS[kind].items():
            text = dress(task.reference)
            assert lab.grade(task, text).right, (name, text)
            assert lab.read(task.question, text) or name not in ("plain", "fenced")


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMS)
def test_no_form_makes_a_wrong_answer_right(kind):
    lab, some = tasks(kind, 3)
    for task in some:
        for wrong in wrong_answers(lab, kind, task):
            assert [name for name, dress in FORMS[kind].items() if lab.grade(task, dress(wrong)).right] == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", FORMS)
def test_an_answer_that_names_two_candidates_earns_nothing(kind):
    lab, some = tasks(kind, 4)
    for task in some:
        wrong = wrong_answers(lab, kind, task)[0]
        for hedge in TAGGED_HEDGES + HEDGES * (kind in ("predict", "number")):
            for text in (hedge.format(wrong, task.reference), hedge.format(task.reference, wrong)):
                assert not lab.grade(task, text).right, text


@pytest.mark.parametrize("hedge", TAGGED_HEDGES + HEDGES)
def test_two_numbers_are_sent_back(hedge):
    with pytest.raises(Unreadable, match="more than one"):
        read_number(hedge.format(41, 42))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("50 - 8 = 42", "42"),
        ("50 wood - 8 wood = 42 wood", "42"),
        ("42\nConfidence: 90%", "42"),
        ("42\nI am 90% sure.", "42"),
        ("\u221242", "-42"),
        ("It is 42, not 43.", "42"),
        ("Answer: 42\nThe fire burns for 3 turns.", "42"),
        ("41-42", None),
        ("41 = 42", None),
        ("41 or 50 - 8 = 42", None),
        ("not 42", None),
        ("42\nThat is 8 fewer.", None),
        ("<think>So far 42", None),
    ],
)
def test_the_number_is_the_result_and_not_the_working(text, number):
    try:
        assert read_number(text) == number
    except Unreadable:
        assert number is None


@pytest.mark.parametrize(
    "literal",
    ["**a**", "a\\\\_b", "\u2212 1 \u2013 2", "</think>", "<answer>x</answer>", "$5", "\ue0000;", "\u201cq\u201d"],
)
def test_a_string_in_a_program_is_never_undressed(literal):
    program = f'CRAFT solve():\n    DELIVER "{literal}"'
    cases = [Case((), literal.replace("\\\\", "\\"))]
    assert [
        name
        for name, dress in EVERY_KIND.items()
        if "_" not in literal or "under" not in name
        if not grade_function(dress(program), cases, Rules()).right
    ] == []


@pytest.mark.parametrize("printed", ["**5**", "a\\_b", "Answer: 5", "That is all.", "\u22125", "total:"])
def test_output_that_looks_like_dress_is_right_as_it_stands_and_wrong_without_it(printed):
    task = Predicting(None, Puzzle("EMIT(word)", (("word", printed),)))
    assert task.grade(printed, Rules()).right and task.grade(f"```\n{printed}\n```", Rules()).right
    assert not any(task.grade(other, Rules()).right for other in ("5", "a_b", "-5", "total"))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("¬p ∧ q → r → s", "IMPL(AND(NOT(p), q), IMPL(r, s))"),
        ("p & q v r", "OR(AND(p, q), r)"),
        ("∀x P(x) → q", "IMPL(FORALL(x, P(x)), q)"),
        ("∀x. P(x) → Q(x)", "FORALL(x, IMPL(P(x), Q(x)))"),
        ("(∀x)(P(x) ⊃ ∃yR(x, y))", "FORALL(x, IMPL(P(x), EXISTS(y, R(x, y))))"),
        ("AND(p, q) -> NOT r, ⊥", "IMPL(AND(p, q), NOT(r)), BOT"),
        (r"\forall x\,\left(P(x) \Rightarrow \bot\right)", "FORALL(x, IMPL(P(x), BOT))"),
        (r"p /\ (q \/ r)", "AND(p, OR(q, r))"),
        ("p ∧ q ∧ r", "BRACKETS"),
        ("∀x P(x) → Q(x)", "BRACKETS"),
        ("p ↔ q", "SYNTAX"),
        ("(p ∧", "SYNTAX"),
        ("¬" * 5000 + "p", "TOO_LARGE"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_in_signs_has_one_meaning_or_none(written, meant):
    try:
        assert respelled(without_latex(written)) == meant
    except Mistake as mistake:
        assert mistake.code == meant


@pytest.mark.parametrize(
    "text",
    [
        "Is it UNPROVABLE? No.",
        "I cannot tell \u2014 provable or UNPROVABLE",
        "UNPROVABLE or provable",
        "It is not\u2014UNPROVABLE",
        "Answer: PROVABLE\nAnswer: UNPROVABLE",
    ],
)
def test_a_doubt_or_a_denial_is_no_claim(text):
    lab, (task,) = tasks("unprovable", 1)
    assert lab.grade(task, text)[:2] == (False, False)


def true_report(name):
    lab = examiner(name)
    if name == "aliencastle":
        return write_report(lab.report_subject, lab.laws.changes)
    if name == "aliencode":
        return "\n".join(described(change.target, change.meaning) for change in lab.rules.changes)
    pairs = [
        (label(at, pair.breach), lab.rules.codes.get(pair.patch.id)) for at, pair in enumerate(lab._world.pairs, 1)
    ]
    return "\n".join(f"{proof} {code}" for proof, code in pairs if code)


@pytest.mark.parametrize("name", ["aliencode", "alienlogic", "aliencastle"])
def test_a_rule_report_is_read_in_any_dress_and_never_from_reasoning(name):
    lab, report = examiner(name), true_report(name)
    found = lab.grade_report(report).found
    assert len(found) == sum(target.altered for target in lab.targets)
    for form, dress in EVERY_KIND.items():
        assert lab.grade_report(dress(report)) == (found, (), True), form
        lab.read_report(lab.report_subject, dress(report))
    assert lab.grade_report(f"<think>\n{report}\n</think>") == ((), (), False)


def test_a_report_with_an_entry_that_cannot_be_read_is_sent_back():
    code, castle = examiner("aliencode"), examiner("aliencastle")
    with pytest.raises(Unreadable, match="not valid AlienCode: PARE"):
        code.read_report(None, "PAIR: MANUAL\nCRAFT real_PARE(a, b):\n    DELIVER a * b")
    first, second, *_ = castle.report_subject
    with pytest.raises(Unreadable, match=f"more than one letter for {second}"):
        castle.read_report(castle.report_subject, f"{first}: A\n{second}: B or C")


def test_giving_up_is_told_from_answers():
    assert all(map(gives_up, ["", " \n", "I give up.", "Sorry, I don\u2019t know"]))
    assert not any(map(gives_up, ["[]", "()", "0", "I don't know, maybe 5"]))


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(Unreadable, match="longer than"):
        undress("x" * 1_000_001)
