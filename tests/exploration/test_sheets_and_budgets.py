import re

import pytest

from offworld import worlds
from offworld.core.episode import Branch, Effect
from offworld.core.errors import UsageError
from offworld.core.play import call_tool, play
from offworld.core.streams import Key, Stream
from offworld.exploration import sheets
from offworld.exploration.protocol import ARMS
from tests.exploration.dress import EVERY_KIND, VALUES

MAIN = Branch("p1")
CODE = worlds.load("aliencode-v2")
LEVELS = [(world.id, level) for world in worlds.every_version() for level in getattr(world, "levels", ()) if level]


def start(world=CODE, **given):
    episode = world.start(Key().seed(world.id, 1), world.resolve(given), 1)
    return episode, lambda tool, branch=MAIN, **arguments: call_tool(episode, branch, tool, arguments)


def calls(count):
    return f"SWEEP i IN EXTENT({count}):\n    EMIT(WEAVE(200, i))"


def test_each_round_releases_its_part_of_the_budget_and_what_is_not_spent_is_kept():
    episode, call = start(budget=20, exam="final")
    assert "Budget: 5 calls now, and 15 more" in episode.observe(MAIN)
    assert "Budget: 2 calls now" in call("probe", number=1, text=calls(3)).text
    call("end_round", round=1)
    assert "Budget: 7 calls now, and 10 more" in episode.observe(MAIN)
    reply = call("probe", number=2, text=calls(50)).text
    assert "194\nError on line 2: no calls are left" in reply and "193" not in reply
    assert call("probe", number=3, text=calls(1)).effect is Effect.REFUSED
    assert episode.rounds.units == 10


def shown_fixed(name, **given):
    episode, _ = start(worlds.load(name), arm="fixed", exam="final", **given)
    pages = []
    while not episode.exams:
        pages.append(episode.observe(MAIN))
        if episode.rounds.has_more_to_show:
            episode.rounds.probe_next("next")
        else:
            episode.skip(MAIN)
    assert all(each.probe for each in episode.rounds.evidence)
    assert not re.search(r"\(cut\)|stopped|error", "\n".join(pages), re.IGNORECASE)
    return episode.rounds


@pytest.mark.slow
@pytest.mark.parametrize("name", ["aliencode-v2", "alienlogic-v2"])
@pytest.mark.parametrize("level", [2, 3, 4])
@pytest.mark.parametrize("given", [{}, {"budget": 400}, {"probes": 3}, {"budget": 3}, {"budget": 50, "rounds": 3}])
def test_the_fixed_arm_spends_its_budget(name, level, given):
    terms = worlds.load(name).resolve({"level": level} | given)
    rounds = shown_fixed(name, level=level, **given)
    assert rounds.units == terms["budget"]
    assert max(map(len, rounds.probes_by_round)) <= terms["probes"]


@pytest.mark.parametrize(("name", "least"), [("aliencode-v2", 80), ("alienlogic-v2", 40)])
@pytest.mark.parametrize("level", [2, 3, 4])
def test_fixed_probes_keep_to_the_limits_on_a_probe_whatever_the_budget(name, level, least):
    assert shown_fixed(name, level=level, budget=10_000, rounds=1, probes=2).units >= least


@pytest.mark.slow
@pytest.mark.parametrize(
    "dress",
    [
        "{}: {}".format,
        "**{}:** {}".format,
        "- {}. `{}`".format,
        "### Task {}\n\n```\n{}\n```\n".format,
        lambda task, answer: f"{task.upper()}) {answer}\r",
    ],
)
@pytest.mark.parametrize(
    "around", ["{}", "```text\n{}\n```\nThat is all 10.", "<think>t01: 5</think><answer>\n{}\n</answer>"]
)
def test_a_sheet_is_read_in_the_forms_that_models_give_it(dress, around):
    if "```" in around and "```" in dress("", ""):
        around = "Here they are.\n{}"
    episode, call = start(arm="none", exam="final")
    for name in ("s1", "s2", "s3", "s4"):
        tasks = [
            episode.exams[0].tasks[each.task] for each in episode.exams[0].papers_on(next(iter(episode.exams[0].owed)))
        ]
        text = "\n".join(dress(task.id, task.reference) for task in reversed(tasks))
        assert call("answer", task=name, text=around.format(text)) == (Effect.MOVE, None)
    call("answer", task="rules", text="")
    assert episode.observe(MAIN).endswith("Your score is 100.0 of 100.")


def test_a_sheet_with_a_missing_or_double_answer_is_sent_back_and_at_last_loses_only_those():
    episode, call = start(arm="none", exam="final", tasks=4)
    missing, double, passed, right = episode.exams[0].tasks.values()
    lines = [
        f"{double.id}: {double.reference}",
        f"{double.id}: 1",
        f"{passed.id}: pass",
        f"{right.id}: {right.reference}",
    ]
    replies = [call("answer", task="s1", text="\n".join(lines)) for _ in range(3)]
    assert [reply.effect for reply in replies] == [Effect.REFUSED, Effect.REFUSED, Effect.MOVE]
    assert [task.id in replies[0].text for task in (missing, double, passed, right)] == [True, True, False, False]
    call("answer", task="rules", text="")
    assert episode.outcome().seats["p1"].score == 25


