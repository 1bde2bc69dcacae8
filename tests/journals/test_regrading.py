"""A corrected grader is no new version. The kept runs named `regraded` were marked by the first."""

import errno
import json
import shutil
from importlib.metadata import version

import pytest

from offworld.exploration.trajectory import Trajectory
from offworld.journal.file import Journal, read_journal
from offworld.journal.playback import playback
from offworld.worlds.aliencode.tasks import grading
from tests.cli.test_replay import forge
from tests.journals.fixtures import EXPECTED, ROOT, kept
from tests.support.command import journals, lines, offworld, rows, succeed

pytestmark = pytest.mark.slow

# The percent right in the last exam, as recorded and by today's grader.
MARKS = {"aliencode": (50, 400 / 6), "alienlogic": (500 / 6, 400 / 6), "aliencastle": (50, 400 / 6)}


def stored(world="aliencode", name="regraded"):
    return ROOT / "format-1" / f"{world}-v1" / name


@pytest.fixture
def copy(tmp_path):
    return lambda *which: shutil.copytree(stored(*which), tmp_path / "run")


def percent_right(folder):
    return list(rows(folder)[0]["milestones"].values())[-1]


@pytest.mark.parametrize("world", MARKS)
def test_the_recorded_result_stands_and_regrade_writes_todays(world, tmp_path):
    was, now = MARKS[world]
    assert percent_right(stored(world)) == was
    told = succeed("replay", stored(world)).out
    assert "is regraded" in told and f"was {was:.1f} and is {now:.1f}" in told and "agrees" not in told
    assert playback(journals(stored(world))[0], None, 0).regraded

    out = tmp_path / "new"
    assert "1 of them regraded" in succeed("regrade", stored(world), "--out", out).out
    assert percent_right(out) == now
    assert succeed("replay", out).out == "Replayed 1 episode: every digest, score and token count agrees.\n"
    assert read_journal(journals(out)[0])[:-1] == read_journal(journals(stored(world))[0])[:-1]
    assert not playback(journals(out)[0], None, 0).regraded


@pytest.mark.parametrize("folder", kept(), ids=lambda folder: str(folder.relative_to(ROOT)))
def test_every_kept_run_exports_and_regrades_whole(folder, tmp_path):
    out = tmp_path / "new"
    told = succeed("regrade", folder, "--out", out).out
    assert ("is regraded" in told) == (folder.name == "regraded")
    names = [{path.relative_to(run) for path in run.rglob("*") if path.name != EXPECTED} for run in (folder, out)]
    assert names[0] == names[1]
    facts = [[(row["digest"], row["score"], row["skill"], row["place"]) for row in rows(run)] for run in (folder, out)]
    assert (facts[0] != facts[1]) == (folder.name == "regraded")
    for run in () if "unfinished" in folder.name else (folder, out):
        succeed("export", "chats", run, "--out", tmp_path / "chats.jsonl")
        scores = {json.loads(line)["score"] for line in (tmp_path / "chats.jsonl").read_text().splitlines()}
        assert scores == {row["score"] for row in rows(run)}


def test_an_unfinished_journal_resumes_and_what_it_had_taken_stays_taken(copy):
    folder = copy("aliencode", "regraded-unfinished")
    (journal,) = journals(folder)
    before = lines(journal)
    succeed(*json.loads((folder / EXPECTED).read_text())["command"], "--out", folder)
    after = lines(journal)
    assert after[: len(before)] == before and "release" not in after[0]
    assert [line["effect"] for line in after if (line.get("arguments") or {}).get("task") == "rules"] == ["move"]
    assert [line.get("effect") for line in after].count("refused") == 2
    assert percent_right(folder) == MARKS["aliencode"][1]
    assert "agrees" in succeed("replay", folder).out


def with_score(result, score):
    """As a careful forger would, in every place that holds it."""
    seat = result["outcome"]["seats"]["p1"]
    result["scores"]["p1"] = seat["score"] = seat["axes"]["accuracy"]["all"] = score
    seat["learning"]["milestones"][max(seat["learning"]["milestones"])] = score
    seat["learning"]["answer_sets"] = [score]


def seat_of(result):
    return next(iter(result["outcome"]["seats"].values()))


@pytest.mark.parametrize(
    ("run", "change"),
    [
        ((), lambda result: result["scores"].update(p1=400 / 6)),
        ((), lambda result: (result["scores"].update(p1=400 / 6), seat_of(result).update(score=400 / 6))),
        # One task was given up, and two have plain right answers.
        ((), lambda result: with_score(result, 100.0)),
        ((), lambda result: with_score(result, 100 / 6)),
        ((), lambda result: with_score(result, 51.0)),
        ((), lambda result: result["meters"]["p1"].update(calls=1)),
        ((), lambda result: seat_of(result).update(floor=10)),
        ((), lambda result: result.update(grader=2)),
        ((), lambda result: result.update(grader=99)),
        (("aliencastle",), lambda result: (result["scores"].update(c1=99), seat_of(result).update(score=99))),
        (("aliencode", "bots"), lambda result: (with_score(result, 50.0), result.update(digest="0" * 64))),
        (("aliencode", "bots"), lambda result: result.update(digest="0" * 64)),
        (("aliencode", "bots"), lambda result: seat_of(result)["axes"]["rules"].update(found=23)),
        (("aliencode", "copies"), lambda result: with_score(result, 50.0)),
    ],
)
def test_a_forged_result_is_no_regrading(copy, tmp_path, run, change):
    journal = journals(copy(*run))[0]
    edited = lines(journal)
    change(edited[-1])
    forge(journal, edited)
    ran = offworld("replay", journal)
    assert (ran.status, ran.out) == (1, "") and f"line {len(edited)}" in ran.err
    assert offworld("regrade", journal.parents[1], "--out", tmp_path / "new").status == 1
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


def test_the_next_correction_needs_only_a_new_number(tmp_path, monkeypatch):
    command = json.loads((stored("aliencode", "regraded-unfinished") / EXPECTED).read_text())["command"]
    succeed(*(f"{word}-v1" if word == "aliencode" else word for word in command), "--out", tmp_path)
    assert lines(journals(tmp_path)[0])[0]["release"] == version("offworld")
    source = grading._source
    monkeypatch.setattr(grading, "_source", lambda text: source(text.replace("think>", "answer>")))
    assert offworld("replay", tmp_path).status == 1
    monkeypatch.setattr(Trajectory, "grader", Trajectory.grader + 1)
    assert "is regraded" in succeed("replay", tmp_path).out


def test_a_measure_that_a_result_lacks_is_no_difference_and_one_that_it_invents_is(copy):
    journal = journals(copy("castle", "bots"))[0]
    edited = lines(journal)
    axes = seat_of(edited[-1])["axes"]
    del axes["talk"], axes["growth"]["births"]
    forge(journal, edited)
    assert "agrees" in succeed("replay", journal).out
    axes["growth"]["genius"] = 1
    forge(journal, edited)
    assert "axes.growth.genius is recorded as 1" in offworld("replay", journal).err


def test_regrade_replaces_nothing_and_leaves_nothing_on_a_full_disk(copy, tmp_path, monkeypatch):
    folder = copy()
    for out in (folder, folder / "episodes" / "new", folder / "plan.json"):
        assert offworld("regrade", folder, "--out", out).status == 2

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Journal, "append", full)
    assert "No space left" in offworld("regrade", folder, "--out", tmp_path / "new").err
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
