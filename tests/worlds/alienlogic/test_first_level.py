import json
from collections import Counter
from functools import cache

import pytest

from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.exploration.exam import REPORT, Exam, ExamForm
from offworld.exploration.lab import Evidence, Notebook
from offworld.exploration.reading import Unreadable
from offworld.exploration.world import AlienWorld
from offworld.worlds.alienlogic import first_level as level
from offworld.worlds.alienlogic.bots.candidates import Candidates
from offworld.worlds.alienlogic.bots.dodger import safest_proof
from offworld.worlds.alienlogic.calculus.lines import Line, render, rows
from offworld.worlds.alienlogic.calculus.notation import parse_formula
from offworld.worlds.alienlogic.certificate import certify
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE, NAMED, PATCHES
from offworld.worlds.alienlogic.patches.kinds import PAD, on_line
from offworld.worlds.alienlogic.patches.rules import STANDARD
from offworld.worlds.alienlogic.probes import probe
from offworld.worlds.alienlogic.prover.search import proof_text
from offworld.worlds.alienlogic.subject import VERSIONS
from offworld.worlds.alienlogic.tasks.blankets import BLANKETS, Habit, with_habits
from offworld.worlds.alienlogic.tasks.twins import look_of
from tests.worlds.alienlogic.writing import proof

pytestmark = pytest.mark.slow

SUBJECT = VERSIONS[1].levels[1]
WORLD = AlienWorld(SUBJECT)
FLOOR = 100 * 25 / 70


def lab(number=1, split="all"):
    return WORLD.lab(Key().seed(WORLD.id, number), WORLD.resolve({"split": split}))


def score(player, number=1, **given):
    seed = Key().seed(WORLD.id, number)
    episode = WORLD.start(seed, WORLD.resolve(given, copies=False), 1)
    return play(episode, {"p1": WORLD.bot(player, Stream(seed, "bot"))}).seats["p1"].score


def lines_of(text):
    return check_text(text, STANDARD).lines


@cache
def generated():
    return level.generate(2, "all", CATALOGUE)


@pytest.mark.parametrize("split", ["all", "train"])
def test_a_seed_is_certified_and_has_the_published_counts(split):
    world = lab(1, split)
    assert world.certify().problems == []
    assert len(world.targets) == 24
    assert Counter(task.kind for task in world.tasks) == {"provable": 45, "unprovable": 25}
    assert all(world.grade(task, task.reference).right for task in world.tasks)
    assert any(each.reserved for each in (*world.tasks, *world.targets)) == (split == "all")
    options = WORLD.resolve({})
    assert (options["rounds"], options["probes"]) == (4, 12)
    for text in (*world.manual, *world.report_pages, world.true_rules):
        assert len(text.encode()) < 9000
        assert text.count("\n") < 240


def test_a_draw_that_fails_its_certificate_is_not_played(monkeypatch):
    whole = generated()
    monkeypatch.setattr(level, "draws", lambda *_: iter([whole._replace(problems=whole.problems[1:]), whole]))
    assert level.generate(2, "all", CATALOGUE) is whole


def test_the_certificate_sees_an_exam_that_is_not_guarded():
    world = generated()
    task = next(task for task in world.problems if task.reference)

    def complaints(**changes):
        changed = [each._replace(**changes) if each is task else each for each in world.problems]
        return " ".join(certify(world._replace(problems=changed)).problems)

    assert "limit of lines does not follow" in complaints(most_lines=task.most_lines + 1)
    assert "too few lines to spare" in complaints(reference=padded(task.reference, task.most_lines - 4))
    assert "a blanket way round solves it" in complaints(textbook=task.reference)
    odd_goal = task.sequent._replace(goal=parse_formula("AND(BOT, BOT)"))
    assert "like AND(BOT, BOT), 1 are provable and 0 are not" in complaints(sequent=odd_goal)


def test_a_catalogue_can_have_kinds_from_elsewhere():
    rules = ("AND_I", "AND_E1", "IMPL_E", "OR_I1")
    added = on_line("fifth", "{rule} not on line 5.", rules, lambda line, _: line.number == 5, PAD)
    world = level.generate(1, "all", (added, *CATALOGUE[15:]))
    assert "fifth" in {pair.patch.kind for pair in world.pairs}


TWO_REFUSALS = "AND(p, q) [premise]; p [AND_E1 1]; q [AND_E2 1]; q [AND_E2 1]"


@pytest.mark.parametrize("rest", ["", "; r [reit 1]"])
def test_a_probe_stops_at_its_first_refusal(rest):
    result = probe(proof(TWO_REFUSALS + rest), NAMED["demo"], stops_at_refusal=True)
    assert result == ("REFUSED\nline 3: K308\nNo later line was checked.", 3)


def test_a_probe_that_no_patch_refuses_gets_the_manuals_verdict():
    assert probe(proof("p [premise]; p [reit 1]"), NAMED["demo"], stops_at_refusal=True) == ("ACCEPTED", 2)
    result = probe(proof("AND(p, q) [premise]; r [reit 1]; q [AND_E2 1]"), NAMED["demo"], stops_at_refusal=True)
    assert result.text.startswith("REFUSED\nline 2: MISMATCH")
    assert "K308" not in result.text


