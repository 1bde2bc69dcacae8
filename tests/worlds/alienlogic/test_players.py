import ast
from pathlib import Path

import pytest

from offworld.exploration.lab import Evidence, Notebook
from offworld.worlds.alienlogic import bots
from tests.worlds.alienlogic.writing import SUBJECT, lab


def player(name):
    return SUBJECT.players[name].make()


def explored(explorer, world):
    evidence = tuple(world.examples)
    for left in range(48, 0, -1):
        if (probe := explorer.probe(Notebook(evidence, left, None))) is None:
            break
        evidence += (Evidence(probe, world.probe(probe).text),)
    return Notebook(evidence, 0, None)


def right(explorer, notebook, world):
    return sum(world.grade(task, explorer.answer(notebook, task.question)).right for task in world.tasks)


def found(explorer, notebook, world):
    return len(world.grade_report(explorer.report(notebook, world.report_subject)).found)


def test_the_floors():
    world = lab(1)
    notebook = explored(player("decliner"), world)
    assert right(player("decliner"), notebook, world) == 25
    assert 5 <= right(player("literalist"), notebook, world) <= 10
    assert found(player("literalist"), notebook, world) == 0


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2])
def test_the_scientist_discovers_a_world_and_does_poorly_without_probes(number):
    world, scientist = lab(number), player("scientist")
    notebook = explored(scientist, world)
    assert right(scientist, notebook, world) >= 67
    assert found(scientist, notebook, world) >= 23
    assert right(scientist, Notebook(tuple(world.examples), 0, None), world) <= 28


def test_the_scientist_learns_from_probes_that_it_did_not_choose_and_from_being_told():
    world, scientist = lab(1), player("scientist")
    probes = (*world.fixed_probes, "not a proof", world.fixed_probes[0] * 2)
    assert right(scientist, Notebook(tuple(Evidence(p, world.probe(p).text) for p in probes), 0, None), world) >= 55
    told = Notebook((), 48, world.rules)
    assert (scientist.probe(told), right(scientist, told, world), found(scientist, told, world)) == (None, 70, 24)


@pytest.mark.slow
def test_the_scientist_knows_only_what_its_probes_tell_it():
    scientist, world = player("scientist"), lab(1)
    assert right(scientist, explored(scientist, lab(2)), world) <= 40
    nothing = Notebook((), 48, None)
    for task in world.tasks:
        assert scientist.answer(nothing, task.question) == player("literalist").answer(nothing, task.question)


def test_no_bot_imports_what_makes_a_world():
    trees = [ast.parse(path.read_text()) for path in Path(bots.__file__).parent.glob("*.py")]
    imported = {node.module for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    barred = {f"offworld.worlds.alienlogic.{name}" for name in ("generator", "patching", "lab", "subject", "api")}
    assert "offworld.exploration.lab" in imported
    assert not imported & {*barred, "offworld.worlds.alienlogic", "offworld.core.keys"}
