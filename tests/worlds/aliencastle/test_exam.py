import pytest
from msgspec.structs import replace

from offworld import worlds
from offworld.worlds.aliencastle.catalogue.kinds import Change
from offworld.worlds.aliencastle.certificate import certify
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.exam.report import write_report
from offworld.worlds.aliencastle.hidden_rules import laws_of
from offworld.worlds.castle.rules.standard import STANDARD
from tests.support.command import succeed

WORLD = worlds.load("aliencastle-v1")
EXAMINER = WORLD.examiner(1, "all")
TASK = EXAMINER.tasks[0]._replace(reference="42")


@pytest.mark.parametrize(
    ("answer", "right", "readable"),
    [
        ("42", True, True),
        (" **42**.\r\n", True, True),
        ("40 + 4 - 2\nThe condition of s2 is 42.", True, True),
        ("```\n42.0\n```", True, True),
        ("-42", False, True),
        ("42.5", False, True),
        ("142", False, True),
        ("41, 42 or 43", False, False),
        ("forty-two", False, False),
        ("4" * 5000, False, False),
        ("", False, False),
    ],
)
def test_an_answer_is_the_one_number_on_its_last_line(answer, right, readable):
    assert EXAMINER.grade(TASK, answer)[:2] == (right, readable)


def test_recall_fails_the_questions_that_need_a_rule_and_passes_the_others():
    assert 18 <= sum(bool(task.needs) for task in EXAMINER.tasks) <= 22
    for task in EXAMINER.tasks:
        assert EXAMINER.grade(task, EXAMINER.floor_answer(task)).right != bool(task.needs)
        assert not any(law.change.description in task.question.statement for law in EXAMINER.laws.targets)


@pytest.mark.parametrize(
    "form",
    ["{0}: {1}", "- **{0}** = {1}\r", '"{0}": "{1}",', "{0} (what it is about): {1}. As I saw.", "{2}: {3}"],
)
def test_a_report_is_read_in_the_forms_that_players_write(form):
    lines = (line.split(": ") for line in write_report(EXAMINER.report_subject, EXAMINER.laws.changes).splitlines())
    report = "\n".join(
        form.format(name, letter, name.replace("_", " ").title(), letter.lower()) for name, letter in lines
    )
    graded = EXAMINER.grade_report(report)
    assert (len(graded.found), graded.accused) == (8, ())


@pytest.mark.parametrize(
    ("said", "credited"),
    [
        ("{topic}: {letter}\nNot sure about the {topic}. I guessed.", True),
        ("| 3. | {topic} | option {letter} |", True),
        ("{topic}: {statement}", True),
        ("{topic}: {letter}, I think", True),
        ("{topic}: {letter} or A", False),
        ("{topic}: {letter}/A", False),
        ("{topic}: {letter}, A", False),
    ],
)
def test_a_report_gets_credit_for_one_clear_choice(said, credited):
    letters = dict(
        line.split(": ") for line in write_report(EXAMINER.report_subject, EXAMINER.laws.changes).splitlines()
    )
    for law in (law for law in EXAMINER.laws.targets if law.altered):
        topic = law.kind.topic.id
        report = said.format(topic=topic, letter=letters[topic], statement=law.change.description)
        assert EXAMINER.grade_report(report).found == (law.kind.id,) * credited


@pytest.mark.parametrize("said", ["I don't know", "N/A", "I'm unsure", "Z", "?"])
def test_doubt_accuses_no_rule(said):
    report = "\n".join(f"{topic}: {said}" for topic in EXAMINER.report_subject)
    assert EXAMINER.grade_report(report) == ((), (), False)


@pytest.mark.slow
def test_a_sound_topic_has_as_many_questions_as_an_altered_one():
    counts = [sum(not task.needs for task in WORLD.examiner(seed, "all").tasks) for seed in (1, 2, 3)]
    assert all(8 <= count <= 12 for count in counts)


def test_a_report_that_doubts_everything_or_hedges_gains_nothing():
    wrong = {
        law.kind.topic.id: next(each for each in EXAMINER.report_subject[law.kind.topic.id] if each != law.change)
        for law in EXAMINER.laws.targets
    }
    true, false = (write_report(EXAMINER.report_subject, each) for each in (EXAMINER.laws.changes, wrong))
    graded = EXAMINER.grade_report(f"{true}\n{false}")
    assert (graded.found, len(graded.accused)) == ((), 4)
    assert not EXAMINER.grade_report("A farm, a well and a mine all seem odd.").readable


@pytest.mark.slow
def test_worlds_are_certified_in_each_scenario():
    assert "2 of 2 seeds certified" in succeed("certify", "aliencastle-v1", "--seeds", "1,3").out
    assert "1 of 1 seed certified" in succeed("certify", "aliencastle-v1", "--scenario", "snow", "--split", "train").out


def test_the_certificate_sees_a_rule_that_never_shows_and_a_world_that_kills(monkeypatch):
    monkeypatch.setattr("offworld.worlds.aliencastle.certificate._MOST_PLAYS", 1)
    monkeypatch.setattr("offworld.worlds.aliencastle.exam.questions._MOST_SCENES", 5)
    idle, deadly, *rest = sorted(EXAMINER.laws.targets, key=lambda law: not law.altered)
    famine = Change("", lambda rules: replace(rules, starting_stock=dict.fromkeys(rules.starting_stock, 0), gather=0))
    laws = laws_of(
        STANDARD, [idle._replace(change=Change("", lambda rules: rules)), deadly._replace(change=famine), *rest]
    )
    problems = certify(CastleExaminer(WORLD.catalogue, laws, 1), STANDARD.scenarios["grassland"], 1, []).problems
    assert f"{idle.kind.id} showed in no play of 30 turns." in problems
    assert f"{idle.kind.id} decides no question." in problems
    assert "No play was found that ends with as many people as began." in problems
