import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from hashlib import sha256

import pytest

from offworld.core.errors import UsageError
from offworld.core.streams import Key
from offworld.worlds.alienlogic import check
from offworld.worlds.alienlogic.api import rules_of
from offworld.worlds.alienlogic.calculus.names import CITES
from offworld.worlds.alienlogic.certificate import certify
from offworld.worlds.alienlogic.generator import generate
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE, PATCHES
from offworld.worlds.alienlogic.patches.kinds import PAD, on_line
from offworld.worlds.alienlogic.patches.rules import Rules
from tests.worlds.alienlogic.writing import SUBJECT, lab, proof

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("number", "split"), [(1, "all"), (2, "all"), (1, "train")])
def test_a_world_is_certified_and_of_full_size(number, split):
    world = lab(number, split)
    assert world.certify().problems == []
    assert len(world.targets) == 24
    assert Counter(task.kind for task in world.tasks) == {"provable": 45, "unprovable": 25}
    assert all(world.grade(task, task.reference).right for task in world.tasks)
    assert {need for task in world.tasks for need in task.needs} <= {target.id for target in world.targets}
    assert any(each.reserved for each in (*world.tasks, *world.targets)) == (split == "all")
    assert json.loads(json.dumps([world.details(task) for task in world.tasks]))


def test_the_certificate_sees_what_is_wrong():
    world = generate(5)
    single = next(task for task in world.problems if task.band == "single")
    valid = next(task for task in world.problems if task.countermodel and task.textbook)

    def complaints(old, **changes):
        changed = [task._replace(**changes) if task is old else task for task in world.problems]
        return " ".join(certify(world._replace(problems=changed)).problems)

    assert "not an accepted proof" in complaints(single, reference=single.textbook)
    assert "not an accepted proof" in complaints(single, reference=proof("p [premise]"))
    assert "its band" in complaints(single, textbook=single.reference)
    assert "countermodel fails" in complaints(single, band="unprovable")
    assert "countermodel fails" in complaints(valid, countermodel=valid.countermodel._replace(true_at={}))
    assert "no proof of it" in complaints(valid, textbook=single.textbook)
    assert "does not isolate" in certify(world._replace(pairs=[p._replace(breach=0) for p in world.pairs])).problems[0]
    idle = replace(PATCHES["no-premise:EXISTS_I"], id="idle", refuses=lambda _: False)
    extra = Rules((*world.rules.patches, idle), {**world.rules.codes, "idle": "K001"})
    assert "idle refuses no textbook proof." in certify(world._replace(rules=extra)).problems


FINGERPRINT = """
from tests.worlds.alienlogic.test_lab import fingerprint
print(fingerprint())
"""


def fingerprint():
    world = lab(1)
    tasks = [(task.question.statement, task.reference, task.needs, world.details(task)) for task in world.tasks]
    return sha256(repr((world.true_rules, tasks, world.report_pages, world.fixed_probes)).encode()).hexdigest()


def test_a_world_depends_on_neither_the_hash_seed_nor_the_worlds_before_it():
    lab(2)
    environment = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": os.pathsep.join(sys.path)}
    other = subprocess.run([sys.executable, "-c", FINGERPRINT], env=environment, capture_output=True, text=True)
    assert other.stdout.strip() == fingerprint()


def test_a_world_number_names_the_rules_of_its_lab(monkeypatch):
    assert rules_of(1, SUBJECT.id).codes == rules_of("1", SUBJECT.id).codes == lab(1).rules.codes != lab(2).rules.codes
    monkeypatch.setenv("OFFWORLD_KEY", "private")
    assert (
        rules_of(1, SUBJECT.id).codes
        == SUBJECT.generate(Key(b"private").seed(SUBJECT.id, 1), "generated", "all").rules.codes
    )
    assert rules_of(1, SUBJECT.id).codes != lab(1).rules.codes
    with pytest.raises(UsageError, match="standard, demo or a seed"):
        rules_of(-1)


def test_a_catalogue_can_have_kinds_from_elsewhere():
    added = on_line("fifth", "{rule} not on line 5.", tuple(CITES)[3:], lambda line, _: line.number == 5, PAD)
    world = generate(1, catalogue=[added, *CATALOGUE[15:]])
    assert certify(world).problems == []
    assert "fifth" in {pair.patch.kind for pair in world.pairs}


def test_what_a_player_reads_fits_a_page_and_states_no_patch():
    world = lab(1)
    examples = "\n".join(text for example in world.examples for text in example)
    shown = [*world.manual, examples, *world.report_pages, *(task.question.statement for task in world.tasks)]
    shown += [world.probe(probe).text for probe in world.fixed_probes]
    for text in (*shown, world.true_rules):
        assert len(text.encode()) < 9000
        assert text.count("\n") < 240
    for patch in world.rules.patches:
        assert patch.description in world.true_rules
        assert not any(patch.description in text or patch.id in text for text in shown)
    assert check(world.manual[0]).accepted


def test_the_fixed_probes_obey_the_manual_and_the_first_few_touch_every_rule():
    verdicts = [check(probe) for probe in lab(1).fixed_probes]
    assert len(verdicts) == 48
    assert all(verdict.accepted and len(verdict.lines) <= 40 for verdict in verdicts)
    assert {line.rule for verdict in verdicts[:6] for line in verdict.lines} == set(CITES)


def test_a_probe_has_forty_lines_and_its_reply_gives_codes():
    world = lab(1)
    premises = [f"p{number} [premise]" for number in range(41)]
    assert world.probe(proof(";".join(premises[:40]))) == ("ACCEPTED", 40)
    assert world.probe(proof(";".join(premises))) == ("REFUSED\nTOO_LARGE. The limit is 40 lines, and this has 41.", 0)
    task = next(task for task in world.tasks if task.band == "double")
    result = world.probe(world.details(task)["textbook"]).text
    assert set(re.findall(r"K\d+", result)) == {world.rules.codes[need] for need in task.needs}
