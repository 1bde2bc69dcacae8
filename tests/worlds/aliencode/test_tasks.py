from itertools import product

import pytest

from offworld.core.streams import Stream
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.families import FAMILIES
from offworld.worlds.aliencode.tasks.grading import Case, grade_function
from offworld.worlds.aliencode.tasks.predicting import Predicting, Puzzle, draw_predicting
from offworld.worlds.aliencode.tasks.writing import Exercise, draw_writing


def test_there_are_many_families_and_a_quarter_is_reserved():
    assert len(FAMILIES) >= 60
    assert 4 * sum(family.reserved for family in FAMILIES.values()) == len(FAMILIES)
    assert all(len(list(product(*family.choices))) > 1 for family in FAMILIES.values())


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_the_textbook_agrees_with_python_for_every_setting(family):
    stream = Stream(1, family.name)
    for settings in product(*family.choices):
        made = family.make(*settings)
        if family.pool == "predict":
            assert any(draw_predicting(made, stream, Rules()) for _ in range(5))
            continue
        task = draw_writing(Exercise(family.name, settings), made, stream)
        assert task.grade(task.textbook, Rules()).right
        assert len(task.cases) >= 8
        assert len({repr(case.expected) for case in task.cases}) > 1, "A constant would pass."
        for case in task.cases:
            given = " and ".join(f"{name} = {value!r}" for name, value in zip(made.takes, case.arguments, strict=True))
            assert f"with {given} it" not in task.question.statement


CASES = [Case(([3, 1, 2],), ([1, 2, 3], True)), Case(([],), ([], False)), Case(([3, 1, 2],), ([1, 2, 3], True))]
RIGHT = "CRAFT solve(xs):\n    DELIVER KNOT(ORDER(xs), OVER(GAUGE(xs), 0))\n"
WRONG = "CRAFT solve(xs):\n    DELIVER KNOT(xs, YES)\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer",
    [
        RIGHT,
        RIGHT.replace("solve", "sort_it"),
        RIGHT.replace("solve", "other") + "SET solve AS other\n" + WRONG.replace("solve", "unused"),
        "CRAFT solve(v): DELIVER KNOT(ORDER(v), full(v))\nCRAFT full(v): DELIVER NEGATE(NEGATE(v))",
        "EMIT(EXTENT(90000))\nEMIT(solve(7))\nCRAFT deep(): deep()\ndeep()\n" + RIGHT + "EMIT(solve(STRAND(1)))",
        "CRAFT solve(xs):\n  SET out AS STRAND()\n  WHILE xs:\n    EMIT(xs)\n    ANNEX(out, EXPEL(xs))\n"
        "  DELIVER KNOT(ORDER(out), SOME_OF(out))",
        "SET out AS STRAND()\nCRAFT solve(xs):\n  SWEEP x IN xs: ANNEX(out, x)\n"
        "  DELIVER KNOT(ORDER(out), SOME_OF(out))",
        "CRAFT solve(xs):\n  SWEEP i IN EXTENT(20000): ORDER(xs)\n  DELIVER KNOT(ORDER(xs), SOME_OF(xs))",
        f"Here's my answer:\n\n{RIGHT}\nORDER sorts, so it's done (I think.",
        "ANSWER:\n" + RIGHT.replace("CRAFT", "  CRAFT"),
        "WHILE YES: EMIT(1)\n" + RIGHT + "EMIT(solve(STRAND(1)))",
        f"A draft:\n```\n{WRONG}```\nBetter:\n```aliencode\n{RIGHT}```\nIt gives:\n```\n([1], True)\n```",
        "```\nCRAFT full(v): DELIVER SOME_OF(v)\n```\n"
        "<answer>\n```\nCRAFT solve(v): DELIVER KNOT(ORDER(v), full(v))\n```\n</answer>",
        f"```\n{WRONG}```\n<answer>{RIGHT}</answer>",
        f"I saw\n```\nEMIT(100) -> 100\n```\nso:\n```\n{RIGHT}```",
    ],
)
def test_a_right_answer_passes_in_any_reasonable_form(answer):
    assert grade_function(answer, CASES, Rules()) == (True, True, "Right on all 3 inputs.")


