"""Folders that were copied, merged, saved by an editor or damaged."""

import json
import shutil
from codecs import BOM_UTF8

import pytest

from tests.support.command import journals, offworld, rows, succeed
from tests.support.providers import Provider, Reply

pytestmark = pytest.mark.slow

AGENT = "py:tests.support.agents:Waiter"


def run(folder, *flags, seeds="1-3"):
    players = flags or ("--player", "idle", "--player", "steward")
    return offworld("run", "castle", *players, "--turns", 4, "--seeds", seeds, "--jobs", 1, "--out", folder)


def report(folder):
    return json.loads(succeed("report", folder, "--json").out)


def files(folder):
    return {path.name: path.read_bytes() for path in journals(folder)}


def first_lines(journal, count):
    return b"".join(journal.read_bytes().splitlines(keepends=True)[:count])


def stoppings(folder):
    return {row["place"] and row["place"]["stopping"] for row in rows(folder)}


@pytest.fixture
def folder(tmp_path):
    assert run(tmp_path / "run").status == 0
    return tmp_path / "run"


@pytest.fixture
def provider(monkeypatch):
    with Provider("chat") as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        yield provider


@pytest.mark.parametrize("name", ["{} (1).jsonl", "{} - Copy.jsonl", "Copy of {}.jsonl"])
@pytest.mark.parametrize("lines", [None, 3], ids=["whole", "stale"])
def test_a_copy_of_a_journal_counts_once_and_is_not_played(folder, name, lines):
    clean, journal = report(folder), journals(folder)[0]
    journal.with_name(name.format(journal.stem)).write_bytes(first_lines(journal, lines))
    before = files(folder)
    assert report(folder) == clean
    assert f"is a copy of {journal.name}, and counts once" in succeed("compare", folder).err
    assert run(folder).status == 0
    assert files(folder) == before


