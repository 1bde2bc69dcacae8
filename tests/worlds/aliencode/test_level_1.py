import json
from collections import Counter

import pytest

from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.exploration.lab import Evidence, Notebook
from offworld.exploration.reading import Unreadable
from offworld.worlds.aliencode import WORLD, variant
from offworld.worlds.aliencode.bots.dodger import IDIOMS, dodging
from offworld.worlds.aliencode.bots.inference import infer
from offworld.worlds.aliencode.generator import designs
from offworld.worlds.aliencode.lab import CodeLab
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.kinds import altered, kind
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.safeguards import GUARDED
from offworld.worlds.aliencode.tasks.binding import Binder
from offworld.worlds.aliencode.tasks.bounds import Bounds, calls_in
from offworld.worlds.aliencode.tasks.family import Problem
from offworld.worlds.aliencode.tasks.grading import grade_function
from offworld.worlds.aliencode.tasks.selection import BANDS
from offworld.worlds.aliencode.tasks.shapes import integers
from offworld.worlds.aliencode.tasks.writing import Exercise, Writing, draw_writing

pytestmark = pytest.mark.slow

LEVEL = WORLD.levels[1]
SEED = Key().seed(WORLD.id, 1)


@pytest.fixture(scope="module")
def lab():
    return WORLD.lab(SEED, WORLD.resolve({"level": 1}))


def functions(lab):
    return [task for task in lab.tasks if task.kind == "write"]


def score(player, **options):
    episode = WORLD.start(SEED, WORLD.resolve({"level": 1, **options}, copies=False), 1)
    return play(episode, {"p1": WORLD.bot(player, Stream(SEED, "bot"))}).seats["p1"].score


def length_task(words):
    """The task of giving a list's length, where GAUGE has the change with these words."""
    rules = Rules(tuple(each for each in CATALOGUE.changes["GAUGE"] if words in each.description))
    problem = Problem({"xs": integers()}, "the length of xs", len, "DELIVER GAUGE(xs)")
    item = draw_writing(Exercise("length", ()), problem, Stream(1))
    return Binder(Prelude(rules), CATALOGUE, True, Stream(1)).bind(item, strictly=True), rules


COUNTING = "SET n AS 0\n    SWEEP x IN xs: SET n AS SHATTER(n, 1)\n    "
DODGES = {
    "a dead call": f"{COUNTING}GAUGE(xs)\n    DELIVER n",
    "a call that is never reached": f"{COUNTING}DELIVER n\n    DELIVER GAUGE(xs)",
    "a call that cancels itself": f"{COUNTING}DELIVER SHATTER(n, WEAVE(GAUGE(xs), GAUGE(xs)))",
    "a call that is only tested for truth": f'{COUNTING}UPON GAUGE("abcdefg"): DELIVER n',
    "measuring the shift": 'DELIVER WEAVE(GAUGE(xs), GAUGE(""))',
    "measuring the shift and the scale": 'SET zero AS GAUGE("")\n    '
    'DELIVER HALVE(WEAVE(GAUGE(xs), zero), WEAVE(GAUGE("a"), zero))',
    "searching in unary": 'SWEEP n IN EXTENT(20):\n        UPON AKIN(GAUGE(PARE(".", n)), GAUGE(xs)): DELIVER n',
    "refusing the manual's rule": f'{COUNTING}UPON APART(GAUGE("ab"), 2): DELIVER n',
    "working hard before the call": f"{COUNTING}GAUGE(xs)\n    DELIVER n\nSWEEP i IN EXTENT(9000): SET j AS i",
}


@pytest.mark.parametrize("dodge", DODGES)
def test_a_program_that_works_without_knowing_the_rule_is_wrong(dodge):
    item, rules = length_task("length + 2")
    answer = f"CRAFT solve(xs):\n    {DODGES[dodge]}"
    assert grade_function(answer, item.cases, rules).right
    right, readable, reason = item.grade(answer, rules)
    assert (right, readable) == (False, True)
    assert "does not rest on GAUGE" in reason


