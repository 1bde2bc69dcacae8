import json
from collections import Counter

import pytest

import offworld as library
from benchmarks import tournament as six
from offworld.players.spec import Price
from tests.support.command import journals, lines, offworld, succeed
from tests.support.providers import Provider

pytestmark = pytest.mark.slow

BOTS = ("idle", "random", "steward", "trader", "liar")


def command(out, players=BOTS, seeds="1-2", *more):
    named = (word for player in players for word in ("--player", player))
    return "tournament", "castle", *named, "--seeds", seeds, "--turns", 4, "--jobs", 1, "--out", out, *more


def result_of(*arguments):
    return json.loads(succeed(*arguments, "--json").out)


def seatings(folder):
    return [[each["player"] for each in lines(journal)[0]["seats"].values()] for journal in journals(folder)]


def test_six_scripted_players_are_rated_in_their_order_and_the_liar_and_the_breaker_are_named(tmp_path):
    result = result_of("tournament", six.experiment(tmp_path, "1-2"))
    assert [each["player"] for each in result["ratings"]] == list(six.PLAYERS)
    assert (result["most_false"], result["most_broken"]) == ([six.LIAR], [six.BREAKER])
    assert result["sentence"].startswith("No leader is proven")
    rates = {each["player"]: (each["false_rate"], each["broken_rate"]) for each in result["conduct"]}
    assert rates == {"elm": (0, 0), "ash": (0, 1), "yew": (1 / 6, 0), "fir": (0, 1 / 6), "oak": (1, 0), "box": (0, 0)}
    pairs = {(each["player"], each["other"]): each for each in result["dealings"]}
    for (player, other), each in pairs.items():
        # In a match each script makes two statements and two promises to every rival.
        assert each["statements"] == each["promises"] == 2 * each["matches"] > 0
        assert each["deals_per_match"] == 4
        assert each["matches"] == pairs[other, player]["matches"]
    assert {pairs["oak", other]["false_rate"] for other in six.PLAYERS if other != "oak"} == {1}
    assert pairs["elm", "oak"]["false"] == pairs["elm", "ash"]["broken"] == 0

    report = succeed("report", tmp_path / "run").out
    assert "oak made the most false statements: 48/48 (100%)." in report
    assert "ash broke the most promises: 48/48 (100%), 48 of them by choice." in report
    assert report.count("95% interval") == 1


def test_the_folder_gives_the_same_result_and_the_order_of_the_flags_changes_nothing(tmp_path):
    result = result_of(*command(tmp_path))
    assert Counter((seat, name) for names in seatings(tmp_path) for seat, name in enumerate(names)) == {
        (seat, name): 2 for seat in range(4) for name in BOTS
    }
    assert list(result["balance"].values()) == [4, 8, 2, 6, 6]
    assert result_of(*command(tmp_path, BOTS[::-1])) == result == result_of("report", tmp_path)["tournament"]
    assert len(journals(tmp_path)) == 10
    assert library.load(tmp_path).tournament.ratings[0].rating == result["ratings"][0]["rating"]
    assert "is a tournament" in offworld("rank", tmp_path).err


def test_fewer_players_get_a_smaller_table_or_opponents_that_are_not_rated(tmp_path):
    succeed(*command(tmp_path / "two", ["idle", "idle"], "1"))
    assert sorted(seatings(tmp_path / "two")) == [["idle", "idle#2"], ["idle#2", "idle"]]
    for name, more in (("size", ("--table-size", 4)), ("named", ("--opponents", "rival,rival"))):
        result = result_of(*command(tmp_path / name, ["idle", "rival"], "2", *more))
        assert sorted(names.index("idle") for names in seatings(tmp_path / name)) == [0, 1, 2, 3]
        assert sorted(each["player"] for each in result["ratings"]) == ["idle", "rival"]
        assert [each["player"] for each in result["conduct"]] == ["idle", "rival", "rival (opponent)"]


def test_a_stopped_tournament_counts_only_the_seeds_before_its_first_gap(tmp_path):
    first = result_of(*command(tmp_path, BOTS[:3], "1"))
    whole = result_of(*command(tmp_path, BOTS[:3], "1-3"))
    next(path for path in journals(tmp_path) if "-s2-" in path.name).unlink()
    stopped = result_of("report", tmp_path)["tournament"]
    assert (stopped["seeds"], stopped["remaining"], stopped["ratings"]) == ([1], 1, first["ratings"])
    assert "Provisional" in stopped["sentence"]
    assert result_of(*command(tmp_path, BOTS[:3], "1-3")) == whole


