import pytest

from tests.support.command import journals, rows, succeed

pytestmark = pytest.mark.slow

AGENTS = "py:tests.support.lockbox:"
SHORT = "--rounds", 2, "--tasks", 4


@pytest.mark.parametrize("agent", ["Careful", "Copyable", "KeepsSeat", "Recovering"])
def test_a_resume_from_any_line_gives_the_score_of_an_unbroken_run(run, tmp_path, agent):
    run("--player", AGENTS + agent, *SHORT)
    (journal,) = journals(tmp_path)
    whole, (unbroken,) = journal.read_bytes().splitlines(keepends=True), rows(tmp_path)
    assert unbroken["score"] > unbroken["floor"]
    for kept in range(3, len(whole)):
        journal.write_bytes(b"".join(whole[:kept]))
        run("--player", AGENTS + agent, *SHORT)
        assert journal.read_bytes().startswith(b"".join(whole[:kept]))
        assert rows(tmp_path)[0]["milestones"] == unbroken["milestones"], kept
    succeed("replay", tmp_path)


def test_a_player_that_cannot_recover_is_a_fault_and_not_a_low_score(run, tmp_path):
    run("--player", AGENTS + "Erratic", *SHORT)
    (journal,) = journals(tmp_path)
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-6]))
    assert "async def resume" in run("--player", AGENTS + "Erratic", *SHORT, status=1).err
    assert rows(tmp_path)[0]["score"] is None
