"""Journals that earlier versions wrote keep opening. `docs/reference/journal-format.md` says how."""

import asyncio
import json
import shutil
from contextlib import aclosing

import pytest

from offworld.journal.file import read_header
from offworld.players.cost_limit import CostLimit
from offworld.runner.episode import EpisodeRunner
from offworld.runner.roster import Roster
from offworld.runner.table import open_table
from tests.journals import fixtures
from tests.support.command import journals, lines, succeed
from tests.support.providers import Provider


def expected(folder):
    return json.loads((folder / fixtures.EXPECTED).read_text())


def each_kept(*names):
    """Of every version. The command that is kept with a run names its world without one."""
    folders = [folder for folder in fixtures.kept() if not names or folder.name in names]
    return pytest.mark.parametrize("kept", folders, ids=lambda folder: str(folder.relative_to(fixtures.ROOT)))


def test_the_current_format_has_journals_of_every_world_version():
    missing = [str(each.folder) for each in fixtures.wanted() if each.folder not in fixtures.kept()]
    assert not missing, "Write them with: uv run python -m tests.journals.fixtures"


@pytest.mark.slow
@each_kept()
def test_kept_journals_report_and_replay_as_they_did(kept):
    for journal in journals(kept):
        header = lines(journal)[0]
        assert (f"format-{header['format']}", header["conditions"]["world_id"]) == kept.parts[-3:-1]
    assert fixtures.facts(kept) == expected(kept)["rows"]
    succeed("replay", kept)


@each_kept("unfinished")
def test_an_unfinished_run_resumes_to_the_result_that_it_would_have_had(tmp_path, kept):
    folder = shutil.copytree(kept, tmp_path / "run")
    (journal,) = journals(folder)
    before = lines(journal)
    assert [row["status"] for row in fixtures.facts(folder)] == ["unfinished"]
    succeed(*expected(folder)["command"], "--out", folder)
    assert lines(journal)[: len(before)] == before
    assert fixtures.facts(folder) == expected(folder)["resumed"]


@each_kept("model", "copies")
def test_a_model_goes_on_from_its_kept_messages(tmp_path, kept):
    (whole,) = journals(kept)
    responses = [at for at, line in enumerate(lines(whole)) if line.get("message", {}).get("role") == "response"]
    assert any("branch" in lines(whole)[at] for at in responses) == (kept.name == "copies")
    journal = tmp_path / whole.name
    journal.write_bytes(b"".join(whole.read_bytes().splitlines(keepends=True)[: responses[-2]]))
    header = read_header(journal)

    # The server that the header names is long gone, so the command would refuse this one as another player.
    async def resume(provider):
        specs = {assignment.player: provider.spec() for assignment in header.seats.values() if assignment.evaluated}
        async with aclosing(Roster(specs, capped=False)) as roster:
            with open_table(journal, header) as table:
                return await EpisodeRunner(table, roster.players(header, CostLimit(None))).play()

    with Provider(policy=fixtures.play_any) as provider:
        assert asyncio.run(resume(provider)) == "finished"
    # One copy's guess cannot be read, so today it is asked for twice more.
    assert len(provider.requests) == (4 if kept.name == "copies" else 2) and not provider.rejections
    assert lines(journal)[-1]["digest"] == lines(whole)[-1]["digest"]


def test_writing_adds_what_is_missing_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(fixtures, "ROOT", tmp_path)
    *present, missing = fixtures.wanted()
    for fixture in present:
        fixture.folder.mkdir(parents=True)
    fixtures.main()
    assert fixtures.kept() == [missing.folder]
    assert not any(any(fixture.folder.iterdir()) for fixture in present)
