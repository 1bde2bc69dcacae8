"""The failure rate counts a player's own slips in what is scored, and nothing else."""

import pytest

from offworld import worlds
from offworld.core.episode import Branch, Failures
from offworld.core.streams import Key
from offworld.journal.file import read_header
from offworld.runner.table import open_table
from offworld.worlds.aliencastle.catalogue.work import KINDS
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.hidden_rules import Law, laws_of
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.moves import Build, Scout
from offworld.worlds.castle.rules.standard import STANDARD
from tests.support.command import journals, rows, succeed

WORLD = worlds.load("aliencastle-v1")


@pytest.fixture
def failure_rate(tmp_path):
    """Seats `act` in place of the player of a run with these flags."""

    def failure_rate(act, *flags):
        succeed("run", *flags, "--player", "py:tests.support.lockbox:Copyable", "--out", tmp_path / "a", "--jobs", 1)
        with open_table(tmp_path / "b.jsonl", read_header(journals(tmp_path / "a")[0])) as table:
            while waiting := table.episode.waiting():
                act(table, waiting[0])
            table.finish()
        succeed("replay", tmp_path / "b.jsonl")
        return rows(tmp_path / "b.jsonl")[0]["failure_rate"]

    return failure_rate


def assignment(slips_in, slip):
    def act(table, branch):
        if branch.parent is None:
            return table.call(branch, "end_round", {"round": 1})
        task = branch.name.split("/")[1]
        if slips_in(branch.name):
            return slip(table, branch, task)
        return table.call(branch, "answer", {"task": task, "text": "a=1" if task == "rules" else "0"})

    return act


SLIPS = {
    "unreadable": lambda table, branch, task: table.call(branch, "answer", {"task": task, "text": "what?"}),
    "prose": lambda table, branch, task: table.skip(branch, "prose"),
    "malformed": lambda table, branch, task: (table.call(branch, "answer", {}), table.skip(branch, "stalled")),
}
LOCKBOX = ("lockbox", "--rounds", 1)


@pytest.mark.slow
@pytest.mark.parametrize("slip", SLIPS)
def test_earlier_milestones_and_rule_reports_do_not_count(failure_rate, slip):
    assert failure_rate(assignment(lambda name: name.startswith("m0") or "rules" in name, SLIPS[slip]), *LOCKBOX) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("slip", "rate"), [("unreadable", 1 / 11), ("prose", 1 / 11), ("malformed", 2 / 12)])
def test_the_scored_exam_counts_and_no_other_dilutes_it(failure_rate, slip, rate):
    assert failure_rate(assignment("m1/t1/1".__eq__, SLIPS[slip]), *LOCKBOX) == rate


@pytest.mark.parametrize("text", ["", "I do not know."])
def test_giving_up_is_no_failure(failure_rate, text):
    give_up = assignment(bool, lambda table, branch, task: table.call(branch, "answer", {"task": task, "text": text}))
    assert failure_rate(give_up, *LOCKBOX) == 0


def failures(kind, change, move, monkeypatch, arm="explore"):
    (kind,) = (each for each in KINDS if each.id == kind)
    examiner = CastleExaminer(WORLD.catalogue, laws_of(STANDARD, [Law(kind, kind.changes[change], True)]), 1)
    monkeypatch.setattr(WORLD, "examiner", lambda seed, split, level: examiner)
    episode = WORLD.start(Key().seed(WORLD.id, 1), WORLD.resolve({"exam": "none", "turns": 2, "arm": arm}), 1)
    state = episode.match.state
    while episode.waiting():
        episode.submit(Branch("c1"), move(state, state.colonies["c1"]))
    outcome = episode.outcome().seats["c1"]
    return outcome.refused, outcome.failures


def free_cells(state, colony, within):
    cells = within & colony.chart.known & ~colony.chart.taken & ~colony.estate.cells
    return [state.grid.xy(cell) for cell in cells_in(cells)]


def test_obeying_the_shown_rulebook_is_no_failure_unless_the_true_one_was_shown(monkeypatch):
    # The stone pays for four houses by the rulebook, and in truth for two. No rulebook allows the scout.
    def houses(state, colony):
        return [*(Build("house", *cell) for cell in free_cells(state, colony, colony.estate.reach)[:2]), Scout(-1, 0)]

    assert failures("cost-material", 0, houses, monkeypatch) == (4, Failures(6, 2))
    assert failures("cost-material", 0, houses, monkeypatch, "open-before") == (4, Failures(6, 4))


def test_nor_is_trusting_its_reach(monkeypatch):
    def far_farm(state, colony):
        return [Build("farm", *free_cells(state, colony, state.grid.discs[5][colony.home] & ~colony.estate.reach)[0])]

    assert failures("reach-size", 0, far_farm, monkeypatch) == (2, Failures(2, 0))
