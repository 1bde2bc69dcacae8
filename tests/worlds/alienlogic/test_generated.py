"""Levels 2 to 4: their patches, exams and certificates."""

import json
from collections import Counter

import pytest

from offworld.core.errors import UsageError
from offworld.core.streams import Stream
from offworld.exploration import texts
from offworld.exploration.reading import Unreadable
from offworld.worlds.alienlogic import WORLD, check, prove, variant
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.lines import render, rows
from offworld.worlds.alienlogic.calculus.notation import parse_formula
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.generated.conditions import GeneratedRules, draw_conditions, use_of
from offworld.worlds.alienlogic.generated.gates import GATED, counts, draw_gate
from offworld.worlds.alienlogic.generated.levels import LEVELS
from offworld.worlds.alienlogic.generated.report import read_report, refused_among, write_report
from offworld.worlds.alienlogic.generated.routes import GOAL, Trial, trial_lines
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.kinds import cut
from offworld.worlds.alienlogic.patches.rules import STANDARD
from offworld.worlds.alienlogic.prover.search import BRIEF, find_proof
from tests.support.command import offworld
from tests.worlds.alienlogic.writing import generated_lab, lab, proof

pytestmark = pytest.mark.slow

levels = pytest.mark.parametrize("level", [2, 3, 4])


def test_counts_are_those_of_the_manuals_example():
    assert "AND(NOT(p), OR(q, NOT(p))) has 3 atoms, 2 NOTs, 1 AND, 1 OR and depth 3" in generated_lab(3).manual[0]
    assert counts(parse_formula("AND(NOT(p), OR(q, NOT(p)))")) == (3, 2, 1, 1, 3)
    assert counts(parse_formula("FORALL(x, IMPL(P(x), BOT))")) == (1, 0, 0, 0, 2)


def test_a_patch_sees_the_place_of_a_line_and_the_use_before_it():
    text = "AND(p, q) [premise]; q [AND_E2 1]; q [reit 2]; | r [assume]; | q [reit 3]; IMPL(r, q) [IMPL_I 4-5]"
    lines = check(proof(text)).lines
    assert use_of(lines[1]) == (("AND_E2", "AND(p, q)"), 2, 1, None)
    assert use_of(lines[5]) == (("IMPL_I", "IMPL(r, q)"), 6, 2, ("AND_E2", "AND(p, q)"))


@levels
def test_a_seed_is_certified_and_its_texts_fit_their_pages(level):
    own = generated_lab(level)
    assert own.certify().problems == []
    assert Counter(task.kind for task in own.tasks) == {"provable": 31, "unprovable": 9}
    pages = [*own.manual, own.true_rules, *own.report_pages, texts.examples_page(own.examples)]
    assert max(len(page.encode()) for page in pages) < 9000
    assert own.manual == generated_lab(level, 2).manual
    # At level 4, what a proof costs depends on the patches.
    assert (own.fixed_probes == generated_lab(level, 2).fixed_probes) == (level < 4)
    assert len(own.fixed_probes) == 48


def test_the_certificate_fails_without_any_one_patch(monkeypatch):
    own = generated_lab(3)
    conditions = own.rules.conditions
    for dropped in own.rules.cuts:
        fewer = {rule: each for rule, each in conditions.items() if rule != dropped.rule}
        monkeypatch.setattr(own, "rules", GeneratedRules(fewer, CATALOGUE))
        assert any("no countermodel" in problem for problem in own.certify().problems)


@levels
def test_only_open_routes_are_accepted_however_the_others_are_padded(level):
    own = generated_lab(level)
    for task in own.tasks:
        item = own.items[task.id]
        working = [r for r in item.routes if any(own.grade(task, rows(lines)).right for lines in r.proofs())]
        assert working == list(item.open)
        assert own.grade(task, "UNPROVABLE").right == (not working)


def test_unprovable_tasks_are_valid_and_the_prover_finds_no_way_round():
    own = generated_lab(3)
    for item in [item for item in own.items.values() if not item.open][:3]:
        assert flaw(item.countermodel(own.rules), item.sequent, own.rules) is None
        assert flaw(item.countermodel(own.rules), item.sequent, STANDARD)
        for route in item.routes:
            assert find_proof(Sequent(route.premises, GOAL), STANDARD, BRIEF)
            assert find_proof(Sequent(route.premises, GOAL), own.rules, BRIEF) is None


@pytest.mark.parametrize("level", [3, 4])
def test_no_layout_gets_round_a_detour(level):
    own, stream = generated_lab(level), Stream(0, "layouts")
    detours = [patch for patch in own.rules.patches if not patch.is_cut]
    assert len(detours) == level - 2
    for patch in detours:
        gates = [draw_gate(stream, patch.rule) for _ in range(60)]
        layouts = [(above, below) for above in (0, 1, 9) for below in (0, 1, 2, 20)]
        assert all(any(patch.refuses(trial_lines([Trial(gate, *layout)])[-1]) for gate in gates) for layout in layouts)


