from functools import partial

import pytest

from offworld.core.episode import Branch, Effect
from offworld.core.play import call_tool
from offworld.exploration.lab import ProbeResult
from tests.support.lockbox import WORLD, Lockbox

MAIN = Branch("p1")


def begin(**given):
    episode = WORLD.start(1, WORLD.resolve({"probes": 2, "rounds": 2, "milestones": 2} | given), 1)
    return episode, partial(call_tool, episode, MAIN)


def test_a_probe_sent_again_plays_once_even_after_its_round():
    episode, call = begin()
    first = call("probe", {"number": 1, "text": "a"})
    assert call("probe", {"number": 1, "text": "a"}) == (Effect.REPEAT, first.text)
    assert call("probe", {"number": 1, "text": "b"}).effect is Effect.REFUSED
    assert [call("end_round", {"round": 1}).effect for _ in range(2)] == [Effect.MOVE, Effect.REPEAT]
    assert call("probe", {"number": 1, "text": "a"}) == (Effect.REPEAT, first.text)
    assert episode.probes_by_round() == [["a"], []]


def test_probes_do_not_carry_over_and_may_be_counted_by_round():
    _, call = begin()
    call("probe", {"number": 1, "text": "a"})
    call("end_round", {"round": 1})
    effects = [call("probe", {"number": number, "text": box}).effect for number, box in enumerate("bcd", 1)]
    assert effects == [Effect.MOVE, Effect.MOVE, Effect.REFUSED]
    assert "d holds" not in call("notebook", {}).text and "c holds" in call("notebook", {}).text


@pytest.mark.parametrize("arm", ["think", "fixed"])
def test_a_control_arm_cannot_probe(arm):
    reply = begin(arm=arm)[1]("probe", {"number": 1, "text": "f"})
    assert reply.effect is Effect.REFUSED and "f holds" not in reply.text


@pytest.mark.parametrize("milestones", [2, "0,2"], ids=["in a round", "while copies sit"])
def test_the_main_line_cannot_reach_a_task_or_tell_that_one_exists(milestones):
    episode, call = begin(milestones=milestones)
    for tool, more in (("observe", {}), ("answer", {"text": "0"})):
        replies = {call(tool, {"task": task} | more) for task in ("t1", "rules", "t999")}
        assert [reply.effect for reply in replies] == [Effect.REFUSED]
    assert "<" not in episode.observe(MAIN) and not episode.view(MAIN).questions


def test_a_copy_can_only_answer_its_own_task_and_learns_nothing_of_its_grade():
    episode, _ = begin(milestones="0,2")
    _, first, second, *_ = episode.waiting()
    assert (first.parent, first.forked_at) == ("main", 0)
    for tool, arguments in [
        ("probe", {"number": 1, "text": "a"}),
        ("end_round", {"round": 1}),
        ("observe", {"task": "t2"}),
        ("observe", {"task": "rules"}),
        ("answer", {"task": "t2", "text": "0"}),
    ]:
        reply = call_tool(episode, first, tool, arguments)
        assert reply.effect is Effect.REFUSED and "<" not in reply.text and "holds" not in reply.text
    call_tool(episode, first, "answer", {"task": "t1", "text": episode.lab.tasks[0].reference})
    call_tool(episode, second, "answer", {"task": "t2", "text": "0"})
    assert episode.observe(first) == episode.observe(second)


def test_the_final_exam_closes_the_probe_and_takes_each_answer_once_in_any_order():
    episode, call = begin(exam="final", rounds=1, milestones=1)
    call("end_round", {"round": 1})
    assert call("probe", {"number": 1, "text": "a"}).effect is Effect.REFUSED
    assert call("end_round", {"round": 1}).effect is Effect.REPEAT
    assert "page=2" in episode.observe(MAIN) and "as a=1" in call("observe", {"task": "rules", "page": 2}).text
    assert "<g>" in call("observe", {"task": "t7"}).text
    effects = [call("answer", {"task": "t7", "text": text}).effect for text in ("1", "1", "0")]
    assert effects == [Effect.MOVE, Effect.REPEAT, Effect.REFUSED]
    while episode.waiting():
        episode.skip(MAIN)
    assert episode.observe(MAIN).startswith("Match over")
    assert episode.outcome().seats["p1"].score == 0


def test_long_results_come_a_page_at_a_time_and_none_can_be_missed(monkeypatch):
    monkeypatch.setattr(Lockbox, "probe", lambda self, text: ProbeResult(f"{text}!" + "é" * 2000, 1))
    episode, call = begin(arm="fixed", probes=5)
    seen = [episode.observe(MAIN)]
    while call("end_round", {"round": 1}).effect is Effect.REFUSED:
        seen.append(call("probe", {"number": len(seen), "text": "next"}).text)
    assert [sum(f"{box}!" in text for text in seen) for box in "abcdef"] == [1, 1, 1, 1, 1, 0]
    assert all(len(text.encode()) < 10240 for text in seen)


@pytest.mark.parametrize("text", ["é" * 50_000, "\n." * 5000])
def test_a_huge_probe_is_cut_in_the_notebook(text):
    _, call = begin()
    call("probe", {"number": 1, "text": text})
    page = call("notebook", {}).text
    assert len(page.encode()) < 10240 and page.count("\n") < 255
    assert "(cut)" in page and page.endswith("No box.")
