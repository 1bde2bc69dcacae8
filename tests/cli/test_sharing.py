"""`report --html` and `--charts` through the command."""

import json
import subprocess
import sys

import pytest

from tests.reports.html.reading import Read
from tests.support.command import journals, lines, offworld, succeed

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    players = ("--player", "idle", "--player", "steward")
    succeed("run", "castle", *players, "--seeds", "1-3", "--turns", 7, "--jobs", 1, "--out", out)
    return out


def test_the_page_quotes_compare_and_its_plan_plays_the_same_episodes(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    episodes = json.loads(succeed("report", run, "--html", "page.html", "--json").out)["episodes"]
    page = Read((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert page.texts["h1"] == succeed("compare", run).out.splitlines()[:1]
    assert page.values("aria-label") == ["Summary", "Scores", "Paired differences by seed", "Axes", "Over the turns"]
    assert str(run.parent) not in page.source
    for episode in episodes:
        assert episode["curves"]["turn"] == [0, 5, 7]
        assert episode["curves"]["score"][-1] == episode["score"]
        assert episode["curves"]["population"][-1] == episode["axes"]["growth"]["population"]

    (tmp_path / "again.toml").write_text(*page.texts["pre"])
    succeed("run", "again.toml", "--jobs", 1)
    assert list(map(lines, journals("runs/again"))) == list(map(lines, journals(run)))


@pytest.mark.parametrize(
    ("flags", "suffix", "start"), [((), "svg", b"<?xml"), (("--chart-format", "png"), "png", b"\x89PNG")]
)
def test_each_chart_is_saved(run, tmp_path, flags, suffix, start):
    assert "Wrote 3 charts" in succeed("report", journals(run)[0], "--charts", tmp_path / "new", *flags).err
    saved = sorted((tmp_path / "new").iterdir())
    assert [path.name for path in saved] == [
        f"castle-v2-grassland-level-2-{name}.{suffix}" for name in ("axes", "curves", "scores")
    ]
    assert all(path.read_bytes().startswith(start) for path in saved)


def test_mistakes_get_a_short_message_and_harm_no_journal(run, tmp_path):
    journal = journals(run)[0]
    before = journal.read_bytes()
    for flags in [("--html", journal), ("--html", tmp_path), ("--charts", journal), ("--chart-format", "png")]:
        ran = offworld("report", journal, *flags)
        assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert journal.read_bytes() == before


def test_the_csv_has_no_curves(run, tmp_path):
    succeed("report", run, "--csv", tmp_path / "out.csv")
    assert "curves" not in (tmp_path / "out.csv").read_text()


def test_matplotlib_is_imported_only_to_draw():
    code = "import sys, offworld.reports.html.render; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
