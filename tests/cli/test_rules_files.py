import tomllib

import pytest

from offworld.planning.layout import stored_plan
from offworld.reports.html.rerun import experiment_files, given_names
from tests.support.command import journals, lines, offworld, rows, succeed

pytestmark = pytest.mark.slow

CHEAP = "[costs.monument]\nwood = 30\nstone = 30\nore = 10\ntools = 6\ninfluence = 20\n"
LINE = (
    "costs.monument.influence = 20, costs.monument.ore = 10, costs.monument.stone = 30, costs.monument.tools = 6, "
    "costs.monument.wood = 30"
)
RUN = ("run", "castle-v1", "--player", "builder", "--turns", 14, "--seeds", "1-2", "--jobs", 1)


@pytest.fixture
def cheap(tmp_path):
    """As Windows saves it."""
    path = tmp_path / "cheap.toml"
    path.write_bytes(CHEAP.replace("\n", "\r\n").encode("utf-8-sig"))
    return path


@pytest.fixture
def played(tmp_path, cheap):
    succeed(*RUN, "--rules", cheap, "--out", tmp_path / "cheap")
    return tmp_path / "cheap"


def test_the_journal_holds_the_changes_and_replays_without_the_file(played, cheap):
    cheap.unlink()
    assert lines(journals(played)[0])[0]["conditions"]["options"]["rules"] == LINE
    assert [row["axes"]["prosperity"]["monument"] for row in rows(played)] == [1, 1]
    succeed("replay", played)


def test_results_under_other_rules_are_neither_resumed_nor_paired(played, tmp_path):
    refused = offworld(*RUN, "--out", played)
    assert refused.status == 2 and "rules was costs.monument" in refused.err
    succeed(*RUN, "--out", tmp_path / "standard")
    unpaired = offworld("compare", played, tmp_path / "standard")
    assert unpaired.status == 2 and "rules costs.monument" in unpaired.err


def test_a_spreadsheet_keeps_the_rules(played, tmp_path):
    succeed("report", played, "--csv", tmp_path / "cheap.csv")
    assert "changed rules" in succeed("compare", played, tmp_path / "cheap.csv").out


@pytest.mark.parametrize("rules", ['rules = "cheap.toml"', f'rules = "{LINE}"', CHEAP.replace("[", "[runs.rules.")])
def test_an_experiment_names_a_file_beside_it_or_holds_the_changes(played, tmp_path, rules):
    experiment = tmp_path / "experiment.toml"
    experiment.write_text(f'[[runs]]\nworld = "castle-v1"\nplayer = "builder"\nturns = 14\nseeds = "1-2"\n{rules}')
    succeed("run", experiment, "--out", tmp_path / "again", "--jobs", 1)
    assert [row["digest"] for row in rows(tmp_path / "again")] == [row["digest"] for row in rows(played)]


def test_the_plan_on_the_shared_page_holds_the_changes(played):
    headers = list(stored_plan(played).episodes())
    (file,) = experiment_files(headers, {name: name for name in given_names(headers)})
    assert tomllib.loads(file.text)["runs"][0]["rules"] == LINE


@pytest.mark.parametrize(
    ("content", "told"), [(None, "Cannot read"), ("reach 3", "not valid TOML"), ("reach = 0", "reach must be")]
)
def test_a_bad_file_is_refused_before_anything_is_written(tmp_path, content, told):
    if content:
        (tmp_path / "rules.toml").write_text(content)
    ran = offworld(*RUN, "--rules", tmp_path / "rules.toml", "--out", tmp_path / "out")
    assert ran.status == 2 and told in ran.err
    assert not (tmp_path / "out").exists()
