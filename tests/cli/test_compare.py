import json

import pytest
from scipy import stats

from tests.support.command import offworld, rows, succeed


def play(out, *arguments, turns=20):
    succeed("run", "castle", "--seeds", "1-6", "--turns", turns, "--jobs", 1, "--out", out, *arguments)
    return out


def compared(*arguments):
    return json.loads(succeed("compare", *arguments, "--json").out)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    return play(tmp_path_factory.mktemp("both"), "--player", "steward", "--player", "idle")


@pytest.fixture(scope="module")
def steward(tmp_path_factory):
    return play(tmp_path_factory.mktemp("steward"), "--player", "steward")


def test_the_verdict_is_scipys_on_the_reported_scores(both):
    a, b = ([each["score"] for each in rows(both) if each["player"] == name] for name in ("steward", "idle"))
    document = compared(both)
    assert (document["worlds"], document["verdict"], document["robust"]) == (6, "a", False)
    assert [document[key] for key in ("claim", "wins", "losses", "ties")] == ["wins", 6, 0, 0]
    assert (document["low"], document["high"]) == pytest.approx(stats.ttest_rel(a, b).confidence_interval())
    first, *rest = succeed("compare", both).out.splitlines()
    assert first == document["sentence"]
    assert first.startswith("steward wins more often than idle")
    assert max(map(len, rest)) <= 80


def test_two_paths_give_the_verdict_of_one(both, steward):
    document = compared(steward, both, "--label-a", "new", "--label-b", "idle")
    assert document["sentence"].startswith("new wins more often than idle")
    assert document["low"] == compared(both)["low"]


def test_a_player_against_itself_is_undecided_and_has_no_interval(both, steward):
    document = compared(steward, both, "--label-b", "steward")
    assert (document["verdict"], document["difference"], document["worlds"]) == ("undecided", 0, 6)
    assert document["low"] is document["high"] is document["worlds_needed"] is None
    assert document["label_a"] == f"steward (.../{steward.name})"


def test_gap_and_margin(both):
    assert compared(both, "--gap", 1)["worlds_needed"] > compared(both, "--gap", 5)["worlds_needed"]
    assert compared(both, "--margin", 10_000)["verdict"] == "equivalent"


def test_a_shared_match_is_paired_under_any_spelling_of_its_folder(tmp_path):
    play(tmp_path, "--seats", "steward,idle", "--rotate", turns=5)
    respelled = tmp_path / ".." / tmp_path.name
    document = compared(tmp_path, respelled, "--label-a", "steward", "--label-b", "idle")
    assert (document["worlds"], document["left_out"]) == (6, [])
    assert document["difference"] == compared(tmp_path, "--label-a", "steward")["difference"]


def test_different_turns_leave_nothing_to_pair(steward, tmp_path):
    ran = offworld("compare", steward, play(tmp_path, "--player", "idle", turns=3), "--json")
    assert (ran.status, ran.out) == (2, "")
    assert "turns 20 against 3" in ran.err


@pytest.mark.parametrize("arguments", [("--gap", "0"), ("--gap", "nan"), ("--margin", "-1"), ("--label-a", "stewart")])
def test_a_bad_option_is_named(both, arguments):
    ran = offworld("compare", both, *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert arguments[1] in ran.err


def test_the_gate_sets_the_exit_status(both):
    worse = offworld("compare", both, "--label-a", "idle", "--fail-if", "worse")
    assert (worse.status, worse.out.splitlines()[1]) == (1, "The gate fails: idle is worse than steward.")
    assert compared(both, "--fail-if", "not-better")["gate"]["passed"]
    assert offworld("compare", both, "--fail-if", "wors").status == 2
