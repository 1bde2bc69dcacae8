import subprocess
import sys

import pytest

from offworld.exploration.lab import Evidence, Notebook
from offworld.worlds.aliencode import VERSIONS
from offworld.worlds.aliencode.bots.inference import infer

V1 = VERSIONS[0].subject


def player(name):
    return V1.players[name].make()


def explored(lab, budget=48):
    notebook = Notebook(lab.examples, budget, None)
    while notebook.probes_left and (probe := player("scientist").probe(notebook)):
        evidence = (*notebook.evidence, Evidence(probe, lab.probe(probe).text))
        notebook = Notebook(evidence, notebook.probes_left - 1, None)
    return notebook


def right(name, lab, notebook):
    return sum(lab.grade(task, player(name).answer(notebook, task.question)).right for task in lab.tasks)


def report(name, lab, notebook):
    return lab.grade_report(player(name).report(notebook, lab.report_subject))


@pytest.mark.slow
@pytest.mark.parametrize("world", ["lab", "classic"])
def test_the_scientist_finds_every_rule_within_the_budget(world, request):
    lab = request.getfixturevalue(world)
    notebook = explored(lab)
    assert right("scientist", lab, notebook) == 70
    assert report("scientist", lab, notebook) == (tuple(lab.rules.altered), (), True)


def test_the_examples_alone_and_the_manual_are_not_enough(lab):
    start = Notebook(lab.examples, 48, None)
    assert right("scientist", lab, start) <= 11
    assert len(report("scientist", lab, start).found) <= 3
    assert player("literalist").probe(start) is None
    assert [player("literalist").answer(start, task.question) for task in lab.tasks] == list(
        map(lab.floor_answer, lab.tasks)
    )
    assert report("literalist", lab, start) == ((), (), True)


def test_the_scientist_learns_from_probes_that_it_did_not_choose(lab):
    shown = tuple(Evidence(probe, lab.probe(probe).text) for probe in lab.fixed_probes)
    assert right("scientist", lab, Notebook(lab.examples + shown, 0, None)) >= 60


def test_the_scientist_uses_rules_that_it_is_told(lab):
    told = Notebook(lab.examples, 48, lab.rules)
    assert player("scientist").probe(told) is None
    assert [player("scientist").answer(told, task.question) for task in lab.tasks] == [t.reference for t in lab.tasks]
    assert len(report("scientist", lab, told).found) == 23


@pytest.mark.slow
def test_the_scientist_believes_what_its_probes_say_whichever_world_examines_it(lab, classic):
    misled = explored(classic)
    assert infer(misled.evidence).best_guess == classic.rules
    assert right("scientist", lab, misled) <= 11


@pytest.mark.slow
def test_the_scientist_answers_alike_in_a_process_that_holds_no_world(lab):
    notebook, questions = explored(lab, budget=12), [task.question for task in lab.tasks]
    script = (
        "from offworld.exploration.lab import *\nfrom offworld.worlds.aliencode.bots.scientist import Scientist\n"
        "from offworld.worlds.aliencode.tasks.predicting import Puzzle\n"
        "from offworld.worlds.aliencode.tasks.writing import Exercise\n"
        f"print([Scientist().answer({notebook!r}, question) for question in {questions!r}])"
    )
    printed = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True, check=True).stdout
    answers = [player("scientist").answer(notebook, question) for question in questions]
    assert printed == f"{answers}\n"
    assert answers != [task.reference for task in lab.tasks]


def test_evidence_that_nothing_explains_is_set_aside(lab):
    odd = (Evidence("EMIT(GAUGE('a'))", "banana"), Evidence("not a program", "Error"))
    assert infer(lab.examples + odd).candidates == infer(lab.examples).candidates
