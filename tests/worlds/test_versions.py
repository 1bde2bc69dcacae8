import shutil

import pytest

from offworld import worlds
from offworld.core.errors import UsageError
from tests.journals.fixtures import ROOT
from tests.support.command import journals, offworld, rows, succeed

pytestmark = pytest.mark.slow

FLAGS = "--player", "literalist", "--tasks", 6, "--rounds", 2, "--jobs", 1


def test_a_name_means_the_newest_version_and_an_id_its_own():
    assert [worlds.load(name).id for name in ("aliencode", "aliencode-v1")] == ["aliencode-v2", "aliencode-v1"]
    with pytest.raises(UsageError, match=r"has no aliencode-v9\. It has aliencode-v1, aliencode-v2"):
        worlds.load("aliencode-v9")


def test_a_name_resumes_the_older_version_that_a_folder_holds(tmp_path):
    folder = shutil.copytree(ROOT / "format-1" / "aliencode-v1" / "bots", tmp_path / "old")
    before = {path: path.read_bytes() for path in journals(folder)}
    assert "1 episode already finished, 0 to play" in succeed("run", "aliencode", *FLAGS, "--out", folder).err
    assert {path: path.read_bytes() for path in journals(folder)} == before
    succeed("run", "aliencode-v2", *FLAGS, "--out", folder)
    assert [row["world_id"] for row in rows(folder)].count("aliencode-v2") == 1


def test_levels_share_a_folder_and_are_never_paired(tmp_path):
    for level, player in ((2, "floor"), (3, "reference")):
        succeed("run", "aliencode", "--player", player, "--level", level, "--tasks", 2, "--jobs", 1, "--out", tmp_path)
    assert sorted(row["level"] for row in rows(tmp_path)) == [2, 3]
    assert "level 3 against 2" in offworld("compare", tmp_path).err


def test_scores_of_two_graders_are_kept_apart_until_the_older_are_regraded(tmp_path):
    folder = shutil.copytree(ROOT / "format-1" / "aliencode-v1" / "bots", tmp_path / "old")
    succeed("run", "aliencode", *FLAGS, "--seeds", "1-2", "--out", folder)
    ran = succeed("report", folder)
    assert "Two graders marked aliencode-v1" in ran.err and ran.out.count("aliencode-v1:") == 2
    succeed("regrade", folder, "--out", tmp_path / "new")
    ran = succeed("report", tmp_path / "new")
    assert (ran.err, ran.out.count("aliencode-v1:")) == ("", 1)