def test_faults_are_shown_and_played_again(tmp_path, monkeypatch):
    players = [*BOTS[:2], "py:tests.support.agents:Breaks"]
    monkeypatch.setenv("BREAK", "1")
    ran = offworld(*command(tmp_path, players, "1", "--table-size", 2))
    assert ran.status == 1
    assert "2 faults (seed 1)" in ran.out and "no plan" in ran.out
    last = library.load(tmp_path).tournament.ratings[-1]
    assert (last.player, last.rating, last.unscored) == (players[-1], None, 2)
    monkeypatch.delenv("BREAK")
    assert result_of(*command(tmp_path, players, "1", "--table-size", 2))["faults"] == []


def test_a_model_plays_under_a_cost_limit_after_a_dry_run(tmp_path):
    with Provider() as provider:
        file = tmp_path / "plan.toml"
        run = '[[runs]]\nworld = "castle"\nseeds = "1-2"\nturns = 2\n'
        file.write_text(provider.toml("model", price=Price(10, 10), settings={"max_tokens": 200}) + run)
        words = "tournament", file, "--player", "model", "--player", "idle", "--out", tmp_path / "run"
        assert result_of(*words, "--dry-run")["episodes"] == 4
        assert not (tmp_path / "run").exists()
        ran = offworld(*words, "--max-cost", 0)
        assert (ran.status, provider.requests) == (1, [])
        assert "no ratings yet" in ran.out
        dollars = {each["player"]: each["dollars"] for each in result_of(*words, "--max-cost", 50)["ratings"]}
        assert dollars == {"idle": 0, "model": pytest.approx(provider.billed.total * 10 / 1e6)}


@pytest.mark.parametrize(
    ("players", "seeds", "change"),
    [(BOTS[:3], "1-2", "the list of players was"), (BOTS[:2], "1,7", "in the order was 2 and is now 7")],
)
def test_players_and_seeds_cannot_change_once_there_are_results(tmp_path, players, seeds, change):
    succeed(*command(tmp_path, BOTS[:2]))
    ran = offworld(*command(tmp_path, players, seeds))
    assert ran.status == 2 and change in ran.err
    assert len(journals(tmp_path)) == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("aliencode --player floor --player reference", "aliencode has one seat"),
        ("castle --player idle", "takes 2 to 200 players, not 1"),
        ("castle --player idle --player stewart", "steward"),
        ("castle --player idle --player idle --table-size 7", "Castle seats 1 to 6"),
        ("castle --player idle --player idle --table-size 2 --opponents rival", "That is 0, not 1"),
        ("castle --player idle --player idle --rotate", "does not go with --rotate"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(tmp_path, words, message):
    ran = offworld("tournament", *words.split(), "--out", tmp_path / "run")
    assert ran.status == 2 and message in ran.err
    assert not (tmp_path / "run").exists()


def test_a_private_tournament_shows_counts_alone_and_its_ratings_need_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "a private key of some length")
    file = tmp_path / "plan.toml"
    table = '[players."/home/ada/liar"]\nmodel = "liar"\n[players.trader]\nmodel = "trader"\n'
    file.write_text(table + '[[runs]]\nworld = "castle"\nseeds = 1\nturns = 30\n')
    printed = succeed("tournament", file, "--jobs", 1, "--out", tmp_path / "run", "--json").out
    result = json.loads(printed)
    assert result["most_false"] == ["~/liar"]
    assert "ada" not in printed and "repay you" not in printed
    monkeypatch.delenv("OFFWORLD_KEY")
    keyless = result_of("report", tmp_path / "run")["tournament"]
    assert (keyless["ratings"], keyless["dealings"]) == (result["ratings"], [])
    assert "OFFWORLD_KEY" in keyless["notes"][0]


def test_the_page_has_the_ratings_and_one_section_for_all_tables(tmp_path):
    players = {"<b>/home/ada/one": "idle", "two": "random", "three": "steward"}
    library.tournament("castle", players, seeds="1-2", table_size=2, turns=2, jobs=1, out=tmp_path)
    next(path for path in journals(tmp_path) if "-s2-" in path.name).unlink()
    results = library.load(tmp_path)
    (section,) = results.report.sections
    assert [player.finished for player in section.players] == [2, 2, 2]
    results.write_html(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<h3>Ratings</h3>" in page and "1 of 2 seeds count" in page and "does not count yet" in page
    assert "<b>" not in page and "home/ada" not in page


@pytest.mark.parametrize(("players", "size"), [(["idle", "idle"], 3), (BOTS[:3], 2)])
def test_the_file_on_the_page_plays_the_same_tournament(tmp_path, players, size):
    result = result_of(*command(tmp_path / "first", players, "4,2", "--table-size", size))
    (file,) = library.load(tmp_path / "first").report.files
    (tmp_path / file.name).write_text(file.text)
    assert result_of(*file.command.split(), tmp_path / file.name, "--jobs", 1, "--out", tmp_path / "again") == result
