import os
import subprocess
import sys
from collections import Counter

import pytest

from offworld.worlds.aliencode import VERSIONS
from offworld.worlds.aliencode.generator import designs
from offworld.worlds.aliencode.lab import CodeLab
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.tree import words_in
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.probes import EXAMPLES, FIXED_PROBES, SHOWN_BY_EXAMPLES
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import TARGETS
from offworld.worlds.aliencode.tasks.selection import BANDS

V1 = VERSIONS[0].subject


@pytest.mark.slow
def test_a_generated_world_and_classic_are_certified(lab, classic):
    for world in (lab, classic):
        facts, problems = world.certify()
        assert problems == []
        assert (facts["targets"], facts["altered"], facts["references_passing"]) == (31, 23, 70)
        assert facts["tasks"] == {"base": 37, "nested": 15, "ceiling": 8, "coverage": 10}


@pytest.mark.slow
def test_the_certificate_finds_faults():
    design = next(designs(None, "all"))
    easy = CodeLab(design._replace(rules=NAMED["demo"], tasks=design.tasks[:3]))
    easy.tasks = (easy.tasks[0]._replace(reference=""), *easy.tasks[1:])
    problems = " ".join(easy.certify().problems)
    for words in ("reference answer to t01 fails", "marked as needing", "4 targets are altered", "manual fails only"):
        assert words in problems


@pytest.mark.slow
def test_classic_is_one_world(classic):
    assert V1.generate(99, "classic", "all").tasks == classic.tasks


def test_the_training_split_is_full_size_and_holds_nothing_reserved(lab):
    training = V1.generate(5, "generated", "train")
    assert Counter(task.band for task in training.tasks) == BANDS
    assert (len(training.targets), len(training.rules.altered)) == (31, 23)
    assert not any(each.reserved for each in (*training.tasks, *training.targets))
    assert any(task.reserved for task in lab.tasks)


@pytest.mark.slow
def test_a_world_does_not_depend_on_the_hash_seed(lab):
    script = (
        "from offworld.core.streams import Key\nfrom offworld.worlds.aliencode import VERSIONS\n"
        "V1 = VERSIONS[0].subject\n"
        "lab = V1.generate(Key().seed(V1.id, 1), 'generated', 'all')\n"
        "print(lab.targets, lab.tasks, [lab.details(task) for task in lab.tasks])"
    )
    environment = os.environ | {"PYTHONHASHSEED": "4242"}
    printed = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True).stdout
    assert printed == f"{lab.targets} {lab.tasks} {[lab.details(task) for task in lab.tasks]}\n"


def test_a_needed_rule_is_one_that_the_real_grader_insists_on(lab):
    for task in (task for task in lab.tasks[:10] if task.kind == "write"):
        for target in lab.rules.altered:
            answer = Prelude(lab.rules.put_back(target)).translate(task.question.subject.textbook)
            if answer != task.reference:
                assert lab.grade(task, answer).right == (target not in task.needs)


def test_no_family_repeats_among_the_functions(lab):
    families = [lab.details(task)["family"] for task in lab.tasks if task.kind == "write"]
    assert len(set(families)) == len(families)


def test_examples_touch_little_and_template_probes_touch_everything():
    def touched(programs):
        return set().union(*(words_in(parse(program)) for program in programs)).intersection(TARGETS)

    assert (len(EXAMPLES), touched(EXAMPLES)) == (10, SHOWN_BY_EXAMPLES)
    assert (len(set(FIXED_PROBES)), touched(FIXED_PROBES)) == (48, set(TARGETS))


def test_every_text_fits_a_page(lab):
    examples = "\n".join(text for example in lab.examples for text in example)
    statements = (task.question.statement for task in lab.tasks)
    for page in (*lab.manual, *lab.report_pages, lab.true_rules, examples, *statements):
        assert len(page.encode()) < 9000 and page.count("\n") < 240
