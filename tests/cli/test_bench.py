import json
import re
import shutil
from pathlib import Path

import pytest

import offworld as library
from offworld import worlds
from offworld.api.playing.steps import PlayingInSteps
from offworld.api.reading.loading import Results
from offworld.core.streams import Key
from offworld.planning.resolving import make_plan
from offworld.planning.suite import SUITE
from tests.support import small_suite
from tests.support.command import journals, offworld, succeed
from tests.support.providers import Provider

pytestmark = pytest.mark.slow

NOTHING, UP_TO_1, UP_TO_2, UP_TO_3 = (
    f"py:{small_suite.__name__}:{name}" for name in ("Solver", "UpTo1", "UpTo2", "UpTo3")
)
VERDICT = ("verdict", "claim", "wins", "losses", "ties", "difference", "planning", "discovery", "by_world")


class Flaky(small_suite.UpTo3):
    """Fails in the episode whose number is `failing`, and has its seat handed to a bot in `leaving`."""

    begun, failing, leaving = 0, None, None

    async def play(self, seat):
        Flaky.begun += 1
        if Flaky.begun == Flaky.failing:
            raise ConnectionError("lost")
        if Flaky.begun == Flaky.leaving:
            await seat.call("observe")
            seat.hand_over("scientist")
        else:
            await super().play(seat)


@pytest.fixture(autouse=True)
def suite(monkeypatch):
    small_suite.use(monkeypatch)


@pytest.fixture(autouse=True)
def pages(monkeypatch):
    """Drawing a page takes longer than any bench here."""
    written = []
    monkeypatch.setattr(Results, "write_html", lambda _, path: written.append(path))
    return written


@pytest.fixture
def flaky(monkeypatch):
    monkeypatch.setattr(Flaky, "begun", 0)
    return f"py:{__name__}:Flaky"


def bench(out, *arguments):
    return offworld("bench", "--jobs", 1, *arguments, "--out", out, "--json")


def result(ran, status=0):
    assert ran.status == status, ran.err
    return json.loads(ran.out)


def verdict(document):
    return {key: document[key] for key in VERDICT}


def levels(document):
    return document["by_world"]["north"]["levels"]


def test_reference_beats_floor_in_two_rounds_and_compare_says_the_same(tmp_path, pages):
    found = result(bench(tmp_path, "reference", "floor"))
    assert [found[key] for key in ("verdict", "wins", "rounds", "ended", "suite")] == ["a", 8, 2, "verdict", "small-1"]
    assert verdict(found) == verdict(result(offworld("compare", tmp_path, "--json")))
    assert len(journals(tmp_path)) == 16
    assert not (tmp_path / "references").exists()
    assert library.load(tmp_path).plan.suite == small_suite.SUITE
    assert pages == [tmp_path / "report.html"]

    assert result(bench(tmp_path, "floor", "reference", "--fail-if", "worse"), status=1)["verdict"] == "b"
    assert len(journals(tmp_path)) == 16


def test_a_player_against_itself_ends_undecided(tmp_path):
    found = result(bench(tmp_path, UP_TO_2, UP_TO_2, "--max-rounds", 7))
    assert [found[key] for key in ("verdict", "ties", "ended")] == ["undecided", 28, "rounds"]
    # Both are at the ceiling at level 2, and at the floor at level 3. From round 5 on, a level lasts four rounds.
    assert levels(found) == {"2": 5, "3": 2}
    assert len(list((tmp_path / "references").iterdir())) == 7 * 4 * 2


