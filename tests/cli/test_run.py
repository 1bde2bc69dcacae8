import json

import pytest

from offworld import worlds
from offworld.players.kinds import Python
from tests.support.command import finish, journals, lines, offworld, rows, start, succeed

AGENTS = "py:tests.support.agents:"


@pytest.fixture
def run(tmp_path):
    return lambda *flags: offworld("run", "castle", "--turns", 5, "--no-skill", "--jobs", 1, "--out", tmp_path, *flags)


def test_a_run_gives_a_row_for_each_evaluated_seat(run, tmp_path):
    ran = run("--player", "steward", "--player", "idle", "--seeds", "1-2", "--repeats", 2)
    assert ran.status == 0
    assert "steward" in ran.out and "8 of 8 episodes" in ran.err
    found = rows(tmp_path)
    assert {(row["player"], row["seed"], row["repeat"], row["seat"]) for row in found} == {
        (player, seed, repeat, f"c{seed}") for player in ("steward", "idle") for seed in (1, 2) for repeat in (1, 2)
    }
    assert sorted(row["score"] for row in found) == sorted(
        lines(path)[-1]["scores"][f"c{lines(path)[0]['seed']}"] for path in journals(tmp_path)
    )


@pytest.mark.slow
def test_digests_are_equal_across_processes_hash_seeds_and_jobs(tmp_path):
    players = ["--player", "random", "--player", "builder", "--player", AGENTS + "Scout"]
    size = ["--seeds", "1-3", "--turns", 40, "--no-skill"]
    runs = {"1": 1, "2": 2, "random": 3}
    started = [
        start("run", "castle", *players, *size, "--jobs", jobs, "--out", tmp_path / seed, env=env)
        for seed, jobs in runs.items()
        for env in [{"PYTHONHASHSEED": seed}]
    ]
    assert [finish(process).status for process in started] == [0, 0, 0]
    digests = {tuple(row["digest"] for row in rows(tmp_path / seed)) for seed in runs}
    assert len(digests) == 1
    assert len(set(digests.pop())) == 9


def test_a_random_player_draws_anew_in_each_repeat_and_under_each_name(run, tmp_path):
    run("--player", "random", "--player", "random", "--repeats", 2)
    assert len({row["digest"] for row in rows(tmp_path)}) == 4


def test_a_player_that_raises_is_a_fault_with_no_score_and_resumes(run, tmp_path, monkeypatch):
    monkeypatch.setenv("BREAK", "1")
    ran = run("--player", AGENTS + "Breaks")
    assert ran.status == 1
    assert "KeyError: 'no plan'" in ran.err and "agents.py, line" in ran.err
    assert [(row["status"], row["score"]) for row in rows(tmp_path)] == [("fault", None)]
    monkeypatch.delenv("BREAK")
    assert run("--player", AGENTS + "Breaks").status == 0
    assert [line["arguments"]["turn"] for line in lines(journals(tmp_path)[0]) if line.get("tool") == "act"] == [
        *range(1, 6)
    ]
    succeed("replay", tmp_path)


def test_a_player_that_makes_no_call_is_a_fault(run):
    assert "`await`" in run("--player", AGENTS + "Mute").err


def test_a_fault_at_a_shared_table_scores_nobody(run, tmp_path):
    assert "exit(3)" in run("--seats", f"{AGENTS}Waiter,{AGENTS}Exits,idle").err
    assert {row["status"] for row in rows(tmp_path)} == {"fault"}


@pytest.mark.slow
def test_a_player_that_ends_its_worker_is_reported(tmp_path):
    size = "--seeds", "1-2", "--turns", 3, "--no-skill", "--jobs", 2
    ran = finish(start("run", "castle", "--player", AGENTS + "Dies", *size, "--out", tmp_path))
    assert ran.status == 1
    assert "worker process died" in ran.err and "Traceback" not in ran.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "measure", "turns"),
    [
        (["--player", AGENTS + "Leaves"], "forfeited", 4),
        (["--player", AGENTS + "Hangs", "--thinking-budget", 0.05], "forfeited", 5),
        (["--player", AGENTS + "Reads"], "passed", 5),
    ],
)
def test_a_player_that_does_not_move_passes_and_is_scored(run, tmp_path, monkeypatch, flags, measure, turns):
    monkeypatch.setattr(Python, "farewell_seconds", 0.05)
    assert run(*flags, "--opponents", "none").status == 0
    (row,) = rows(tmp_path)
    assert row["score"] == row["floor"]
    assert row["axes"]["protocol"][measure] == turns
    assert row["failure_rate"] >= 0.8
    succeed("replay", tmp_path)


def test_a_python_player_takes_settings_and_may_finish_up_after_the_match(tmp_path):
    experiment = tmp_path / "experiment.toml"
    experiment.write_text(
        f'[players.me]\nmodel = "{AGENTS}Diarist"\nsettings = {{ path = {json.dumps(str(tmp_path / "diary"))} }}\n'
        '[[runs]]\nworld = "castle"\nseeds = 1\nturns = 2\nskill = false\n'
    )
    succeed("run", experiment, "--out", tmp_path)
    assert (tmp_path / "diary").read_text().startswith("Match over")
    assert [(row["player"], row["tool_calls"], row["dollars"]) for row in rows(tmp_path)] == [("me", 3, None)]


def test_worlds_lists_scenarios_and_players():
    out = succeed("worlds").out
    assert all(word in out for word in ("castle-v1", "grassland", "procedural", "steward", "builder"))
    assert json.loads(succeed("worlds", "--json").out)["worlds"][0]["default_opponents"] == ["rival"] * 3


@pytest.mark.slow
def test_demo_reports_and_compares(tmp_path, monkeypatch):
    for name in worlds.names():
        monkeypatch.setattr(worlds.load(name), "demo_worlds", 1)
    out = succeed("demo", "--out", tmp_path).out
    assert all(row["status"] == "finished" and row["player"] in out for row in rows(tmp_path))
    assert {row["world"] for row in rows(tmp_path)} == set(worlds.names())
    assert out.count("Undecided: not enough data") == len(worlds.names())
