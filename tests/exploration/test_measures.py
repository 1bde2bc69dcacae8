import csv
import json
from collections import Counter

import pytest

from offworld.core.play import call_tool
from offworld.core.streams import Stream
from offworld.exploration.exam import sample
from tests.support.command import offworld, rows, succeed
from tests.support.lockbox import WORLD, Lockbox


def test_the_paper_preset_gives_every_measure(run, tmp_path):
    run("--player", "scientist", "--preset", "paper")
    found = rows(tmp_path)
    assert [row["repeat"] for row in found] == [1, 2, 3]
    row = found[0]
    assert row["milestones"] == {"0": 20, "1": 50, "2": 80, "3": 100, "4": 100}
    assert (row["score"], row["floor"], row["answer_sets"]) == (100, 20, [100] * 3)
    assert row["axes"]["progress"] == {"gain": 80, "jump_share": 30 / 80, "regressed_percent": 0}
    assert [(rule["id"], rule["keystone"], rule["first_found"]) for rule in row["rules"]] == [
        *[("a", True, 1), ("b", True, 1), ("c", True, 2), ("d", False, 2), ("e", False, 3), ("f", False, 3)]
    ]
    out = succeed("report", tmp_path, "--csv", tmp_path / "out.csv").out
    assert all(word in out for word in ("M0", "M4", "Best@k", "jump share", "keystones", "rules not known"))
    assert next(csv.DictReader((tmp_path / "out.csv").open()))["M1"] == "50.0"
    succeed("replay", tmp_path)


def test_a_short_run_splits_accuracy_and_leaves_out_what_it_cannot_give(run, tmp_path):
    run("--player", "scientist", "--rounds", 1, "--milestones", "M1")
    axes = rows(tmp_path)[0]["axes"]
    assert axes["accuracy"] == pytest.approx(
        {"all": 50, "one": 50, "many": 50, "sum": 50, "reserved": 0, "not_reserved": 500 / 9}
    )
    assert axes["floor"]["one"] == 25
    assert axes["know_versus_use"] == {"rules_known": 100, "rules_not_known": 0}
    assert axes["keystones"] == {"found": 2, "score_with_all": None, "score_without": 50}
    assert axes["progress"] == {"gain": None, "jump_share": None, "regressed_percent": None}
    assert axes["noise"] == {"answer_sd": None}


def test_regression_noise_accusations_and_unreadable_answers():
    episode = WORLD.start(1, WORLD.resolve({"rounds": 1, "answers": 2}), 1)
    right = {task.id: task.reference for task in episode.lab.tasks} | {"rules": "g=5"}
    while waiting := episode.waiting():
        branch = waiting[0]
        if branch.parent is None or branch.name == "m1/t1/2":
            episode.skip(branch)
        else:
            _, task, _ = branch.name.split("/")
            call_tool(
                episode, branch, "answer", {"task": task, "text": "?" if branch.name == "m1/t2/2" else right[task]}
            )
    outcome = episode.outcome().seats["p1"]
    assert (outcome.score, outcome.learning.answer_sets, outcome.refused) == (90, [100, 80], 1)
    assert outcome.axes["progress"] == {"gain": -10, "jump_share": None, "regressed_percent": 100}
    assert outcome.axes["noise"]["answer_sd"] == pytest.approx(200**0.5)
    assert outcome.axes["rules"] == {"found": 0, "altered": 6, "wrongly_accused": 1}
    assert outcome.axes["answers"] == {"unreadable": 1, "unanswered": 1}


def test_a_sample_gives_each_band_its_share_and_each_task_the_same_chance():
    tasks = Lockbox(1, "", "all").tasks
    samples = [sample(tasks, 5, Stream(seed)) for seed in range(1000)]
    assert all(Counter(task.band for task in chosen) == {"one": 4, "many": 1} for chosen in samples)
    assert all(440 < times < 560 for times in Counter(task.id for chosen in samples for task in chosen).values())


def test_the_seeds_of_a_fixed_scenario_are_one_world(run, tmp_path):
    run("--player", "scientist", "--player", "literalist", "--scenario", "classic", "--seeds", "1-8", "--tasks", 4)
    assert len({row["digest"] for row in rows(tmp_path)}) == 2
    assert json.loads(succeed("compare", tmp_path, "--json").out)["worlds"] == 1


def test_show_and_certify():
    shown = json.loads(succeed("show", "lockbox", "--seed", 3, "--json").out)
    assert {"id", "altered", "description"} <= shown["targets"][0].keys()
    assert {"id", "band", "statement", "reference"} <= shown["tasks"][0].keys()
    assert shown["tasks"][0]["reference"] in succeed("show", "lockbox", "--seed", 3).out
    ran = offworld("certify", "lockbox", "--seeds", "1-9", "--json")
    assert ran.status == 1
    assert {(each["certified"], *each["problems"]) for each in json.loads(ran.out)["worlds"]} == {
        (True,),
        (False, "box a is even"),
    }
    assert offworld("certify", "castle").status == 2