def test_rounds_side_by_side_give_the_same_result_and_none_is_played_past_the_verdict(tmp_path, monkeypatch):
    steps, play_step = [], PlayingInSteps.play_step

    def noting(self, plan, episodes, held):
        steps.append(len(episodes) // 8)
        return play_step(self, plan, episodes, held)

    async def winning_from_round_5(self, seat):
        await small_suite.Solver.play(small_suite.UpTo3() if len(steps) > 4 else self, seat)

    monkeypatch.setattr(PlayingInSteps, "play_step", noting)
    monkeypatch.setattr(small_suite.UpTo1, "play", winning_from_round_5)
    found = result(bench(tmp_path, UP_TO_1, NOTHING, "--fixed-levels", "--jobs", 64))
    assert (found["verdict"], found["ties"], found["wins"]) == ("a", 16, 8)
    assert (steps, len(journals(tmp_path))) == ([1, 1, 1, 1, 2], 48)


@pytest.mark.parametrize(
    ("better", "worse", "played", "said"),
    [
        (UP_TO_1, NOTHING, {"1": 2, "2": 1}, "north moves to level 1: at level 2 both are at the floor."),
        (UP_TO_3, UP_TO_2, {"2": 1, "3": 2}, "north moves to level 3: at level 2 both are at the ceiling."),
    ],
)
def test_the_level_moves_to_where_the_players_differ_whichever_is_a(tmp_path, better, worse, played, said):
    ran = bench(tmp_path, better, worse)
    assert (result(ran)["verdict"], levels(result(ran))) == ("a", played)
    assert said in ran.err
    turned = result(bench(tmp_path, worse, better))
    assert (turned["verdict"], levels(turned), len(journals(tmp_path))) == ("b", played, 24)


def test_one_player_gets_scores_that_say_their_level(tmp_path):
    found = result(bench(tmp_path, UP_TO_1, "--max-rounds", 2))
    north = found["by_world"]["north"]
    assert [(each["level"], each["seeds"], each["skill"]) for each in north["levels"]] == [(1, 1, 100), (2, 1, 0)]
    assert (north["level"], found["skill"]) == (1, 100)
    assert found["sentence"].endswith("at the levels north 1, east 1, south 1, west 1.")

    ran = succeed("bench", UP_TO_1, "--max-rounds", 2, "--fixed-levels", "--jobs", 1, "--out", tmp_path)
    assert "has skill 0.0 on small-1-fixed" in ran.out
    assert re.search(r"^north +2 +2 ", ran.out, re.MULTILINE)


def test_in_python_players_have_names_and_the_result_has_the_keys_as_attributes(tmp_path):
    found = library.bench("new", small_suite.Solver, players={"new": small_suite.UpTo2}, out=tmp_path, jobs=1)
    assert (found.label_a, found.verdict, found.by_world["east"].wins, found.ended) == ("new", "a", 2, "verdict")
    with pytest.raises(library.UsageError, match="turns"):
        library.bench("reference", "floor", turns=10, out=tmp_path)


def test_episodes_that_the_folder_holds_count_and_those_of_other_levels_do_not(tmp_path):
    terms = ("--exam", "final", "--rounds", 1, "--tasks", 3, "--seeds", "1-3", "--jobs", 1, "--out", tmp_path)
    succeed("run", "north", "--player", UP_TO_1, "--player", NOTHING, *terms)
    held = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.jsonl")}

    found = result(bench(tmp_path, UP_TO_1, NOTHING))
    assert (found["wins"], found["ties"], levels(found)) == (8, 4, {"1": 2, "2": 1})
    assert len(journals(tmp_path)) == 24 + 4
    assert all(path.stat().st_mtime_ns == written for path, written in held.items())

    # A second bench takes the first's episodes of A where its levels are the same.
    again = result(bench(tmp_path, UP_TO_1, UP_TO_2))
    assert (again["verdict"], again["losses"], again["ties"], levels(again)) == ("b", 8, 0, {"2": 2})
    assert verdict(result(offworld("compare", tmp_path, "--json"))) == verdict(again)


def test_a_run_in_the_folder_leaves_the_verdict_as_it_was(tmp_path):
    found = result(bench(tmp_path, UP_TO_2, NOTHING))
    terms = ("--exam", "final", "--rounds", 1, "--tasks", 3, "--seeds", "1-4", "--jobs", 1, "--out", tmp_path)
    run = ("run", "north", "--player", UP_TO_2, "--player", NOTHING, *terms)
    succeed(*run)
    assert verdict(result(offworld("compare", tmp_path, "--json"))) == verdict(found)
    for refused in (offworld(*run, "--repeats", 2), offworld("duel", "north", UP_TO_2, NOTHING, *terms)):
        assert (refused.status, "would disturb its verdict" in " ".join(refused.err.split())) == (2, True)


def test_a_fault_is_not_passed_over(tmp_path, flaky, monkeypatch):
    monkeypatch.setattr(Flaky, "failing", 6)
    ran = bench(tmp_path, flaky, "floor")
    assert (result(ran, status=1)["ended"], result(ran, status=1)["wins"]) == (None, 4)
    assert "Fault on seed 2" in ran.err
    assert Flaky.begun == 6
    assert result(bench(tmp_path, flaky, "floor"))["wins"] == 8


def test_a_seat_that_was_handed_over_stops_the_bench_until_its_journal_is_moved(tmp_path, flaky, monkeypatch):
    monkeypatch.setattr(Flaky, "leaving", 5)
    for _ in range(2):
        ran = bench(tmp_path, flaky, "floor")
        assert result(ran, status=1)["rounds"] == 1
    Path(re.search(r"Move (\S+) out of the folder", ran.err)[1]).unlink()
    assert result(bench(tmp_path, flaky, "floor"))["verdict"] == "a"


def test_a_bench_that_was_cut_off_in_mid_line_resumes(tmp_path):
    whole = result(bench(tmp_path, UP_TO_1, NOTHING))
    for path in tmp_path.rglob("*-s3-*.jsonl"):
        path.write_bytes(path.read_bytes()[:-200])
    shutil.rmtree(tmp_path / "references")
    (tmp_path / "tracks.json").unlink()
    assert verdict(result(bench(tmp_path, UP_TO_1, NOTHING))) == verdict(whole)


def test_the_budget_is_learnt_from_the_bills_and_buys_whole_rounds_only(tmp_path):
    """The models' replies are far longer than the estimate's."""
    with Provider(policy=small_suite.model(2, 3000)) as new, Provider(policy=small_suite.model(0, 3000)) as old:
        terms = {"price": {"input": 0, "output": 1}, "settings": {"max_tokens": 4000}}
        (tmp_path / "lab.toml").write_text(new.toml("new", **terms) + old.toml("old", **terms))

        def play(*arguments):
            return bench(tmp_path / "out", tmp_path / "lab.toml", "new", "old", "--jobs", 8, *arguments)

        def billed():
            return (new.billed + old.billed).all_output / 1e6

        outlook = result(play("--max-cost", 0.3, "--dry-run"))
        assert outlook["rounds"] == 4
        assert 0.9 < outlook["win_chance"] < 1
        assert "Give the most that it may spend" in play().err
        refused = play("--max-cost", 0.05)
        assert (refused.status, billed()) == (2, 0)
        assert "$0.05" in refused.err and "cannot reach any verdict" in refused.err
        assert not (tmp_path / "out").exists()

        short = play("--max-cost", 0.3)
        assert (short.status, len(journals(tmp_path / "out"))) == (1, 2)
        assert "Revised: A round costs about $0.20 by the bills of 2 episodes. The limit of $0.30 cannot" in short.err

        needed = float(re.search(r"--max-cost of about \$([\d.]+\d)", short.err)[1])
        found = result(play("--max-cost", needed))
        assert (found["verdict"], found["rounds"]) == ("a", 2)
        assert found["spent"] == pytest.approx(billed())
        assert billed() <= needed
        assert len(list((tmp_path / "out" / "references").iterdir())) == 2 * 4 * 2

        # The baseline's bills say nothing of a new player's.
        with (tmp_path / "lab.toml").open("a") as file:
            file.write(new.toml("next", **terms))
        assert result(bench(tmp_path / "out", tmp_path / "lab.toml", "next", "old", "--dry-run"))["bills"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reference", "floor", "floor"], "Name one player or two"),
        (["reference", "steward"], "In north-v1: Unknown player 'steward'"),
        (["reference", " "], "name is empty"),
        (["reference", "--fail-if", "worse"], "needs two players"),
        (["reference", "floor", "--max-rounds", 0], "limit of rounds"),
        (["reference", "floor", "--max-cost", -1], "zero or more"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, arguments, message):
    ran = bench(tmp_path / "out", *arguments)
    assert (ran.status, (tmp_path / "out").exists()) == (2, False)
    assert message in ran.err


def test_the_suite_is_as_its_name_promises():
    """A change here needs a new name for the suite."""
    assert SUITE.name == "offworld-1"
    assert [(each.world_id, each.levels, each.first_level) for each in SUITE.worlds] == [
        ("castle-v2", (1, 2), 2),
        ("aliencastle-v2", (1, 2), 2),
        ("aliencode-v2", (1, 2, 3, 4), 3),
        ("alienlogic-v2", (1, 2, 3, 4), 3),
    ]
    for each in SUITE.worlds:
        assert worlds.load(each.world_id).resolve({})["level"] == each.first_level
        for series in make_plan([each.run(n, [1], ["human", "floor"]) for n in each.levels], {}, Key()).series:
            person, bot = series.lineups
            assert (person.conditions, series.per_world) == (bot.conditions, 1)