def test_of_two_unfinished_copies_the_longer_is_resumed_and_no_reply_is_paid_for_twice(tmp_path, provider):
    flags = "--player", provider.player, "--no-skill", "--price", "input=1000,output=1000"
    assert run(tmp_path, *flags, seeds=1).status == 0
    (journal,), requests, cost = journals(tmp_path), len(provider.requests), rows(tmp_path)[0]["dollars"]
    lines = len(journal.read_bytes().splitlines())
    journal.with_name("backup.jsonl").write_bytes(first_lines(journal, lines - 1))
    journal.write_bytes(first_lines(journal, lines // 2))
    assert run(tmp_path, *flags, seeds=1).status == 0
    assert len(provider.requests) == requests
    assert [(row["status"], row["dollars"]) for row in rows(tmp_path)] == [("finished", cost)]


def test_a_second_play_of_an_episode_is_named_and_gives_no_second_score(tmp_path, provider):
    provider.script = {1: Reply(text="Hm.")}
    for name in ("first", "second"):
        assert run(tmp_path / name, "--player", provider.player, "--no-skill", seeds=1).status == 0
    (journal,), (other,) = journals(tmp_path / "first"), journals(tmp_path / "second")
    shutil.copy(other, journal.with_name("again.jsonl"))
    assert [row["journal"] for row in rows(tmp_path / "first")] == [str(journal)]
    assert "again.jsonl is another play" in succeed("report", tmp_path / "first").err


def experiment(folder, delay, seeds):
    file = folder.with_suffix(".toml")
    player = f'[players.me]\nmodel = "{AGENT}"\nsettings = {{ delay = {delay} }}'
    file.write_text(f'{player}\n[[runs]]\nworld = "castle"\nseeds = "{seeds}"\nturns = 2\nskill = false')
    succeed("run", file, "--out", folder, "--jobs", 1)


@pytest.mark.parametrize("seeds", ["1-2", "3-4"])
def test_merged_folders_keep_different_players_of_one_name_apart(tmp_path, seeds):
    experiment(tmp_path / "a", 0, "1-2")
    experiment(tmp_path / "b", 0.001, seeds)
    for journal in journals(tmp_path / "b"):
        shutil.copy(journal, tmp_path / "a" / "episodes" / f"{journal.stem} (1).jsonl")
    (summary,) = report(tmp_path / "a")["summaries"]
    assert [(player["player"][:10], player["finished"]) for player in summary["players"]] == [("me (setup ", 2)] * 2
    assert "me stands for different players" in succeed("report", tmp_path / "a").err


def test_seeds_merged_from_another_folder_were_not_fixed_beforehand(folder, tmp_path):
    assert run(tmp_path / "more", seeds="4-5").status == 0
    assert stoppings(folder) == {None}
    shutil.copytree(tmp_path / "more" / "episodes", folder / "episodes", dirs_exist_ok=True)
    assert len(rows(folder)) == 10
    assert stoppings(folder) == {"extended"}


def test_another_model_behind_the_same_address_is_another_player(tmp_path, provider):
    name = provider.player
    for seeds, provider.served in (("1-2", "monday"), ("1-3", "tuesday")):
        ran = run(tmp_path, "--player", name, "--no-skill", seeds=seeds)
    assert "kept apart: served by monday; served by tuesday" in ran.err
    players = [(row["seed"], row["player"].removeprefix(name)) for row in rows(tmp_path)]
    assert players == [(1, " (served by monday)"), (2, " (served by monday)"), (3, " (served by tuesday)")]


def test_byte_order_marks_change_nothing(folder):
    clean = report(folder)
    for path in (*journals(folder), folder / "plan.json", folder / "tracks.json"):
        path.write_bytes(BOM_UTF8 + path.read_bytes())
    assert report(folder) == clean
    succeed("replay", folder)


@pytest.mark.parametrize("text", [b"", b"notes", b'{"messages": []}', b'{"a": 1}\n{"a": 2}\n', b"\xff\xfe\x00"])
def test_a_stray_file_is_passed_over_and_never_touched(folder, text):
    clean = report(folder)
    (folder / "episodes" / "chats.jsonl").write_bytes(text)
    (folder / "episodes" / "folder.jsonl").mkdir()
    assert report(folder) == clean
    assert run(folder, seeds="1-4").status == 0
    succeed("replay", folder)
    assert (folder / "episodes" / "chats.jsonl").read_bytes() == text


@pytest.mark.parametrize(
    ("damage", "status"),
    [
        (lambda data: data.replace(b'"scores":{"c1":', b'"scores":{"c1":9'), ["fault"]),
        (lambda data: data[: len(data) // 2] + b"\n" + data[len(data) // 2 + 99 : -300], ["fault"]),
        (lambda data: data.replace(b'"seed":1', b'"seed":7'), []),
        (lambda data: data.decode().encode("utf-16"), []),
        (lambda data: b"something else", []),
    ],
    ids=["score", "torn in the middle", "header", "UTF-16", "overwritten"],
)
def test_a_damaged_journal_costs_its_own_score_alone_and_is_left_as_it_is(folder, damage, status):
    journal = journals(folder)[0]
    journal.write_bytes(damaged := damage(journal.read_bytes()))
    found = report(folder)
    assert sorted(row["status"] for row in found["episodes"]) == status + ["finished"] * 5
    assert found["unstarted"] == 1 - len(status)
    assert stoppings(folder) != {None}
    assert journal.name in succeed("compare", folder).err
    assert offworld("replay", folder).status == 1

    ran = run(folder, seeds="1-4")
    assert ran.status == 1
    assert f"Restore {journal}, or move it out" in ran.err
    assert journal.read_bytes() == damaged
    assert len(journals(folder)) == 8
    journal.unlink()
    assert run(folder, seeds="1-4").status == 0


def test_an_emptied_journal_counts_as_not_started(folder):
    journal = journals(folder)[0]
    whole = journal.read_bytes()
    journal.write_bytes(b"")
    assert report(folder)["unstarted"] == 1
    assert "Provisional" in succeed("compare", folder).out
    assert run(folder).status == 0
    assert journal.read_bytes() == whole


@pytest.mark.parametrize("text", [None, "", "[{", "{}"])
def test_without_its_tracks_a_folder_opens_and_claims_no_fixed_number_of_seeds(folder, text):
    histories = folder / "tracks.json"
    histories.unlink() if text is None else histories.write_text(text)
    assert stoppings(folder) == {"extended"}
    assert run(folder).status == 0
    assert stoppings(folder) == {"extended"}


def test_an_empty_plan_is_named_and_written_again(folder):
    clean = report(folder)
    (folder / "plan.json").write_text("")
    assert "plan.json" in succeed("compare", folder).err
    assert run(folder).status == 0
    assert (report(folder), succeed("report", folder).err) == (clean, "")


@pytest.mark.parametrize("lines", [0, 3], ids=["not started", "unfinished"])
def test_a_run_that_is_stopped_or_still_going_has_no_fixed_number_of_seeds(folder, lines):
    journal = journals(folder)[-1]
    journal.write_bytes(first_lines(journal, lines)) if lines else journal.unlink()
    assert "extended" in stoppings(folder)
    assert run(folder).status == 0
    assert stoppings(folder) == {None}


def test_a_damaged_reference_is_played_again(tmp_path):
    assert run(tmp_path, "--player", "steward", "--skill", seeds=1).status == 0
    clean = report(tmp_path)
    next((tmp_path / "references").iterdir()).write_text("?\n")
    assert rows(tmp_path)[0]["score_at_0"] is None or rows(tmp_path)[0]["score_at_100"] is None
    succeed("report", tmp_path, "--skill")
    assert report(tmp_path) == clean


def test_shared_matches_that_were_begun_as_listed_are_not_played_again_in_other_seats(tmp_path):
    assert run(tmp_path, "--seats", "idle,steward", "--no-rotate", seeds="1-2").status == 0
    for _ in range(2):
        assert run(tmp_path, "--seats", "idle,steward", seeds="1-4").status == 0
    assert [row["seat"] for row in rows(tmp_path) if row["player"] == "idle"] == ["c1", "c1", "c1", "c2"]
    assert report(tmp_path)["unstarted"] == 0
