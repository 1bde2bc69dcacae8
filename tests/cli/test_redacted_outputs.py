"""Whatever `report`, `compare` and `rank` write for passing on."""

import json
import resource
import signal
from pathlib import Path

import msgspec
import pytest

from offworld.api.reading import loading
from tests.support.command import journals, offworld, rows, succeed

OLD, NEW = "cmd:/home/alice/old/agent --token hunter2", "cmd:/home/alice/new/agent --token hunter2"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    players = ("--player", "idle", "--player", "steward")
    succeed("run", "castle", *players, "--seeds", "1-8", "--turns", 7, "--jobs", 1, "--out", out)
    return out


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    out = tmp_path_factory.mktemp("private")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OFFWORLD_KEY", "a long and private key")
        players = ("--player", "scientist", "--player", "literalist")
        succeed("run", "aliencode", *players, "--tasks", 3, "--rounds", 1, "--seeds", "1-2", "--jobs", 1, "--out", out)
    return out


def change_rows(monkeypatch, folder, change):
    run = loading.read_run(folder)
    run = run._replace(rows=[msgspec.structs.replace(row, **change(n, row)) for n, row in enumerate(run.rows)])
    monkeypatch.setattr(loading, "read_run", lambda *_: run)


@pytest.fixture
def agents(run, monkeypatch):
    """The run, as if two commands had played it."""
    names = {"idle": OLD, "steward": NEW}
    fault = {"status": "fault", "score": None, "fault": "No /home/alice/x.txt for bare-secret-value"}
    monkeypatch.setenv("LAB_KEY", "bare-secret-value")
    change_rows(
        monkeypatch, run, lambda n, row: dict.fromkeys(("player", "model"), names[row.player]) | ({} if n else fault)
    )
    return run


def outputs(folder, into, page=True):
    into.mkdir()
    shared = ("--html", into / "page.html", "--charts", into) if page else ()
    printed = [succeed("report", folder, "--json", "--csv", into / "rows.csv", *shared).out]
    printed += [succeed(command, folder, "--json").out for command in ("compare", "rank")]
    return "".join(printed + [path.read_text() for path in into.iterdir()])


def test_no_output_holds_a_secret_or_a_users_folder(agents, tmp_path):
    succeed("export", "scores", agents, "--out", tmp_path / "scores.csv")
    written = outputs(agents, tmp_path / "out", page=False) + (tmp_path / "scores.csv").read_text()
    assert [word for word in ("alice", "hunter2", "bare-secret-value") if word in written] == []
    assert str(agents) not in (tmp_path / "out" / "rows.csv").read_text()
    assert "No ~/x.txt for REDACTED" in [row["fault"] for row in rows(agents)]
    assert OLD in succeed("report", agents, "--json", "--unredacted").out


def test_labels_match_the_true_names_and_the_verdict_keeps_the_two_apart(agents):
    verdict = json.loads(succeed("compare", agents, "--label-a", NEW, "--label-b", OLD, "--json").out)
    shown = "cmd:.../agent --token REDACTED"
    assert (verdict["label_a"], verdict["label_b"]) == (shown, f"{shown} (2)")
    assert f"{shown} (2)" in verdict["sentence"]


def test_a_redacted_sheet_gives_the_verdict_of_its_folder(agents, tmp_path):
    succeed("report", agents, "--csv", tmp_path / "rows.csv")
    folder, sheet = (
        json.loads(succeed("compare", path, "--label-a", NEW, "--label-b", OLD, "--json").out)
        for path in (agents, tmp_path / "rows.csv")
    )
    assert folder["difference"]
    keys = "verdict", "worlds", "difference", "low", "high"
    assert [sheet[key] for key in keys] == [folder[key] for key in keys]


def test_a_script_finds_each_journal_without_learning_the_users_name(run, agents, monkeypatch):
    monkeypatch.setenv("HOME", str(run.parent))
    for here in (run, run / "episodes", Path(__file__).parent):
        monkeypatch.chdir(here)
        shown = [Path(row["journal"]) for row in rows(run)]
        assert not any(run.parent.name in str(path) or "steward" in path.name for path in shown)
        found = [each.resolve() for path in shown for each in path.expanduser().parent.glob(path.name)]
        assert sorted(found) == journals(run)


@pytest.mark.slow
def test_no_output_names_a_private_worlds_rules(private, tmp_path, monkeypatch):
    true = json.loads(succeed("report", private, "--json", "--unredacted").out)
    altered = {rule["id"] for row in true["episodes"] for rule in row["rules"]}
    assert len(altered) > 3
    assert json.loads(succeed("report", private, "--json").out)["summaries"] == true["summaries"]
    written = outputs(private, tmp_path / "scored")
    assert not list((tmp_path / "scored").glob("*-rules.svg"))

    fault = {"status": "fault", "score": None, "fault": f"KeyError: {' '.join(altered)}"}
    change_rows(monkeypatch, private, lambda index, _row: {} if index else fault)
    written += outputs(private, tmp_path / "faulted")
    assert [rule for rule in altered if rule in written] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [("report", "--csv", "x.csv"), ("report", "--html", "x.html"), ("export", "scores", "--out", "x.csv")]
)
def test_a_full_disk_leaves_the_earlier_file_whole(run, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    succeed(*words, run)
    before = Path(words[-1]).read_bytes()
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        ran = offworld(*words, run)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (ran.status, f"Cannot write {words[-1]}" in ran.err) == (2, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_no_chart_is_replaced_unless_all_can_be(run, tmp_path):
    first = tmp_path / "castle-v2-grassland-level-2-scores.svg"
    first.write_text("earlier")
    (tmp_path / "castle-v2-grassland-level-2-curves.svg").mkdir()
    assert offworld("report", run, "--charts", tmp_path).status == 2
    assert (first.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)
