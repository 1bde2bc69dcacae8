"""Levels 2 to 4."""

import re
from collections import Counter
from statistics import fmean

import pytest

from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.exploration.lab import Evidence, Notebook
from offworld.worlds import aliencode
from offworld.worlds.aliencode.generated.formulas import HELPER_CODE, in_aliencode
from offworld.worlds.aliencode.generated.levels import LEVELS
from offworld.worlds.aliencode.generated.operations import OPERATIONS, RUN
from offworld.worlds.aliencode.generated.players import Theory
from offworld.worlds.aliencode.generated.report import write_report
from offworld.worlds.aliencode.generated.rules import Rule, forms_of, result_of
from offworld.worlds.aliencode.generated.tasks import grade_by_key
from offworld.worlds.aliencode.language.machine import execute
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.kinds import altered
from offworld.worlds.aliencode.restoration.template import craft
from offworld.worlds.aliencode.rules import Kind

pytestmark = pytest.mark.slow

WORLD = aliencode.WORLD


def lab(number=1, world=WORLD, **given):
    return world.lab(Key().seed(world.id, number), world.resolve(given))


def score(player, number, level):
    episode = WORLD.start(Key().seed(WORLD.id, number), WORLD.resolve({"level": level}), 1)
    return play(episode, {"p1": WORLD.bot(player, Stream(0))}).seats["p1"].score


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_term_and_change_means_in_aliencode_what_it_does(name):
    forms = forms_of(name, LEVELS[4][0], CATALOGUE)
    helpers = "\n".join(craft(helper, "s", body) for helper, body in HELPER_CODE.items())
    stream = Stream(0, name)
    changes = [change for group in forms.changes for change in stream.shuffled(group)[:15]]
    bodies = [(f"DELIVER {in_aliencode(term.text)}", term.value) for term in forms.conditions.terms]
    for body, meant in bodies + [(change.code(), change.result) for change in changes]:
        call = stream.choice(forms.sample)
        given = dict(zip(forms.parameters, call.values, strict=True)) | {"r": call.by_manual}
        printed = execute(
            f"{helpers}\n{craft('f', ', '.join(given), body)}\nEMIT(f({', '.join(given)}))", MANUAL, given
        )
        assert printed == (str(meant(call)), None), body


@pytest.mark.parametrize("level", LEVELS)
def test_seeds_are_certified_differ_and_keep_reserved_forms_from_training(level):
    labs = [lab(number, level=level) for number in (1, 2, 3)]
    assert [each.certify().problems for each in labs] == [[]] * 3
    assert len({each.true_rules for each in labs}) == 3
    assert len({each.manual for each in labs}) == 1
    assert any(target.reserved for each in labs for target in each.targets)
    assert not any(task.reserved for number in (1, 2, 3) for task in lab(number, level=level, split="train").tasks)


def test_the_certificate_notices_rules_that_are_not_those_of_the_paper(monkeypatch):
    monkeypatch.setattr(lab(), "rules", lab(2).rules)
    assert any("program prints" in problem for problem in lab().certify().problems)


def test_a_probe_pays_for_each_call_however_it_is_packed():
    packed = "SET all AS STRAND()\nSWEEP i IN EXTENT(30):\n    ANNEX(all, WEAVE(i, 7))\nEMIT(all)"
    assert lab().probe(packed, 100).units == 30
    assert lab().probe("SET f AS WEAVE\nEMIT(STRAIN(GAUGE, STRAND('abc', 'de')), f(1, 2))", 100).units == 3
    assert lab().probe("EMIT(PARE(6, 7))", 0) == ("42", 0)


def test_the_manual_holds_outside_the_operands_that_it_names():
    program = "EMIT(SHATTER(100, i), WEAVE(i, -1), APEX(i, 1, 2), ORDER(STRAND(i, 10, 1)), GAUGE(STRAND(i, i, i)))"
    for number in (1, 2, 3):
        looped = f"SWEEP i IN EXTENT(9):\n    {program}"
        assert aliencode.run(looped, number) == aliencode.run(looped, "manual")


def test_a_rule_with_a_memory_forgets_between_probes():
    remembering = lab(level=4)
    name, rule = next(each for each in remembering.rules.items() if re.search(r"\b[np]\b", each[1].condition.text))
    calls = forms_of(name, LEVELS[4][0], CATALOGUE).sample[:60]
    runs = ["\n".join(f"EMIT({call.text})" for call in calls[at : at + RUN]) for at in range(0, 60, RUN)]
    together = [line for run in runs for line in remembering.probe(run).text.split("\n")]
    assert together == [
        str(rule.change.result(each) if rule.condition.holds(each) else each.by_manual) for each in calls
    ]
    assert together != [remembering.probe(f"EMIT({call.text})").text for call in calls]


def test_the_paper_does_not_show_which_operations_are_altered():
    uses = {True: [], False: []}
    for number in range(1, 7):
        counts = Counter(
            name
            for task in lab(number).tasks
            if task.kind == "predict"
            for name in lab(number).details(task)["operations"]
        )
        assert max(counts.values()) - min(counts.values()) <= 1
        assert len({task.question.statement for task in lab(number).tasks}) == 40
        for name, count in counts.items():
            uses[name in lab(number).rules].append(count)
    assert abs(fmean(uses[True]) - fmean(uses[False])) < 0.35


