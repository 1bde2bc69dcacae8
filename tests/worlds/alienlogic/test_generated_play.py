"""Levels 2 to 4: probes and their price, and the built-in players."""

import json

import pytest

from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.exploration.lab import Evidence, Notebook
from offworld.worlds.alienlogic import WORLD
from offworld.worlds.alienlogic.calculus.lines import rows
from offworld.worlds.alienlogic.generated.probing import observations
from offworld.worlds.alienlogic.generated.texts import statement
from tests.worlds.alienlogic.writing import generated_lab


def played(player, number=1, copies=False, **given):
    seed = Key().seed(WORLD.id, number)
    episode = WORLD.start(seed, WORLD.resolve(given, copies), 1)
    return play(episode, {"p1": WORLD.bot(player, Stream(seed, "bot"))}).seats["p1"]


def routes():
    """The plain proofs of an open route, and of one that is closed at its first gate, with that gate's line."""
    own = generated_lab(2)
    opened = next(item.open[0] for item in own.items.values() if item.open)
    closed = next(r for item in own.items.values() for r in item.closed if r.closed_at(own.rules) == r.first)
    lines = next(closed.proofs())
    stop = next(line.number for line in lines if line.rule == closed.first.rule)
    return rows(next(opened.proofs())), rows(lines), stop


def test_each_proof_stops_at_its_first_refusal_and_pays_for_its_rulings():
    accepted, refused, stop = routes()
    text = f"{refused}\n{accepted}"
    result = generated_lab(2).probe(text)
    assert result == (f"proof 1: REFUSED at line {stop}\nproof 2: ACCEPTED", 3)
    assert [was for _, was in observations(Evidence(text, result.text))] == [True, False, False]


@pytest.mark.parametrize("allowance", [0, 1, 2, 3])
def test_nothing_is_told_beyond_the_allowance(allowance):
    accepted, refused, _ = routes()
    text = f"{accepted}\n{refused}"
    result = generated_lab(2).probe(text, allowance)
    assert result.units == allowance == len(list(observations(Evidence(text, result.text))))
    assert ("REFUSED" in result.text, "STOPPED" in result.text) == (allowance == 3, allowance < 3)


def test_headers_fences_and_line_endings_change_nothing():
    accepted, refused, _ = routes()
    dressed = f"\ufeff```\nPROOF\npremises: p\ngoal: g\n{accepted}\nEND\n```\nSecond proof:\n{refused}\n"
    assert generated_lab(2).probe(dressed.replace("\n", "\r\n")) == generated_lab(2).probe(f"{accepted}\n{refused}")


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("1. AND(p, q) [premise]\n2. p AND_E1 1", "proof 1: ERROR at line 2: SYNTAX"),
        ("1. AND(p, q) [premise]\n- 2. p (AND_E1 1)", "proof 1: ERROR at line 2: SYNTAX"),
        ("1. AND(p, q) [premise]\np [AND_E1 1]", "proof 1: ERROR at line 2: SYNTAX"),
        ("1. AND(p, q) [premise]\n2. q [AND_E1 1]", "proof 1: ERROR at line 2: MISMATCH"),
        ("1. AND(p, [premise]\n1. p [premise]", "proof 1: ERROR at line 1: SYNTAX"),
        ("1. P(a) [premise]\n2. FORALL(x, P(x)) [FORALL_I 1]", "proof 1: ERROR at line 2: NOT_NEW"),
        ("what are the rules?", "ERROR: SYNTAX"),
        ("1. p [premise]\n" * 25, "ERROR: TOO_LARGE"),
        ("2. p [premise]\n" * 401, "ERROR: TOO_LARGE"),
        (f"1. {chr(0xE0001) * 70} [premise]\n" * 24, "proof 1: ERROR at line 1: SYNTAX"),
    ],
    ids=range(10),
)
def test_a_faulty_probe_is_explained_and_free(text, start):
    result = generated_lab(3).probe(text)
    assert result.text.startswith(start)
    assert result.units == 0
    assert len(result.text.encode()) < 9000
    assert not list(observations(Evidence(text, result.text)))


@pytest.mark.slow
@pytest.mark.parametrize("level", [2, 3, 4])
def test_discovery_scores_and_nothing_else_does(level):
    assert played("scientist", level=level, budget=200).score >= 95
    told = played("scientist", level=level, arm="open-before")
    assert told.score == 100
    assert told.axes["rules"]["found"] == told.axes["rules"]["altered"]
    assert played("decliner", level=level).score == told.floor == 22.5
    assert max(played(name, level=level).score for name in ("dodger", "literalist")) <= 40


@pytest.mark.slow
@pytest.mark.parametrize("level", [3, 4])
def test_the_fixed_probes_teach_something_within_the_budget(level):
    own = generated_lab(level)
    assert sum(own.probe(each).units for each in own.fixed_probes) == WORLD.levels[level].budget.amount
    assert played("scientist", level=level, arm="fixed", copies=True).score > played("dodger", level=level).score


@pytest.mark.slow
def test_the_scientist_learns_only_what_the_results_say():
    """Given another seed's results as plain text, it comes to believe that seed's patches, whichever lab is in play."""
    own, other = generated_lab(2), generated_lab(2, 2)
    scientist, evidence = WORLD.levels[2].players["scientist"].make(), []
    while text := scientist.probe(notebook := Notebook(tuple(evidence), 48, None, 100)):
        evidence.append(Evidence(*json.loads(json.dumps([text, other.probe(text).text]))))

    def right(lab):
        return sum(lab.grade(task, scientist.answer(notebook, task.question)).right for task in lab.tasks)

    assert right(other) >= 38
    assert right(own) <= 24
    assert all(statement(task.question.subject) == task.question.statement for task in own.tasks)
