import csv
import json
import shutil
from statistics import fmean

import pytest

from tests.support.command import journals, lines, offworld, succeed

BREAKS = "py:tests.support.agents:Breaks"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    players = ("--player", "steward", "--player", "idle")
    succeed("run", "castle", *players, "--seeds", "1-3", "--turns", 10, "--jobs", 1, "--out", out)
    return out


def test_the_terminal_json_and_csv_all_give_the_journals_scores(run, tmp_path):
    document = json.loads(succeed("report", run, "--json", "--csv", tmp_path / "out.csv").out)
    episodes = document["episodes"]
    assert len(episodes) == 6
    for episode in episodes:
        (journal,) = (each for each in journals(run) if str(each) == episode["journal"])
        assert episode["score"] == lines(journal)[-1]["scores"][episode["seat"]]
        assert episode.keys() >= {"world", "seed", "repeat", "arm", "status", "digest", "input_tokens", "axes"}
    with (tmp_path / "out.csv").open(newline="") as file:
        assert [float(line["score"]) for line in csv.DictReader(file)] == [each["score"] for each in episodes]
    text = succeed("report", run).out
    assert max(map(len, text.splitlines())) <= 80
    for player in document["summaries"][0]["players"]:
        assert player["score"] == fmean(each["score"] for each in episodes if each["player"] == player["player"])
        assert f"{player['player']} 3 {player['score']:.1f} " in " ".join(text.split())
        assert all(axis in text for axis in player["axes"])


def test_one_journal_has_no_interval(run):
    assert "not enough data" in succeed("report", journals(run)[0]).out


def test_a_stopped_run_says_what_is_missing(run, tmp_path):
    copy = shutil.copytree(run, tmp_path / "copy")
    torn, absent, *_ = journals(copy)
    torn.write_bytes(torn.read_bytes()[:-20])
    absent.unlink()
    text = succeed("report", copy).out
    assert "1 unfinished" in text
    assert "Not started: 1 planned episode" in text


def test_a_fault_is_shown_with_its_message_and_has_no_score(tmp_path, monkeypatch):
    monkeypatch.setenv("BREAK", "1")
    assert offworld("run", "castle", "--player", BREAKS, "--turns", 5, "--jobs", 1, "--out", tmp_path).status == 1
    assert "no plan" in " ".join(succeed("report", tmp_path).out.split())
    (player,) = json.loads(succeed("report", tmp_path, "--json").out)["summaries"][0]["players"]
    assert (player["score"], player["faulted"], player["cost"]["dollars"]) == (None, 1, None)


def test_mistakes_get_a_short_message(run, tmp_path):
    for arguments in [(tmp_path,), (tmp_path / "absent",), (run, "--json", "--csv", tmp_path / "absent" / "out.csv")]:
        ran = offworld("report", *arguments)
        assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
        assert str(tmp_path) in ran.err