def test_a_hole_runs_under_the_manual_and_so_cannot_experiment():
    for task in (task for task in lab().tasks if task.kind == "fill"):
        (name,) = lab().details(task)["operations"]
        assert lab().grade(task, f"[1] YES; [2] {name}(a, b)").right == (name not in lab().rules)


def test_no_answer_with_one_value_changed_is_right_and_none_that_offers_two():
    for task in (task for task in lab().tasks if task.kind != "fill"):
        assert not lab().grade(task, f"{task.reference}\nor {lab().floor_answer(task)}").right
        for number in re.finditer(r"\d+", task.reference):
            changed = f"{task.reference[: number.start()]}{int(number[0]) + 100}{task.reference[number.end() :]}"
            assert not lab().grade(task, changed).right


@pytest.mark.parametrize(
    "x", ["28 - 8 = 20", "20 + 1", "20/2", "20 or 21", "20, 21", "20 (or 21)", "20 - y", "20 plus one", "20 * 2"]
)
def test_a_find_answer_with_working_or_two_numbers_is_unreadable(x):
    for answer in (f"x = {x}, y = 6", f"y = 6\nx = {x}", "28 - x = 20, y = 6"):
        assert grade_by_key({"solutions": [[20], [6]]}, answer)[:2] == (False, False)


@pytest.mark.parametrize(
    "answer", ["x = 20 and y = 6.", "- x = 20\n- y = 6", "`x = 20`, `y = 6`", "x = 20, y = 6 because 28 - 8 = 20"]
)
def test_a_find_answer_may_stand_among_words(answer):
    assert grade_by_key({"solutions": [[20], [6]]}, answer).right


def test_the_report_finds_a_rule_only_with_its_condition_and_accuses_a_sound_operation():
    rules = dict(lab().rules)
    first, second = [name for name in rules if OPERATIONS[name].operands.names == ("a", "b") and name != "FUSE"][:2]
    sound = next(name for name in OPERATIONS if name not in rules)
    rules[first] = Rule(rules[second].condition, rules[first].change)
    grade = lab().grade_report(f"{write_report(rules)}\nCRAFT real_{sound}(a, b):\n    DELIVER 0")
    assert (set(grade.found), grade.accused) == (set(rules) - {first}, (sound,))


@pytest.mark.parametrize("level", LEVELS)
def test_the_reference_discovers_and_the_dodger_stays_at_the_floor(level):
    means = {player: fmean(score(player, number, level) for number in (1, 2, 3)) for player in WORLD.bots}
    assert means["scientist"] >= 90
    assert means["dodger"] <= means["literalist"] + 10 <= 15
    assert level < 3 or means["sampler"] <= means["scientist"] - 20


def test_the_reference_knows_only_what_its_probes_told_it():
    """Its probes are answered by another seed's rules, and it is right about those alone."""
    player = WORLD.subject.players["scientist"].make()
    evidence = list(lab(2).examples)
    while text := player.probe(Notebook(tuple(evidence), 1, None, 9)):
        evidence.append(Evidence(text, lab(2).probe(text).text))

    def right(seed, seen):
        notebook = Notebook(tuple(seen), 0, None)
        return fmean(lab(seed).grade(task, player.answer(notebook, task.question)).right for task in lab(seed).tasks)

    assert right(2, evidence) >= 0.95
    assert max(right(1, evidence), right(2, [])) <= 0.1


def test_a_kind_from_another_package_is_drawn_and_discovered():
    change = altered(
        "GAUGE",
        "gives 40 less the length",
        lambda meter, s: 40 - len(s),
        "DELIVER WEAVE(40, GAUGE(s))",
        "DELIVER WEAVE(40, @(s))",
    )
    mine = aliencode.variant("mine-v1", base="aliencode-v2", kinds=[Kind("from-forty", False, (change,))])
    level, catalogue = mine.subject.generate.args
    forms = forms_of("GAUGE", level, catalogue)
    rules = (forms.draw(Stream(number), 2, remembers=False, with_reserved=True) for number in range(300))
    rule = next(each for each in rules if "40 less" in each.text)
    seen = [(call, result_of({"GAUGE": rule}, call)) for call in forms.sample[:80]]
    assert Theory(forms, seen).rule.change == rule.change


def test_at_level_4_only_the_condition_tells_which_operand_gives_a_result():
    hard = lab(level=4)
    finds = [item.puzzle for item in hard._items.values() if item.kind == "find"]
    equations = [each for find in finds for each in zip(*find, strict=True) if each[0].operation in hard.rules]
    assert len(equations) >= 6
    for line, result in equations:
        change = hard.rules[line.operation].change
        offered = {number for number in range(100) if change.result(line.at(number)) == result}
        assert set(line.giving(result, hard.rules)) < offered | set(line.giving(result, {}))
