import csv
import json

import pytest

from tests.support.command import journals, rows, succeed

pytestmark = pytest.mark.slow

WAITER, SCOUT = (f"py:tests.support.agents:{name}" for name in ("Waiter", "Scout"))
HINT = "Skill is unknown"


def run(folder, *arguments, seeds="1-3"):
    return succeed("run", "castle-v1", "--turns", 12, "--jobs", 1, "--seeds", seeds, "--out", folder, *arguments)


def references(folder):
    return {path.name: path.read_bytes() for path in (folder / "references").glob("*")}


def scores(folder, player):
    return [row["score"] for row in rows(folder) if row["player"] == player]


def test_a_player_that_is_not_built_in_gets_the_skill_that_the_references_own_run_implies(tmp_path):
    mine, theirs = tmp_path / "mine", tmp_path / "theirs"
    ran = run(mine, "--player", SCOUT, "--player", WAITER, "--repeats", 2, "--thinking-budget", 100)
    run(theirs, "--player", "idle", "--player", "planner")
    assert "Skill is 0 for idle and 100 for planner" in ran.out
    assert len(references(mine)) == 6
    idle, planner = scores(theirs, "idle"), scores(theirs, "planner")
    for row in rows(mine):
        low, high = idle[row["seed"] - 1], planner[row["seed"] - 1]
        assert (row["score_at_0"], row["score_at_100"]) == (low, high)
        assert row["skill"] == pytest.approx(100 * (row["score"] - low) / (high - low))
    scout, waiter = json.loads(succeed("report", mine, "--json").out)["summaries"][0]["players"]
    assert waiter["skill"] == 0
    assert scout["skill"] == pytest.approx(100 * (3 * scout["score"] - sum(idle)) / (sum(planner) - sum(idle)))
    assert scout["skill_low"] < scout["skill"] < scout["skill_high"]
    assert rows(journals(mine)[0])[0]["skill"] is not None


def test_references_are_no_players_and_are_played_once(tmp_path):
    players = ("--player", SCOUT, "--player", "steward")
    assert "6 episodes to play" in run(tmp_path, *players, "--dry-run").out
    run(tmp_path, *players)
    before = references(tmp_path)
    assert json.loads(succeed("compare", tmp_path, "--json").out)["worlds"] == 3
    assert {row["player"] for row in rows(tmp_path)} == {SCOUT, "steward"}
    assert "reference" not in run(tmp_path, *players).err
    assert "Playing 2 reference episodes" in run(tmp_path, *players, seeds="1-4").err
    assert before.items() < references(tmp_path).items()
    assert "Replayed 16 episodes" in succeed("replay", tmp_path).out


def test_a_reference_that_was_cut_short_gives_no_skill_until_it_is_resumed(tmp_path):
    run(tmp_path, "--player", WAITER, seeds="1")
    whole = rows(tmp_path)
    journal = next((tmp_path / "references").iterdir())
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:5]))
    assert rows(tmp_path)[0]["skill"] is None
    run(tmp_path, "--player", WAITER, seeds="1")
    assert rows(tmp_path) == whole


def test_a_report_without_references_says_how_to_get_them(tmp_path):
    run(tmp_path, "--player", "steward")
    run(tmp_path, "--player", WAITER, "--no-skill")
    assert not references(tmp_path)
    assert f"{HINT} for 6 scores: `offworld report --skill`" in succeed("report", tmp_path).out
    page, sheet = tmp_path / "page.html", tmp_path / "rows.csv"
    assert HINT not in succeed("report", tmp_path, "--skill", "--html", page, "--csv", sheet).out
    steward = json.loads(succeed("report", tmp_path, "--json").out)["summaries"][0]["players"][1]
    assert f'<td class="strong">{steward["skill"]:.1f}</td>' in page.read_text().partition("<h3>Skill</h3>")[2]
    written = [float(line["skill"]) for line in csv.DictReader(sheet.read_text().splitlines())]
    assert written == [row["skill"] for row in rows(tmp_path)]


def test_references_among_the_players_serve_as_they_are(tmp_path):
    run(tmp_path, "--player", "idle", "--player", "planner", "--rotate", "--skill", seeds="1")
    assert not references(tmp_path)
    assert {(row["player"], row["skill"]) for row in rows(tmp_path)} == {("idle", 0), ("planner", 100)}


def test_other_opponents_seats_and_rules_have_references_of_their_own(tmp_path):
    file = tmp_path / "plan.toml"
    variants = ("", "opponents = 'none'", "rotate = true", "scenario = 'snow'", "rules = 'gather = 5'")
    tables = (
        f"[[runs]]\nworld = 'castle-v1'\nseeds = 1\nturns = 9\nplayer = 'trader'\nskill = true\n{each}\n"
        for each in variants
    )
    file.write_text("".join(tables))
    succeed("run", file, "--out", tmp_path, "--jobs", 1)
    assert len(references(tmp_path)) == 2 * len(rows(tmp_path)) == 2 * 7


def test_in_a_shared_match_a_seat_has_skill_only_if_the_others_are_built_in(tmp_path, caplog):
    run(tmp_path / "two", "--seats", f"{WAITER},{SCOUT}", "--skill", seeds="1")
    assert "no skill unless" in caplog.text
    assert [row["skill_scale"] for row in rows(tmp_path / "two")] == [None, None]
    assert HINT not in succeed("report", tmp_path / "two").out

    run(tmp_path / "one", "--seats", f"random,{WAITER}", "--repeats", 2, seeds="1")
    run(tmp_path / "bots", "--seats", "random,planner", "--repeats", 2, seeds="1")
    found = [(row["skill"], row["score_at_100"]) for row in rows(tmp_path / "one") if row["player"] == WAITER]
    assert found == [(0, score) for score in scores(tmp_path / "bots", "planner")]
    assert {row["skill"] for row in rows(tmp_path / "one") if row["player"] == "random"} == {None}


def test_a_duel_gets_references_for_the_worlds_that_it_played(tmp_path):
    ran = succeed("duel", "castle-v1", "steward", WAITER, "--turns", 12, "--jobs", 1, "--out", tmp_path, "--json")
    assert json.loads(ran.out)["verdict"] == "a"
    scored = [row for row in rows(tmp_path) if row["score"] is not None]
    assert len(references(tmp_path)) == 2 * len({row["seed"] for row in scored}) < 100
    assert None not in [row["skill"] for row in scored]


def test_the_floor_has_skill_0_and_the_reference_100_in_an_alien_world_too(tmp_path):
    players = "--player", "floor", "--player", "reference", "--player", "sampler"
    succeed("run", "aliencode", *players, "--skill", "--jobs", 1, "--out", tmp_path)
    found = {row["player"]: row for row in rows(tmp_path)}
    assert [(found[name]["skill"], found[name]["level"]) for name in ("floor", "reference")] == [(0, 3), (100, 3)]
    assert 0 < found["sampler"]["skill"] < 100
