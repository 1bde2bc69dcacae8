"""An answer that cannot be read is sent back twice, for every kind of player, and tells nothing of the rules."""

import json
import re

import pytest

from offworld import worlds
from offworld.adapters.gymnasium import WorldEnv
from offworld.core.episode import Branch, Effect
from offworld.core.play import call_tool
from offworld.core.streams import Key
from offworld.exploration.exam import Exam, ExamForm, Paper
from offworld.worlds.alienlogic.patches.rules import Rules
from tests.exploration.test_reading import examiner, tasks
from tests.support.command import journals, lines, rows, succeed
from tests.support.providers import Call, Provider, Reply

MAIN = Branch("p1")
PROSE = "It all depends."
REFERENCES = {task.id: task.reference for task in examiner("aliencode").tasks}


def exam(name="aliencode"):
    world = worlds.load(f"{name}-v1")
    episode = world.start(Key().seed(world.id, 1), world.resolve({"arm": "none", "exam": "final", "tasks": 3}), 1)

    def answer(task, text):
        return call_tool(episode, MAIN, "answer", {"task": task, "text": text})

    return episode, answer, list(episode.exams[0].tasks.values())


@pytest.mark.parametrize("name", ["aliencode", "alienlogic"])
def test_each_task_has_two_more_tries_and_the_third_text_is_final(name):
    episode, answer, (first, second, third) = exam(name)
    replies = [answer(task.id, PROSE) for task in (first, second, first, second)]
    assert [reply.effect for reply in replies] == [Effect.REFUSED] * 4
    assert "2 more times" in replies[1].text and "once more" in replies[2].text
    assert answer(first.id, first.reference) == answer(second.id, PROSE) == (Effect.MOVE, None)
    assert "is not open" in answer(second.id, second.reference).text
    assert answer(third.id, "") == answer("rules", "I give up.") == (Effect.MOVE, None)
    outcome = episode.outcome().seats["p1"]
    assert (outcome.score, outcome.axes["answers"]) == (pytest.approx(100 / 3), {"unreadable": 1, "unanswered": 2})


def test_a_slip_in_a_proof_is_told_alike_whatever_the_rules_and_the_other_lines(monkeypatch):
    lab, provable = tasks("provable", 45)
    task = next(task for task in provable if task.needs)
    sheet, paper = Exam(lab, 0, [task], 1, ExamForm(by_copies=False)), Paper(task.id)
    textbook = lab.details(task)["textbook"]
    proofs = [task.reference, textbook, re.sub(r"1\. .*", "1. BOT [LEM]", textbook, count=1)]
    assert [lab.grade(task, proof).right for proof in proofs] == [True, False, False]
    assert [sheet.problem_with(paper, proof) for proof in proofs] == [None] * 3
    slips = [proof.replace("\nEND", "\n99. AND(p [reit 1]\nEND") for proof in proofs]
    told = {sheet.problem_with(paper, slip) for slip in slips}
    readable = [lab.grade(task, slip).readable for slip in slips]
    monkeypatch.setattr(lab, "rules", Rules(()))
    assert told == {sheet.problem_with(paper, slip) for slip in slips} == {"'AND(p' is no formula."}
    assert readable == [lab.grade(task, slip).readable for slip in slips]


def stutters(request):
    """Gives prose, and the right answer once that has been sent back."""
    task = re.search(r'answer\(task="(\w+)"', request.texts[-1])[1]
    again = request.texts[-1].startswith("Not handed in")
    return Reply([Call("answer", {"task": task, "text": REFERENCES.get(task, "PAIR: MANUAL") if again else PROSE})])


@pytest.mark.slow
@pytest.mark.parametrize("form", ["copies", "final"])
def test_a_model_sends_its_answer_again_and_resumes_between_tries(tmp_path, form):
    with Provider(policy=stutters) as provider:
        run = ("run", "aliencode-v1", "--player", provider.player, "--arm", "none", "--tasks", 2, "--exam", form)
        run += ("--no-skill",)
        succeed(*run, "--out", tmp_path)
        (journal,) = journals(tmp_path)
        whole = lines(journal)
        refused = [at for at, line in enumerate(whole) if line.get("effect") == "refused"]
        journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[: refused[0] + 1]))
        succeed(*run, "--out", tmp_path)
    assert not provider.rejections and len(refused) == 3
    assert lines(journal)[-1]["digest"] == whole[-1]["digest"]
    # Two tasks took two calls each. The rule report is not scored.
    assert [(row["score"], row["failure_rate"]) for row in rows(tmp_path)] == [(100, 0.5)]
    assert "Replayed 1 episode: every" in succeed("replay", tmp_path).out


def test_a_learner_sends_its_answer_again():
    env = WorldEnv("aliencode-v1", "text", arm="none", tasks=1)
    text, _ = env.reset(seed=1)

    def answer(text, given):
        task = re.search(r'answer\(task="(\w+)"', text)[1]
        return env.step(json.dumps({"name": "answer", "arguments": {"task": task, "text": given(task)}}))

    text = answer(text, lambda _: "")[0]
    text, reward, done, *_ = answer(text, lambda _: PROSE)
    assert (text[:13], reward, done) == ("Not handed in", 0, False)
    assert answer(text, REFERENCES.get)[1:3] == (100, True)