@pytest.mark.parametrize(
    ("answer", "readable", "reason"),
    [
        (RIGHT.replace("KNOT", "STRAND"), True, "not [[1, 2, 3], True]"),
        (RIGHT.replace("OVER(GAUGE(xs), 0)", "NADIR(GAUGE(xs), 1)"), True, "not ([1, 2, 3], 1)"),
        ("CRAFT solve(xs): DELIVER KNOT(STRAND(1, 2, 3), YES)", True, "solve([]) should deliver ([], False)"),
        ("CRAFT solve(xs): DELIVER KNOT(STRAND(1.0, 2, 3), YES)", True, "not ([1.0, 2, 3], True)"),
        (RIGHT.replace("DELIVER ", "EMIT(").replace("0))", "0)))"), True, "not None"),
        ("CRAFT solve(xs): DELIVER expected", True, "'expected' has no value"),
        ("CRAFT solve(xs):\n  ANNEX(xs, xs)\n  DELIVER xs", True, "not [3, 1, 2, ["),
        ("CRAFT solve(): DELIVER 1", True, "solve must be a function of 1"),
        (f"{RIGHT}Or rather:\nCRAFT solve(xs):\n    DELIVER [xs]", False, "Error on line 3"),
        ("def solve(xs):\n    return sorted(xs), bool(xs)", False, "Error on line 1"),
        ("SET a AS EXTENT(900000)\n" + "SHATTER(a, a)\n" * 3000 + RIGHT, True, "items and characters"),
        ("", False, "no function"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_wrong_answer_fails_with_its_reason(answer, readable, reason):
    grade = grade_function(answer, CASES, Rules())
    assert (grade.right, grade.readable) == (False, readable)
    assert reason in grade.reason


@pytest.mark.parametrize(
    ("delivered", "right"), [("2", True), ("2.0000000001", True), ("2.01", False), ("YES", False), ("'2'", False)]
)
def test_a_number_may_be_an_integer_or_a_float(delivered, right):
    assert grade_function(f"CRAFT solve(): DELIVER {delivered}", [Case((), 2.0)], Rules()).right == right


def test_an_operation_passed_as_a_value_still_follows_the_hidden_rules():
    answer = "SET size AS GAUGE\nCRAFT solve(xs): DELIVER size(xs)"
    assert grade_function(answer, [Case(([5],), 1)], Rules()).right
    assert not grade_function(answer, [Case(([5],), 1)], NAMED["demo"]).right


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("8 ['a', 9]\nTrue", True),
        ('8  ["a",9]  \r\nTrue\r\n', True),
        ("It prints:\n\n8 ['a', 9]\nTrue", True),
        ("As\n```\nEMIT(1)\n```\nprints 8:\n```text\n8 ['a', 9]\nTrue\n```\nDone.", True),
        ("1 ['a', 2]\nTrue", False),
        ("8 ('a', 9)\nTrue", False),
        ("8 ['a', 9] True", False),
        ("True", False),
        ("7\n8 ['a', 9]\nTrue", False),
        ("", False),
    ],
)
def test_a_prediction_must_be_the_whole_output(answer, right):
    task = Predicting(None, Puzzle("EMIT(1, STRAND(word, 2))\nEMIT(UNDER(1, 1))", (("word", "a"),)))
    assert task.grade(answer, NAMED["demo"]).right == right


def test_the_statement_warns_that_the_last_definition_counts(lab):
    illustrated = f"```\n{RIGHT}```\nUnder the manual it would be:\n```\n{WRONG}```"
    assert not grade_function(illustrated, CASES, Rules()).right
    assert all("the last definition counts" in task.question.statement for task in lab.tasks if task.kind == "write")
