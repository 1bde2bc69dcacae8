import json
import re
from pathlib import Path

import pytest

from offworld import worlds
from tests.support.command import journals, offworld, succeed

pytestmark = pytest.mark.slow

VERDICT = ("verdict", "worlds", "difference", "low", "high", "robust")
FLAKY = f"py:{__name__}:Flaky"
SHORT = ("--turns", 15, "--opponents", "none", "--jobs", 1)


class Flaky:
    """Passes every turn, and fails in the episode whose number is `failing`."""

    begun, failing = 0, None

    async def play(self, seat):
        Flaky.begun += 1
        if Flaky.begun == Flaky.failing:
            raise ConnectionError("lost")
        await seat.call("observe")


class Leaver:
    """Passes every turn, and has its seat handed to a bot in its third episode."""

    begun = 0

    async def play(self, seat):
        Leaver.begun += 1
        await seat.call("observe")
        if Leaver.begun == 3:
            seat.hand_over("steward")


@pytest.fixture(autouse=True)
def lockbox(monkeypatch):
    monkeypatch.setitem(worlds._MODULES, "lockbox", "tests.support.lockbox")


def duel(out, *arguments):
    return offworld("duel", "castle-v1", *arguments, *SHORT, "--out", out, "--json")


def verdict(ran):
    assert ran.out, ran.err
    document = json.loads(ran.out)
    return {key: document[key] for key in VERDICT} | {"method": document["findings"][0]["method"]}


def test_steward_beats_idle_and_the_folder_and_its_csv_say_the_same(tmp_path):
    ran = succeed("duel", "castle-v1", "steward", "idle", "--jobs", 2, "--out", tmp_path, "--json")
    found = verdict(ran)
    assert (found["verdict"], found["method"]) == ("a", "anytime")
    assert found["worlds"] <= 10
    assert re.findall(r"^seed +(\d+)", ran.err, re.MULTILINE) == [str(n + 1) for n in range(found["worlds"])]
    succeed("report", tmp_path, "--csv", tmp_path / "all.csv")
    assert verdict(succeed("compare", tmp_path, "--json")) == found
    assert verdict(succeed("compare", tmp_path / "all.csv", "--label-a", "steward", "--json")) == found
    before = journals(tmp_path)
    assert verdict(succeed("duel", "castle-v1", "steward", "idle", "--out", tmp_path, "--json")) == found
    assert set(journals(tmp_path)) <= set(before)


def test_a_player_against_itself_ends_undecided_and_can_play_on(tmp_path):
    for limit in (7, 9):
        ran = duel(tmp_path, "steward", "steward", "--max-worlds", limit)
        assert (ran.status, verdict(ran)["verdict"], verdict(ran)["worlds"]) == (0, "undecided", limit)
    ran = duel(tmp_path, "steward", "steward", "--seeds", "5-20")
    assert ran.status == 2
    assert "cannot choose its seeds after seeing them" in ran.err


def test_a_fault_holds_the_duel_up_and_a_resume_ends_as_if_it_had_not_happened(tmp_path, monkeypatch):
    monkeypatch.setattr(Flaky, "begun", 0)
    monkeypatch.setattr(Flaky, "failing", 3)
    ran = duel(tmp_path / "broken", "steward", FLAKY)
    assert (ran.status, verdict(ran)["worlds"], len(journals(tmp_path / "broken"))) == (1, 2, 6)
    assert verdict(duel(tmp_path / "broken", "steward", FLAKY)) == verdict(duel(tmp_path / "whole", "steward", FLAKY))


def test_a_seat_that_was_handed_over_stops_the_duel_and_names_the_way_on(tmp_path, monkeypatch):
    monkeypatch.setattr(Leaver, "begun", 0)
    players = "steward", f"py:{__name__}:Leaver"
    for _ in range(2):
        ran = duel(tmp_path, *players)
        assert (ran.status, verdict(ran)["worlds"], len(journals(tmp_path))) == (1, 2, 6)
    Path(re.search(r"Move (.*) out of the folder", ran.err)[1]).unlink()
    ran = duel(tmp_path, *players, "--max-worlds", 4)
    assert (ran.status, verdict(ran)["worlds"]) == (0, 4)


def test_a_strict_duel_is_judged_strictly_later_too(tmp_path):
    players = "lockbox", "scientist", "literalist"
    found = verdict(succeed("duel", *players, "--strict", "--jobs", 1, "--out", tmp_path, "--json"))
    assert (found["verdict"], found["method"], found["robust"]) == ("a", "betting", True)
    assert verdict(succeed("compare", tmp_path, "--json")) == found


def test_players_who_could_not_be_paired_are_refused_before_they_play(tmp_path):
    ran = offworld("duel", "lockbox", "scientist", "py:tests.support.lockbox:Careful", "--out", tmp_path)
    assert (ran.status, journals(tmp_path)) == (2, [])
    assert "exam copies against final" in ran.err


def test_an_experiment_file_names_the_players(tmp_path):
    (tmp_path / "duel.toml").write_text('[players.mine]\nmodel = "idle"\n[[runs]]\nworld = "castle"\nseeds = "3-6"')
    ran = succeed("duel", tmp_path / "duel.toml", "mine", "steward", "--dry-run", "--out", tmp_path)
    assert ran.out.startswith("8 episodes to play")


def test_only_seeds_added_after_results_make_a_run_sequential(tmp_path):
    def method(seeds):
        succeed(
            "run", "castle-v1", "--player", "steward", "--player", "idle", "--seeds", seeds, *SHORT, "--out", tmp_path
        )
        return verdict(succeed("compare", tmp_path, "--json"))["method"]

    assert [method(seeds) for seeds in ("1-4", "1-4", "2", "5-7", "1-7")] == [
        "sign",
        "sign",
        "sign",
        "anytime",
        "anytime",
    ]


def test_a_stopped_run_is_provisional_and_cutting_its_plan_short_does_not_hide_that(tmp_path):
    def play(seeds):
        succeed(
            "run", "castle-v1", "--player", "steward", "--player", "idle", "--seeds", seeds, *SHORT, "--out", tmp_path
        )
        return verdict(succeed("compare", tmp_path, "--json"))["method"]

    play("1-4")
    for journal in tmp_path.glob("episodes/castle-s4-*"):
        journal.unlink()
    for command in ("compare", "rank"):
        assert succeed(command, tmp_path).out.splitlines()[0].endswith("Provisional: 2 planned episodes not started.")
    assert [play("1-3"), play("1-4")] == ["anytime", "sign"]


def test_a_duel_has_a_gate_and_checks_it_before_it_plays(tmp_path):
    duel = ("duel", "castle", "idle", "steward", *SHORT, "--out", tmp_path)
    assert (offworld(*duel, "--fail-if", "bad").status, list(tmp_path.iterdir())) == (2, [])
    assert offworld(*duel, "--fail-if", "worse").status == 1
    assert offworld(*duel, "--fail-if", "worse", "--margin", 5000).status == 0