def test_no_position_marks_an_open_route_or_an_unprovable_task():
    papers = [list(generated_lab(level, number).items.values()) for number in (1, 2) for level in (2, 3, 4)]
    places = Counter(item.routes.index(route) for paper in papers for item in paper for route in item.open)
    assert min(places[place] for place in range(4)) > places.total() / 6
    sheets = Counter(position // 10 for paper in papers for position, item in enumerate(paper) if not item.open)
    assert min(sheets[sheet] for sheet in range(4)) > sheets.total() / 10


@levels
def test_an_answer_key_grades_as_the_lab_does(level):
    own = generated_lab(level)
    for task in own.tasks[:10]:
        key = json.loads(json.dumps(own.answer_key(task)))
        tries = ["UNPROVABLE", *(rows(lines) for route in task.question.subject for lines in route.proofs())]
        assert [WORLD.levels[level].grade(key, each) for each in tries] == [own.grade(task, each) for each in tries]


@levels
def test_the_training_split_has_nothing_reserved(level):
    for number in (1, 2, 3):
        own = generated_lab(level, number, "train")
        assert not any(each.reserved for each in (*own.targets, *own.tasks))


def test_the_report_finds_a_patch_only_if_all_its_uses_are_right():
    own = generated_lab(2)
    uses, patched = own.report_subject, tuple(own.rules.conditions)
    truth = refused_among(uses, own.rules.conditions)
    assert own.grade_report(write_report(truth)) == (patched, (), True)
    assert own.grade_report("REFUSED: NONE") == ((), (), True)
    sound = tuple(rule for rule in GATED if rule not in patched)
    assert own.grade_report(write_report(range(1, len(uses) + 1))) == ((), sound, True)
    missed = uses[min(truth) - 1].gate.rule
    assert set(patched) - set(own.grade_report(write_report(truth - {min(truth)})).found) == {missed}


@pytest.mark.parametrize(
    "text",
    [
        "REFUSED: U3, U17",
        "U3, U17",
        "**Refused:** u3 and u17.",
        "AND_I fails with 2 NOTs, as in U5.\r\nREFUSED: 3, 17\r\nACCEPTED: U1, U2",
        "```\nREFUSED:\nU3\nU17\n```",
        "REFUSED:\n- U3\n- U17",
        "REFUSED: U3,\nU17",
    ],
)
def test_a_report_is_read_as_people_write_it(text):
    assert read_report(generated_lab(3).report_subject, text) == {3, 17}


@pytest.mark.parametrize(
    "text",
    [
        "I think AND_I is odd.",
        "REFUSED: U3-U6",
        "REFUSED: U3\nREFUSED: U4",
        "REFUSED: U65",
        "REFUSED: U3 or U4",
        "REFUSED:\nU3 (two NOTs)\nU17 (deep)",
    ],
)
def test_an_unclear_report_is_sent_back(text):
    own = generated_lab(3)
    with pytest.raises(Unreadable):
        own.read_report(own.report_subject, text)
    assert not own.grade_report(text).readable


def test_a_cut_from_another_package_is_drawn_told_and_graded():
    longer = cut("longer", "{rule} is off if L is longer than R.", GATED[:7], lambda f, _: len(f.left) > len(f.right))
    world = variant("mine-v1", base="alienlogic-v2", kinds=[longer])
    drawn = (draw_conditions(Stream(seed, "patches"), LEVELS[2][0], (*CATALOGUE, longer), True) for seed in range(500))
    seed = next(seed for seed, each in enumerate(drawn) if any("longer" in own.text for own in each.values()))
    own = world.levels[2].generate(seed, "generated", "all")
    assert "L is longer than R" in own.true_rules
    assert own.certify().problems == []
    assert all(world.levels[2].grade(own.answer_key(task), task.reference).right for task in own.tasks)


def test_check_and_prove_mean_the_newest_version_unless_told(tmp_path):
    for named, own in (({}, generated_lab(3)), ({"level": 2}, generated_lab(2)), ({"world": "alienlogic-v1"}, lab(1))):
        proofs = [render(next(r.proofs())) for task in generated_lab(3).tasks[:8] for r in task.question.subject]
        assert [check(each, 1, **named).refusals for each in proofs] == [
            check_text(each, own.rules).refusals for each in proofs
        ]
    own = generated_lab(3)
    item = next(own.items[task.id] for task in own.tasks if task.band == "detour")
    assert check(prove(item.open[0].premises, "g", 1), 1).accepted
    (file := tmp_path / "proof.txt").write_text(render(next(item.open[0].proofs())))
    refused = offworld("check", file, "--rules", 1, "--world", "alienlogic-v2", "--level", 3)
    assert refused.status == 1
    assert "is refused when" in refused.out
    for named in ({"level": 9}, {"world": "castle"}, {"world": "alienlogic-v1", "level": 3}):
        with pytest.raises(UsageError):
            check("", 1, **named)
