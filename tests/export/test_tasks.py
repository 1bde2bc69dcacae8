import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from offworld import worlds
from offworld.core.errors import UsageError
from offworld.core.streams import Key
from offworld.exploration.lab import BuiltIn, Grade
from offworld.exploration.world import AlienWorld
from offworld.export import explain, grade
from offworld.export.tasks import exported_seed, tasks_of
from tests.support import lockbox
from tests.support.command import lines, offworld, succeed
from tests.support.packages import blocks, run_commands

NAMES = ("aliencode", "alienlogic")


def lab_of(name):
    world = worlds.load(name)
    return world.lab(exported_seed(Key(), world.id, 1), world.resolve({"split": "train"}))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the commands of the docs page were run."""
    folder = tmp_path_factory.mktemp("export")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("OFFWORLD_KEY", raising=False)
        patch.chdir(folder)
        run_commands("export.md")
    return folder


@pytest.fixture(scope="module")
def exported(folder):
    return lines(folder / "tasks.jsonl")


@pytest.mark.slow
def test_the_code_of_the_page_loads_and_grades_both_worlds(folder, exported, load_dataset, monkeypatch):
    monkeypatch.chdir(folder)
    names = {}
    exec("\n".join(blocks("export.md", "python")), names)
    tasks = names["tasks"]
    assert tasks.to_list() == exported
    assert len(set(tasks["id"])) == len(tasks) > 40
    assert set(tasks["world"]) == {worlds.load(name).id for name in NAMES}
    completions = [[{"role": "assistant", "content": text}] for text in tasks["reference"]]
    assert set(names["reward"](completions, **tasks[:])) == {1.0}


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_row_grades_as_the_exam_does_and_holds_nothing_reserved(exported, name):
    lab = lab_of(name)
    assert not any(target.reserved for target in lab.targets)
    rows = {row["id"].split("/")[-2]: row for row in exported if row["world"].startswith(name)}
    verdicts = set()
    kept = [task for task in lab.tasks if task.id in rows]
    for task, neighbour in zip(kept[::5], kept[1::5], strict=False):
        assert not task.reserved
        for answer in (task.reference, lab.floor_answer(task), neighbour.reference, lab.details(task).get("textbook")):
            assert explain(rows[task.id], answer) == lab.grade(task, answer or "")
            verdicts.add(grade(rows[task.id], answer))
    assert verdicts == {0.0, 1.0}


@pytest.mark.parametrize("name", NAMES)
def test_a_prompt_has_the_evidence_or_the_rules_and_no_more(exported, tmp_path, name):
    lab = lab_of(name)
    succeed("export", "tasks", name, "--given", "rules", "--out", tmp_path / "rules.jsonl")
    told = lines(tmp_path / "rules.jsonl")
    assert {row["reference"] for row in told} == {task.reference for task in lab.tasks}
    assert all(lab.true_rules in row["prompt"][0]["content"] for row in told)
    assert "Probe 1:" not in told[0]["prompt"][0]["content"]
    row = next(row for row in exported if row["world"].startswith(name))
    prompt = row["prompt"][0]["content"]
    assert all(page in prompt for page in (*lab.manual, lab.tasks[0].question.statement))
    assert not any(target.description in prompt for target in lab.targets)
    entries = prompt.partition("\n\nThe task\n\n")[0].split("\n\nProbe ")[1:]
    assert 0 < len(entries) <= 48
    for entry in entries:
        probe, result = entry.partition(":\n")[2].split("\nResult:\n")
        assert lab.probe(probe).text == result


@pytest.mark.parametrize(
    ("name", "options"), [("alienlogic-v1", {}), ("alienlogic-v2", {"level": 2}), ("aliencode-v2", {"level": 2})]
)
def test_no_constant_answer_earns_over_a_tenth(name, options):
    rows = [asdict(row) for row in tasks_of(worlds.load(name), Key(), 1, "rules", options).rows]
    common = [answer for answer, _ in Counter(row["reference"] for row in rows).most_common(3)]
    earned = {answer: mean(grade(row, answer) for row in rows) for answer in (*common, "UNPROVABLE", "0")}
    assert max(earned.values()) <= 0.1
    assert (earned["UNPROVABLE"] > 0.08) == name.startswith("alienlogic")


def test_a_task_is_left_out_unless_it_is_answered_and_its_rules_are_found(monkeypatch):
    class Lucky(lockbox.Opener):
        """Opens a and b, guesses c rightly without knowing it, and slips on the sum of a and b."""

        def answer(self, notebook, question):
            return {"c": str(lab.rules["c"]), "ab": "0"}.get(question.subject) or super().answer(notebook, question)

    monkeypatch.setattr(lockbox.Lockbox, "answer_key", lambda self, task: {}, raising=False)
    players = {"scientist": BuiltIn("", lambda: Lucky("ab"))}
    world = AlienWorld(replace(lockbox.WORLD.subject, players=players, grade=lambda key, text: Grade(False, False, "")))
    lab = world.lab(exported_seed(Key(), world.id, 1), world.resolve({"split": "train"}))
    batch = tasks_of(world, Key(), 1, "evidence", {})
    asked = [row.prompt[0]["content"].partition("<")[2].partition(">")[0] for row in batch.rows]
    # g is settled too, but has the answer of another.
    assert (asked, batch.left_out, batch.alike) == (["a", "b", "h"], 5, 1)


@pytest.mark.slow
def test_exported_worlds_are_no_played_ones_and_follow_the_key(exported, tmp_path, monkeypatch):
    world = worlds.load("alienlogic")
    assert not {exported_seed(Key(), world.id, n) for n in range(50)} & {Key().seed(world.id, n) for n in range(50)}
    monkeypatch.setenv("OFFWORLD_KEY", "a key that stays at home")
    succeed("export", "tasks", "alienlogic", "--given", "rules", "--out", tmp_path / "private.jsonl")
    monkeypatch.delenv("OFFWORLD_KEY")
    assert "at home" not in (tmp_path / "private.jsonl").read_text()
    private = lines(tmp_path / "private.jsonl")
    assert not {row["grader"] for row in private} & {row["grader"] for row in exported}
    assert all(grade(row, row["reference"]) for row in private)


@pytest.mark.slow
def test_another_process_grades_without_generating_a_world(exported):
    script = (
        "import json, sys\nfrom offworld.export import grade\nfrom offworld.core.streams import Key, Stream\n"
        "from offworld import worlds\nworlds.load('aliencode'), worlds.load('alienlogic')\n"
        "del Stream.__init__, Key.seed\nprint([grade(row, row['reference']) for row in json.load(sys.stdin)])"
    )
    rows = json.dumps([exported[0], exported[-1]])
    ran = subprocess.run([sys.executable, "-c", script], input=rows, capture_output=True, text=True, check=True)
    assert ran.stdout == "[1.0, 1.0]\n"


@settings(max_examples=20)
@given(text=st.text(st.characters(exclude_categories=())) | st.sampled_from([None, "\ud800", "(" * 4000, "\0"]))
def test_any_text_gets_a_grade(exported, text):
    for row in {row["kind"]: row for row in exported}.values():
        assert grade(row, text) == 0.0


def test_a_row_that_cannot_be_graded_raises_rather_than_scoring_zero(exported):
    row = exported[-1]
    for damaged, answer, reason in (
        ({}, "", "needs the `grader` column"),
        ({"grader": row["grader"][:-5]}, "", "needs the `grader` column"),
        ({"grader": row["grader"].replace("-v2", "-v0")}, "", "Export it again"),
        (
            {"grader": '{"world":"alienlogic","world_id":"alienlogic-v1","key":{"codes":{"x":"K1"}}}'},
            "",
            "does not have",
        ),
        ({"grader": row["grader"].replace('"conditions":', '"x":')}, "", "needs the `grader` column"),
        ({"grader": '{"world":"aliencode","world_id":"aliencode-v1","key":{"changes":[]}}'}, "", "needs the `grader`"),
        (row, [{"content": ""}], "must be text"),
    ):
        with pytest.raises(UsageError, match=reason):
            grade(damaged, answer)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("castle --out a.jsonl", "has no tasks that can be exported"),
        ("aliencod --out a.jsonl", "Did you mean 'aliencode'"),
        ("aliencode --seeds x --out a.jsonl", "Cannot read the seeds"),
        ("aliencode --out a.csv", "ends in .jsonl"),
        ("aliencode --out episodes/a.jsonl", "taken for a journal"),
        ("aliencode --out a.jsonl/b.jsonl", "Cannot write"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(tmp_path, monkeypatch, words, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text("kept")
    ran = offworld("export", "tasks", *words.split())
    assert (ran.status, reason in ran.err) == (2, True), ran.err
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.jsonl", "kept")]
