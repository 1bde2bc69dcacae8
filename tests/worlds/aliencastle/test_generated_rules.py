"""The generated rules, their exam and their certificate."""

from collections import Counter

import pytest
from msgspec.structs import replace

from offworld import worlds
from offworld.core.streams import Stream
from offworld.exploration.reading import Unreadable
from offworld.worlds.aliencastle.generated.certificate import certify
from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer
from offworld.worlds.aliencastle.generated.formulas import read_formula
from offworld.worlds.aliencastle.generated.levels import LEVELS
from offworld.worlds.aliencastle.generated.questions import draw_puzzles, read_numbers
from offworld.worlds.aliencastle.generated.report import check_report, write_report
from offworld.worlds.aliencastle.generated.rules import MOST_OUTPUT, draw_formulas, laws_of, loosest
from offworld.worlds.aliencastle.generated.topics import TOPICS, Site
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.rules.variety import richest

WORLD = worlds.load("aliencastle-v2")
EXAMINER = WORLD.examiner(1, "all", 1)
FORMULAS = EXAMINER.laws.changes
(SOUND,) = TOPICS.keys() - FORMULAS.keys()


@pytest.mark.parametrize("level", LEVELS)
def test_every_seed_is_certified_and_its_descriptions_give_its_answers(level):
    for seed in range(4):
        options = WORLD.resolve({"level": level})
        assert not WORLD.certify(seed, options).problems
        examiner = WORLD.examiner(seed, "all", level)
        formulas = {each.id: each.description.rpartition(": ")[2] for each in examiner.targets if each.altered}
        for task in examiner.tasks:
            topic, cases = task.question.subject
            by_python = (eval(formulas.get(topic, "0"), case._asdict()) for case in cases)
            assert task.reference == " ".join(map(str, by_python))


def test_levels_share_no_rules():
    assert len({write_report(WORLD.examiner(1, "all", level).laws.changes) for level in LEVELS}) == len(LEVELS)


@pytest.mark.parametrize("level", LEVELS.values())
def test_about_a_quarter_of_the_forms_are_reserved_and_training_has_none(level):
    draws = {
        split: [rule for seed in range(150) for rule in draw_formulas(level, Stream(seed), split).values()]
        for split in ("all", "train")
    }
    assert not any(rule.reserved for rule in draws["train"])
    assert 0.15 < sum(rule.reserved for rule in draws["all"]) / len(draws["all"]) < 0.35
    trained = {(rule.topic, rule.condition.text) for rule in draws["train"]}
    assert trained.isdisjoint((rule.topic, rule.condition.text) for rule in draws["all"] if rule.reserved)


def test_the_paper_is_the_same_whatever_the_rules_are():
    pairs = [[WORLD.examiner(seed, split) for split in ("all", "train")] for seed in range(4)]
    assert any(one.laws.changes != other.laws.changes for one, other in pairs)
    for one, other in pairs:
        assert [task.question for task in one.tasks] == [task.question for task in other.tasks]
        assert one.report_pages == EXAMINER.report_pages
        counts = (Counter(task.question.subject.topic for task in each.tasks) for each in (one, EXAMINER))
        assert next(counts) == next(counts)


def test_the_certificate_sees_a_rule_that_decides_nothing_and_land_that_is_all_poor():
    rule = FORMULAS["supplies"]
    never = rule._replace(condition=rule.condition._replace(bound=-1))
    laws = laws_of(EXAMINER.laws.rulebook, {**FORMULAS, "supplies": never})
    problems = certify(FormulaExaminer(EXAMINER.level, laws, draw_puzzles(EXAMINER.level, Stream(1)))).problems
    assert any("Only 0 of the questions on supplies" in each for each in problems)
    assert any("only 0 rich cells for supplies" in each for each in problems)


