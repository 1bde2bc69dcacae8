import pytest

from offworld import load
from tests.support.command import journals, offworld, rows, succeed

AGENT = "py:tests.support.agents:Waiter"


@pytest.fixture
def run(tmp_path):
    def run(*flags, player="idle", turns=3):
        return offworld("run", "castle", "--player", player, "--turns", turns, "--jobs", 1, "--out", tmp_path, *flags)

    assert run().status == 0
    return run


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in journals(folder)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "episodes"),
    [
        ([], 1),
        (["--seeds", "1-3"], 3),
        (["--repeats", 2], 2),
        (["--rotate"], 4),
        (["--player", "random"], 2),
        (["--scenario", "snow"], 2),
    ],
)
def test_more_of_the_same_is_added_and_finished_work_is_untouched(run, tmp_path, flags, episodes):
    before = snapshot(tmp_path)
    assert run(*flags).status == 0
    assert before.items() <= snapshot(tmp_path).items()
    assert len(journals(tmp_path)) == episodes
    assert load(tmp_path).unstarted == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (["--turns", 4], "turns was 3 and is now 4"),
        (["--opponents", "none"], "opponents was rival,rival,rival and is now none"),
        (["--token-budget", 9], "token_budget was not set and is now 9"),
    ],
)
def test_other_terms_are_refused_with_the_difference(run, tmp_path, flags, difference):
    before = snapshot(tmp_path), (tmp_path / "plan.json").read_bytes()
    ran = run(*flags)
    assert ran.status == 2
    assert difference in ran.err
    assert (snapshot(tmp_path), (tmp_path / "plan.json").read_bytes()) == before


def test_another_key_is_refused(run, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "secret")
    assert "key was public and is now" in run().err


def experiment(folder, player, runs="turns = 3"):
    path = folder / "experiment.toml"
    path.write_text(f'[players.me]\n{player}\n[[runs]]\nworld = "castle"\nseeds = 1\n{runs}')
    return offworld("run", path, "--out", folder, "--jobs", 1)


def test_a_name_cannot_come_to_mean_another_player(tmp_path):
    assert experiment(tmp_path, f'model = "{AGENT}"').status == 0
    ran = experiment(tmp_path, f'model = "{AGENT}"\nsettings = {{ delay = 1 }}')
    assert ran.status == 2
    assert "'me': settings.delay was not set and is now 1" in ran.err


def test_a_first_attempt_that_played_nothing_does_not_block_its_correction(tmp_path):
    assert experiment(tmp_path, 'model = "py:tests.support.agents:Exits"').status == 1
    assert experiment(tmp_path, f'model = "{AGENT}"').status == 0
    assert [row["status"] for row in rows(tmp_path)] == ["finished"]


def test_an_experiment_may_list_several_terms_side_by_side(tmp_path):
    assert experiment(tmp_path, 'model = "idle"').status == 0
    both = 'turns = 3\n[[runs]]\nworld = "castle"\nseeds = 1\nturns = 4'
    assert experiment(tmp_path, 'model = "idle"', both).status == 0
    assert sorted(row["options"]["turns"] for row in rows(tmp_path)) == [3, 4]


def test_a_renamed_journal_is_not_played_again(run, tmp_path):
    journals(tmp_path)[0].rename(tmp_path / "episodes" / "mine.jsonl")
    assert run().status == 0
    assert [path.name for path in journals(tmp_path)] == ["mine.jsonl"]
    succeed("replay", tmp_path)