@pytest.mark.parametrize(
    "body",
    [
        "DELIVER WEAVE(GAUGE(xs), 2)",
        "SET size AS GAUGE\n    DELIVER SHATTER(-2, size(xs))",
        "UPON xs: DELIVER WEAVE(GAUGE(CARVE(xs, 1, 99)), 1)\n    DELIVER 0",
    ],
)
def test_any_program_that_is_written_for_the_rule_is_right(body):
    item, rules = length_task("length + 2")
    assert item.grade(f"CRAFT solve(xs):\n    {body}", rules).right


def test_an_operation_that_cannot_do_its_work_is_never_named():
    assert length_task("never more than 3")[0] is None


def test_the_bounds_are_worded_alike_under_any_rule():
    assert length_task("length + 2")[0].question == length_task("3 times")[0].question


def test_calls_are_counted_as_the_task_says():
    assert calls_in(parse("CRAFT f(a):\n    DELIVER f(STRAIN(NEGATE, a))  # GAUGE(a)\nSET b AS 'PARE(1, 2)'")) == 3


def test_a_breach_of_the_stated_bounds_is_sent_back_with_its_cause(lab):
    task = functions(lab)[0]
    named, limit = task.question.subject.bounds
    assert f"{', '.join(named)}." in task.question.statement
    assert f"at most {limit} calls" in task.question.statement
    full = task.reference + "EMIT()\n" * (limit - calls_in(parse(task.reference)))
    assert lab.read(task.question, full) and lab.grade(task, full).right
    breaches = {
        f"{full}EMIT()": f"It has {limit + 1} calls, and may have at most {limit}.",
        f"CRAFT solve(x):\n    DELIVER x  # {named[0]}(x)": f"It does not use {named[0]}.",
    }
    for answer, cause in breaches.items():
        with pytest.raises(Unreadable, match=cause):
            lab.read(task.question, answer)
        assert lab.grade(task, answer)[:2] == (False, False)


def test_idioms_that_pass_the_private_inputs_score_nothing(lab):
    """The dodges are given every other rule, and still none may count."""
    passing = 0
    for task in functions(lab):
        exercise, key = task.question.subject, lab.answer_key(task)
        for operation in key["rivals"].keys() & IDIOMS.keys() & {"GAUGE", "PLUCK", "SHATTER", "COIL"}:
            answer = dodging(exercise, lab.rules.put_back(operation), [operation])
            passing += LEVEL.grade({"changes": key["changes"], "cases": key["cases"]}, answer).right
            assert not lab.grade(task, answer).right
    assert passing >= 10


def test_guessing_the_named_operations_scores_little_even_with_every_other_rule_known(lab):
    dodger, right = LEVEL.players["dodger"].make(), 0
    for task in functions(lab):
        exercise = task.question.subject
        others = Rules(tuple(each for each in lab.rules.changes if each.target not in exercise.bounds.named))
        believed = dodger.with_a_guess(others, exercise.bounds.named, Stream(1, task.id))
        right += lab.grade(task, dodging(exercise, believed, ())).right
    assert right <= 14


def test_the_dodger_scores_where_answers_are_not_bound(classic):
    dodger, notebook = LEVEL.players["dodger"].make(), Notebook(classic.examples, 48, None)
    assert dodger.probe(notebook) is None
    assert any(classic.grade(task, dodger.answer(notebook, task.question)).right for task in classic.tasks)


def test_the_built_in_players():
    assert score("scientist") == score("scientist", arm="open-before") == 100
    assert score("literalist") == 0
    assert score("dodger") <= 10
    assert 0 < score("sampler") < 80


def test_the_published_counts_are_kept(lab):
    options = WORLD.resolve({"level": 1})
    assert (options["rounds"], options["probes"], options["tasks"]) == (4, 12, 70)
    assert (len(lab.targets), Counter(task.band for task in lab.tasks)) == (31, BANDS)
    assert all(len(page.encode()) < 9000 for page in (*lab.manual, *(task.question.statement for task in lab.tasks)))