@pytest.mark.parametrize("level", LEVELS.values())
def test_the_cap_on_output_never_changes_what_a_formula_says(level):
    rules = richest(loosest(level))
    knack = dict.fromkeys(RESOURCES, rules.terrain.dependence.rich_bonus)
    assert max(rules.amount(kind, True, knack, 0) for kind in rules.yields) <= MOST_OUTPUT
    bare = replace(level.rules, variety=None)
    assert all(rules.yields[kind].amount > made.amount + 3 for kind, made in bare.yields.items())


@pytest.mark.parametrize(
    "text",
    [
        "4 -2 -2 0 4 -2",
        "[+4, -2, -2, 0, +4, -2]",
        "**4, \u22122, \u22122, 0, 4, \u22122**",
        "4\n-2\n-2\n0\n4\n-2",
        "```\n4 -2 -2 0 4 -2\n```",
        "It holds when (x + y) % 3 is 1.\nAnswer: 4 -2 -2 0 4 -2",
        "Sums 7 9 3 1 4 8: 4 -2 -2 0 4 -2",
    ],
)
def test_a_list_is_read_however_it_is_dressed(text):
    assert read_numbers(text) == (4, -2, -2, 0, 4, -2)


@pytest.mark.parametrize(
    "text", ["4 -2 -2", "0 0 0 0 0 0 or 4 4 4 4 4 4", "0 0 0 0 0 0\n4 4 4 4 4 4", "none", "1 1 1 1 1 " + "9" * 400]
)
def test_too_few_numbers_and_several_lists_are_sent_back(text):
    with pytest.raises(Unreadable):
        read_numbers(text)
    assert not EXAMINER.grade(EXAMINER.tasks[0], text).readable


def test_one_wrong_number_fails_a_task():
    task = EXAMINER.tasks[0]
    *first, last = task.reference.split()
    assert EXAMINER.grade(task, task.reference).right
    assert EXAMINER.grade(task, " ".join([*first, str(int(last) + 1)]))[:2] == (False, True)


def test_a_report_is_graded_by_what_its_formulas_give():
    rule = FORMULAS["crafts"]
    turned = f"**crafts**: `{rule.otherwise} if not ({rule.condition.text}) else {rule.then}`\nI am fairly sure."
    for text, found, accused in [
        (write_report(FORMULAS), set(FORMULAS), ()),
        (turned, {"crafts"}, ()),
        (f"- crafts: {rule.otherwise} + {rule.then - rule.otherwise} * ({rule.condition.text})", {"crafts"}, ()),
        (f"crafts: {rule.then + 1} if {rule.condition.text} else {rule.otherwise}", set(), ()),
        (f"{SOUND}: 1 if turn > 70 else 0\ncrafts: unknown", set(), (SOUND,)),
        (f"{SOUND}: 0\ncrafts: 1 // (x - x)", set(), ()),
    ]:
        check_report(text)
        grade = EXAMINER.grade_report(text)
        assert (set(grade.found), grade.accused, grade.readable) == (found, accused, True), text


@pytest.mark.parametrize("text", ["no idea at all", "crafts: 1\ncrafts: 2", "crafts: turn % 2", "crafts: good land"])
def test_a_report_that_is_no_list_of_formulas_is_sent_back(text):
    with pytest.raises(Unreadable):
        check_report(text)
    assert not EXAMINER.grade_report(text).found


@pytest.mark.parametrize(
    "text",
    [
        "9 ** 9 ** 9",
        "x.real",
        "open('f')",
        "'a' * 9",
        "[1] * 9",
        "1 << 99",
        "1.5",
        "x if",
        "\0",
        "-" * 399 + "(",
        "1+" * 300 + "1",
    ],
)
def test_a_formula_is_only_arithmetic(text):
    with pytest.raises(Unreadable):
        read_formula(text, Site._fields)


def test_a_formula_means_what_it_does_in_python():
    for text in [
        "-x // 3 % 4",
        "2 < x <= y or -1",
        "x % 3 in (0, 2) and y",
        "max(abs(x - y), 2, 3) - min(x, y)",
        "y not in [1]",
    ]:
        formula = read_formula(text, Site._fields)
        for case in (Site(x, y) for x in range(7) for y in range(7)):
            assert formula(case) == eval(text, case._asdict()), text