@pytest.mark.slow
@pytest.mark.parametrize("name", ["aliencode-v2", "alienlogic-v2"])
def test_an_answer_that_is_right_alone_is_right_in_a_sheet(name):
    lab = start(worlds.load(name), arm="none", exam="final")[0].lab
    tasks = list({task.kind: task for task in lab.tasks}.values())
    ids = [task.id for task in tasks]
    more = ["**{}**", "By rule 2, 3 calls change. <answer>{}</answer>", "So:\n```{}```", "So: ```\n{}\n```"]
    forms = EVERY_KIND | VALUES | {form: form.format for form in more}
    del forms["reasoning that the template opened"]
    for form, dress in forms.items():
        answers = {task.id: dress(task.reference) for task in tasks}
        right = [task for task in tasks if lab.grade(task, answers[task.id]).right]
        assert right or "```" in form, form
        for label in ("{}: {}", "**{}:** {}", "- **Task {}**:\n{}"):
            text = "\n".join(label.format(*each) for each in answers.items())
            for sheet in (text, f"<answer>\n{text}\n</answer>", sheets.completed("", ids, answers)):
                given = sheets.split(sheet, ids)
                assert all(lab.grade(task, *given[task.id]).right for task in right), sheet


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("t01 -16 45", "-16 45"),
        ("t01 - 16 45", "16 45"),
        ("t01 - -16 45", "-16 45"),
        ("**t01: -16 45**", "-16 45"),
        ("* t01: **16**", "**16**"),
        ("<answer>t01: 16</answer>", "16"),
    ],
)
def test_a_label_takes_nothing_from_its_answer(line, answer):
    assert sheets.split(line, ["t01"]) == {"t01": [answer]}


@pytest.mark.parametrize("form", ["copies", "final"])
@pytest.mark.parametrize(
    ("later", "right"),
    [
        (["{a}: {A}"], [True, True, True]),
        (["{a}: {A}\n{b}: pass"], [True, False, True]),
        (["{a}: {A}\n{b}: see above", "{b}: {B}"], [True, True, True]),
        (["{b}: see above", "{a}: {A}"], [True, False, True]),
        ([""], [False, True, True]),
        ([], [False, True, True]),
    ],
)
def test_a_sheet_that_is_sent_back_keeps_its_readable_answers_in_play_and_in_replay(form, later, right):
    episode, replayed = (start(arm="none", exam=form, tasks=3)[0] for _ in range(2))
    branch = episode.waiting()[-1]
    a, b, c = episode.exams[0].tasks.values()
    replies = []
    for text in ["{a}: see above\n{b}: {B}\n{c}: {C}", *later]:
        text = text.format(a=a.id, b=b.id, c=c.id, A=a.reference, B=b.reference, C=c.reference)
        arguments = {"task": "s1", "text": text}
        replies.append(call_tool(episode, branch, "answer", arguments))
        assert call_tool(replayed, branch, "answer", arguments, replies[-1].effect) == replies[-1]
    assert "other answers are kept" in replies[0].text
    if later and form == "final":
        assert call_tool(episode, branch, "answer", arguments).effect is Effect.REPEAT
    for each in (episode, replayed):
        if not later:
            each.skip(branch)
        assert [grade.right for grade in each.exams[0].grades.values()] == right


@pytest.mark.slow
@pytest.mark.parametrize(("name", "level"), LEVELS)
def test_the_final_exam_shows_the_rule_report_only_after_the_tasks(name, level):
    episode, call = start(worlds.load(name), arm="none", exam="final", tasks=2, level=level)
    assert call("observe", task="rules").effect is call("answer", task="rules", text="").effect is Effect.REFUSED
    while (due := episode.view(MAIN).sheet) != "rules":
        call("answer", task=due, text="")
    assert "rule report" in episode.observe(MAIN)


def test_a_copy_answers_one_sheet_at_the_last_milestone_and_the_paper_preset_one_task_at_each():
    episode, call = start(rounds=1)
    call("end_round", round=1)
    assert [branch.name for branch in episode.waiting()] == [
        f"m1/{name}/1" for name in ("rules", "s1", "s2", "s3", "s4")
    ]
    assert call("observe", episode.waiting()[1], task="s2").effect is Effect.REFUSED
    paper = CODE.resolve({"preset": "paper"})
    assert (paper["milestones"], paper["answers"], paper.get("sheet", 1)) == ([0, 1, 2, 3, 4], 3, 1)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "level"), LEVELS)
def test_every_arm_works_at_every_level(name, level):
    world, seed, scores = worlds.load(name), Key().seed(name, 1), {}
    replayed = []
    for number, arm in enumerate(ARMS):
        options = world.resolve({"level": level, "arm": arm, "exam": ("copies", "final")[number % 2], "milestones": 4})
        episode = world.start(seed, options | {"replayed": replayed}, 1)
        scores[arm] = play(episode, {"p1": world.bot("scientist", Stream(0))}).seats["p1"].score
        replayed = replayed or episode.probes_by_round()
    assert scores["replay"] == scores["explore"] > scores["none"] == scores["think"]
    assert scores["fixed"] > scores["none"]
    assert min(scores["open-before"], scores["open-after"]) >= 95


@pytest.mark.parametrize(
    ("world", "given", "cause"),
    [
        ("aliencode-v1", {"level": 1}, "Unknown option 'level'"),
        ("aliencode", {"level": 5}, "Choose from: 1, 2, 3, 4"),
        ("aliencode", {"level": 1, "budget": 9}, "has no budget"),
        ("aliencode", {"level": 3, "scenario": "classic"}, "no scenario classic"),
        ("aliencode", {"tasks": 70}, "from 1 to 40"),
    ],
)
def test_options_that_a_level_lacks_are_refused(world, given, cause):
    with pytest.raises(UsageError, match=cause):
        worlds.load(world).resolve(given)
