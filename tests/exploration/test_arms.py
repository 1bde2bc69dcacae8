import shutil

import pytest

from offworld.core.conformance import check_world
from offworld.exploration.protocol import ARMS
from tests.support.command import journals, offworld, rows, succeed
from tests.support.lockbox import WORLD

pytestmark = pytest.mark.slow

AGENTS = "py:tests.support.lockbox:"


@pytest.mark.parametrize("exam", ("copies", "final"))
@pytest.mark.parametrize("arm", ARMS)
def test_every_arm_keeps_the_episode_contract(arm, exam):
    check_world(WORLD, {"arm": arm, "exam": exam})


@pytest.mark.parametrize("player", ["scientist", AGENTS + "Copyable"])
@pytest.mark.parametrize(
    ("arm", "milestones", "probes"),
    [
        ("explore", {"0": 20, "1": 50}, 2),
        ("none", {"0": 20}, 0),
        ("think", {"0": 20, "1": 20}, 0),
        ("fixed", {"0": 20, "1": 50}, 2),
        ("open-before", {"0": 100}, 0),
        ("open-after", {"0": 20, "1": 100}, 2),
    ],
)
def test_what_each_arm_lets_a_player_know(run, tmp_path, player, arm, milestones, probes):
    run("--player", player, "--arm", arm, "--rounds", 1)
    (row,) = rows(tmp_path)
    assert (row["arm"], row["milestones"], row["axes"]["probing"]["probes"]) == (arm, milestones, probes)
    assert row["failure_rate"] == 0
    succeed("replay", tmp_path)


def test_the_replay_arm_shows_the_best_trajectory_and_needs_no_other_journal(run, tmp_path, monkeypatch):
    source = tmp_path / "source"
    player = "--player", AGENTS + "Copyable", "--rounds", 2
    with monkeypatch.context() as patch:
        patch.setattr("tests.support.lockbox.BOXES", "gfedcbah")
        run(*player, "--out", source)
    run(*player, "--out", source, "--repeats", 2)
    assert [row["score"] for row in rows(source)] == [50, 80]

    assert "on seed 2" in run(*player, "--arm", "replay", "--from", source, "--seeds", "1-2", status=2).err
    run(*player, "--arm", "replay", "--from", source)
    journals(source)[1].unlink()
    assert "--from differs" in run(*player, "--arm", "replay", "--from", source, status=2).err
    shutil.rmtree(source)
    assert rows(tmp_path)[0]["score"] == 80
    succeed("replay", tmp_path)


@pytest.mark.parametrize(("other", "named"), [(("--level", 2), "level 3"), (("--budget", 9), "budget 8")])
def test_the_replay_arm_takes_no_probes_of_another_level_or_budget(tmp_path, other, named):
    play = "run", "aliencode", "--player", "reference", "--seeds", 1, "--tasks", 1, "--jobs", 1, "--budget", 8
    succeed(*play, *other, "--out", tmp_path / "source")
    ran = offworld(*play, "--arm", "replay", "--from", tmp_path / "source", "--out", tmp_path / "out")
    assert ran.status == 2
    assert named in " ".join(ran.err.split())


def test_a_player_that_cannot_be_copied_sits_the_final_and_is_not_pooled(run, tmp_path):
    run("--player", AGENTS + "Careful", "--player", "scientist", "--seeds", "1-2")
    assert {(row["options"]["exam"], *row["milestones"], row["score"]) for row in rows(tmp_path)} == {
        ("final", "4", 100),
        ("copies", "0", "4", 100),
    }
    ran = offworld("compare", tmp_path)
    assert ran.status == 2 and "exam final against copies" in " ".join(ran.err.split())


def test_a_copy_that_raises_is_a_fault(run, tmp_path):
    assert "KeyError: 'lost'" in run("--player", AGENTS + "BadCopy", status=1).err
    assert rows(tmp_path)[0]["status"] == "fault"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--arm", "explor"], "Did you mean 'explore'?"),
        (["--arm", "replay"], "--from DIR"),
        (["--from", "x"], "go together"),
        (["--milestones", "5"], "from 0 to 4"),
        (["--rounds", 2, "--milestones", "0,4"], "from 0 to 2"),
        (["--tasks", 0], "whole number from 1"),
        (["--tasks", 71], "from 1 to 70"),
        (["--turns", 5], "turns does not apply"),
        (["--opponents", "literalist"], "played alone"),
        (["--player", "mcp", "--exam", "copies"], "can be copied"),
    ],
)
def test_a_wrong_call_gets_its_cause(run, flags, cause):
    assert cause in run("--player", "scientist", *flags, status=2).err