def test_no_probe_or_example_shows_two_refused_lines():
    world = lab()
    results = [*(world.probe(text).text for text in world.fixed_probes), *(each.result for each in world.examples)]
    assert max(result.count("\nline ") for result in results) == 1


def test_lines_below_a_refusal_are_no_evidence():
    candidates, text = Candidates(CATALOGUE), proof(f"{TWO_REFUSALS}; OR(q, r) [OR_I1 4]")
    knowledge = candidates.weigh([Evidence(text, probe(text, NAMED["demo"], stops_at_refusal=True).text)])
    assert PATCHES["rule-off:AND_E2"] in candidates.members(knowledge.suspects["K308"])
    assert PATCHES["rule-off:OR_I1"] in candidates.members(knowledge.untested)
    assert PATCHES["rule-off:AND_E1"] not in candidates.members(knowledge.untested)


def padded(text, length):
    lines = lines_of(text)
    while len(lines) < length:
        lines.append(Line(lines[-1], None, lines[-1].formula, "reit", (lines[-1],)))
    return render(lines)


def test_a_proof_past_the_stated_limit_is_sent_back_and_scores_nothing():
    world = lab()
    task, limit, full = next(
        (task, limit, full)
        for task in world.tasks
        if task.kind == "provable"
        and check_text(full := padded(task.reference, limit := task.question.subject.most_lines), world.rules).accepted
    )
    key, longer = json.loads(json.dumps(world.answer_key(task))), padded(full, limit + 1)
    assert f"at most {limit} numbered lines" in task.question.statement
    assert world.read(task.question, full)
    assert world.grade(task, full).right
    assert SUBJECT.grade(key, full).right
    for text in (longer, rows(lines_of(longer))):
        with pytest.raises(Unreadable, match=f"has {limit + 1} lines, and this task allows {limit}"):
            world.read(task.question, text)
        assert world.grade(task, text) == SUBJECT.grade(key, text)
        assert not world.grade(task, text).right


def test_a_proof_that_only_a_patch_refuses_is_not_sent_back():
    world = lab()
    for task in world.tasks:
        textbook = world.details(task)["textbook"]
        assert world.read(task.question, textbook)
        assert not world.grade(task, textbook).right


def test_habits_rewrite_a_proof():
    plain = lines_of(proof("p [premise]; IMPL(p, q) [premise]; q [IMPL_E 1, 2]"))

    def after_premises(habits):
        return rows(with_habits(plain, habits)[2:]).split("\n")

    assert after_premises(Habit.MAJOR_FIRST) == ["3. q [IMPL_E 2, 1]"]
    assert after_premises(Habit.COPY) == ["3. p [reit 1]", "4. IMPL(p, q) [reit 2]", "5. q [IMPL_E 3, 4]"]
    assert after_premises(Habit.FILL) == ["3. p [reit 1]", "4. q [IMPL_E 1, 2]"]
    assert after_premises(Habit.BOX | Habit.END_ON_COPY) == [
        "3. | p [assume]",
        "4. | q [IMPL_E 1, 2]",
        "5. | q [reit 4]",
        "6. IMPL(p, q) [IMPL_I 3-5]",
        "7. q [IMPL_E 6, 1]",
    ]


def test_blanket_ways_round_obey_the_manual_and_solve_no_task():
    world = lab()
    for task in world.tasks:
        textbook = lines_of(world.details(task)["textbook"])
        for habits in BLANKETS:
            text = render(with_habits(textbook, habits))
            verdict = check_text(text, STANDARD)
            assert (verdict.accepted, verdict.sequent) == (True, task.question.subject.sequent)
            assert not world.grade(task, text).right


def test_declining_by_the_look_of_the_goal_earns_nothing():
    world = lab()
    lead = Counter()
    for task in world.tasks:
        lead[look_of(task.question.subject.sequent.goal, world.rules)] += 1 if task.kind == "unprovable" else -1
    assert len(lead) > 5
    assert max(lead.values()) <= 0


def test_the_rule_report_waits_for_the_tasks():
    world = lab()
    exam = Exam(world, 4, world.tasks, 1, ExamForm(False, SUBJECT.sheet, SUBJECT.report_last))
    assert len(exam.owed) == 70
    for sheet in exam.owed:
        exam.hand_in(sheet, None)
    assert [sheet.task for sheet in exam.owed] == [REPORT]


def test_only_chosen_probes_or_the_open_book_lift_a_player_far_above_the_floor():
    assert score("decliner") == pytest.approx(FLOOR, abs=0.1)
    assert score("literalist") == 0
    assert score("scientist") >= 90
    assert score("scientist", arm="open-before") >= 98
    assert score("scientist", arm="none") <= FLOOR
    assert score("sampler") <= 70
    assert score("dodger") <= FLOOR + 10


def test_the_dodger_would_gain_little_even_if_it_knew_which_tasks_have_proofs():
    world, dodger = lab(), SUBJECT.players["dodger"].make()
    assert dodger.probe(Notebook(world.examples, 48, None)) is None
    chances, tasks = dodger.chances(world.examples), [task for task in world.tasks if task.kind == "provable"]
    tried = [(task, proof_text(lines)) for task in tasks if (lines := safest_proof(task.question.subject, chances))]
    assert len(tried) > 40
    assert all(check_text(text, STANDARD).accepted for _, text in tried)
    assert sum(world.grade(task, text).right for task, text in tried) <= 7
