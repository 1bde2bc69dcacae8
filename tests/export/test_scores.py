import csv
import json

import pytest

from offworld.journal.file import read_journal
from offworld.journal.state import EpisodeState
from tests.support.command import offworld, rows, succeed

SECRET = "0f3c5a7e9b1d2f4a6c8e0b2d4f6a8c1e"


class Quotes:
    async def play(self, seat):
        raise ValueError(await seat.call("probe", {"number": 1, "text": "a"}))


def published(folder, *flags):
    succeed("export", "scores", folder, *flags, "--out", folder / "scores.csv")
    with (folder / "scores.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "run lockbox --player scientist --player literalist --probes 1 --seeds 1-7",
        "run castle --seats steward,idle --turns 6 --seeds 1-7",
        "duel lockbox scientist literalist --probes 1",
    ],
)
def test_the_file_gives_the_verdicts_of_its_folder(tmp_path, monkeypatch, words):
    monkeypatch.setenv("OFFWORLD_KEY", SECRET)
    succeed(*words.split(), "--jobs", 1, "--out", tmp_path)
    sheet = published(tmp_path)
    assert [each["digest"] for each in sheet] == [row["digest"] for row in rows(tmp_path)]
    monkeypatch.delenv("OFFWORLD_KEY")
    first, second = dict.fromkeys(each["player"] for each in sheet)
    fields = ("verdict", "worlds", "difference", "low", "high", "robust")
    verdicts, leaders = [], []
    for path in (tmp_path, tmp_path / "scores.csv"):
        compared = json.loads(succeed("compare", path, "--label-a", first, "--label-b", second, "--json").out)
        verdicts.append([compared[name] for name in fields])
        leaders.append(succeed("rank", path).out.splitlines()[0])
    assert verdicts[0] == verdicts[1]
    assert leaders[0] == leaders[1]


def test_nothing_of_the_worlds_the_key_or_the_machine_is_published(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", SECRET)
    offworld("run", "lockbox", "--player=scientist", f"--player=py:{__name__}:Quotes", "--jobs", 1, "--out", tmp_path)
    assert any(
        "a holds" in (row["fault"] or "")
        for row in json.loads(succeed("report", tmp_path, "--json", "--unredacted").out)["episodes"]
    )
    sheet = published(tmp_path)
    assert sorted(each["status"] for each in sheet) == ["fault", "finished"]
    text = (tmp_path / "scores.csv").read_text()
    assert not any(secret in text for secret in (SECRET, "holds", tmp_path.name, "jsonl"))
    assert {name.partition(".")[0] for name in sheet[0] if "." in name} == {"place", "usage", "options"}


def test_a_key_that_could_be_guessed_or_cannot_be_checked_needs_a_flag(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "friday")
    succeed("run", "lockbox", "--player", "scientist", "--jobs", 1, "--out", tmp_path)
    for key, reason in (("friday", "under 20 characters"), (SECRET, "Set OFFWORLD_KEY to it")):
        monkeypatch.setenv("OFFWORLD_KEY", key)
        ran = offworld("export", "scores", tmp_path, "--out", tmp_path / "scores.csv")
        assert (ran.status, reason in ran.err, (tmp_path / "scores.csv").exists()) == (2, True, False)
    assert len(published(tmp_path, "--trust-key")) == 1


@pytest.mark.slow
def test_a_run_that_is_not_whole_is_refused(tmp_path):
    succeed(*["run", "castle", "--player", "idle", "--turns", "2", "--seeds", "1-3", "--out"], tmp_path)
    next((tmp_path / "episodes").glob("*.jsonl")).unlink()
    ran = offworld("export", "scores", tmp_path, "--out", tmp_path / "scores.csv")
    assert (ran.status, "1 planned episode never started" in ran.err) == (2, True)


def test_nothing_published_lets_a_reader_test_a_guess_at_a_world_or_path(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", SECRET)
    succeed(*["run", "castle", "--player", "idle", "--turns", "2", "--out"], tmp_path)
    (first,), (second,) = published(tmp_path), published(tmp_path)
    assert first["journal"] != second["journal"]
    records = read_journal(next((tmp_path / "episodes").glob("*.jsonl")))
    state = EpisodeState(records[0])
    for record in records[1:-1]:
        state.apply(record)
    assert first["digest"] == state.result().digest != state.episode.digest()