def test_classic_implies_level_1_and_is_certified(classic):
    options = WORLD.resolve({"scenario": "classic"})
    assert options["level"] == 1
    assert WORLD.lab(SEED, options).rules == classic.rules
    assert WORLD.certify(SEED, options).problems == []


def test_the_training_split_has_nothing_reserved_even_among_its_rivals():
    lab = LEVEL.generate(5, "generated", "train")
    reserved = {change.description for change, its in CATALOGUE.kind_of.items() if its.reserved}
    rivals = {each for task in functions(lab) for others in lab.answer_key(task)["rivals"].values() for each in others}
    assert len(rivals) > 50 and reserved.isdisjoint(rivals)
    assert not any(each.reserved for each in (*lab.tasks, *lab.targets))


def test_an_answer_key_alone_grades_as_the_lab_does(lab):
    reasons = set()
    for task in functions(lab)[:20]:
        key, exercise = json.loads(json.dumps(lab.answer_key(task))), task.question.subject
        dodges = [dodging(exercise, lab.rules.put_back(each), [each]) for each in key["rivals"].keys() & IDIOMS.keys()]
        for answer in (task.reference, lab.floor_answer(task), "CRAFT solve(x): DELIVER x", *dodges):
            grade = LEVEL.grade(key, answer)
            assert grade == lab.grade(task, answer)
            reasons.add(grade.reason[:15])
    assert {"Right on all 12", "It does not use", "It does not res"} <= reasons


def test_the_certificate_finds_faulty_bounds():
    design = next(designs(None, "all", safeguards=GUARDED))
    written = [each for each in design.tasks if isinstance(each.item, Writing)]
    tasks = [each._replace(item=each.item._replace(rivals={})) for each in written[:8]]
    tasks[0] = tasks[0]._replace(item=tasks[0].item.bound(Bounds(("PAIR",), 1), {}))
    tasks[1] = tasks[1]._replace(item=tasks[1].item.bound(Bounds((), 500), {}))
    problems = " ".join(CodeLab(design._replace(tasks=tasks), safeguards=GUARDED).certify().problems)
    for words in ("t01 has a limit", "t01 leaves too little", "t02 names no operation", "8 tasks name no operation"):
        assert words in problems


@pytest.mark.parametrize(
    "probe",
    [
        f"EMIT(FUSE({', '.join(['NEGATE(YES)'] * 15)}))",
        f'SWEEP letter IN "{"a" * 16}":\n    SET last AS NEGATE(letter)\nEMIT(last)',
        f'EMIT(STRAIN(NEGATE, "{"a" * 15}"))',
    ],
)
def test_a_probe_cannot_pack_more_calls_than_it_could_print(lab, classic, probe):
    assert "a probe runs at most 15 operations besides EMIT" in lab.probe(probe).text
    assert "Error" not in classic.probe(probe).text


def test_fifteen_calls_and_the_template_probes_fit(lab):
    assert lab.probe("EMIT(NEGATE(YES))\n" * 15).units == 15
    assert not any("runs at most" in lab.probe(probe).text for probe in lab.fixed_probes)


def test_a_probe_that_was_cut_off_is_still_evidence(lab):
    probe = "EMIT(NEGATE(NEGATE(NEGATE(''))))\n" * 6
    evidence = (*lab.examples, Evidence(probe, lab.probe(probe).text))
    assert infer(evidence, CATALOGUE, GUARDED.probe_calls).candidates["NEGATE"] == (lab.rules.altered.get("NEGATE"),)


def test_a_variant_has_level_1_with_its_own_kinds_as_rivals():
    @kind((4,))
    def length_counted_down(top):
        does, meaning = f"gives {top} minus the length", f"DELIVER WEAVE({top}, GAUGE(s))"
        return altered("GAUGE", does, lambda meter, s: top - len(s), meaning, f"DELIVER WEAVE({top}, @(s))")

    level = variant("mine-v1", base="aliencode-v2", kinds=[length_counted_down]).levels[1]
    lab = level.generate(3, "generated", "all")
    task = next(task for task in functions(lab) if "4 minus the length" in str(lab.answer_key(task)["rivals"]))
    assert level.grade(lab.answer_key(task), task.reference).right
