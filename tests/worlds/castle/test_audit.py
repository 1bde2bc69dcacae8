import json
from functools import partial

import pytest
from msgspec.structs import replace

from benchmarks.castle_matches import CASTLE, played
from offworld.core.streams import Stream
from offworld.worlds.castle.audit import ablation, cycle_runner, dominance, early_wins, loops
from offworld.worlds.castle.audit.ablation import EXPERIMENTS
from offworld.worlds.castle.audit.strategy import MECHANICS, SPACE, STEWARD, Strategy, mutate
from offworld.worlds.castle.audit.trials import Game, Lab, Trial
from offworld.worlds.castle.engine.score import composite
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.rules.standard import STANDARD
from tests.support.command import offworld
from tests.worlds.castle.drawn_rules import drawn_changes

pytestmark = pytest.mark.slow

CHEAP = "costs.monument = {wood = 30, stone = 30, ore = 12, tools = 6, influence = 20}"
USUAL = CASTLE.default_opponents


def one_by_one(work, tasks):
    return list(map(work, tasks))


def lab(changes="", rules=STANDARD, spread=one_by_one):
    return Lab(Game(change_rules(rules, changes).rules, CASTLE.id), USUAL, 1, spread)


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for module, budgets in {
        early_wins: {"_BROOD": 12, "_GENERATIONS": 2},
        dominance: {"_BROOD": 2, "_GENERATIONS": 1, "_TRAINING_WORLDS": 1, "_FINAL_WORLDS": 6},
        loops: {"_WALKS_PER_OPENING": 1, "_RELATIONS": ("contacted",)},
    }.items():
        for name, value in budgets.items():
            monkeypatch.setattr(module, name, value)


def test_the_default_strategy_scores_as_the_steward_does_in_a_run():
    seats = played(("raider", "steward", "steward", "trader"), 2).seats
    assert lab().game.scores(Trial((STEWARD, *USUAL), "grassland", 2)) == [
        seats[seat].score for seat in ("c2", "c3", "c4", "c1")
    ]


def test_a_cheap_monument_is_won_early_and_the_win_can_be_played_again():
    inquiry, quickest = early_wins.seek_early_wins(lab(CHEAP))
    assert 12 <= inquiry.facts["earliest_monument"] <= 20
    assert [finding.kind for finding in inquiry.findings] == ["early_win"]
    (win,) = (each for each in inquiry.facts["early_wins"]["earliest"] if each["opponents"] == USUAL)
    state, seats = lab(CHEAP).game.play(Trial((quickest, *USUAL), win["scenario"], win["seed"]))
    assert (state.monument_builder, state.turn) == (seats[0], win["turn"])


def test_the_standard_monument_is_won_but_not_early():
    inquiry, _ = early_wins.seek_early_wins(lab())
    assert inquiry.facts["earliest_monument"] >= 35 and not inquiry.findings


def test_the_standard_rules_have_no_loop():
    inquiry = loops.seek_loops(lab())
    assert inquiry.facts["loops"]["cycles"] > 100 and not inquiry.findings


def test_planted_loops_are_found_whether_they_take_one_colony_or_two():
    inquiry = loops.seek_loops(lab("dealings.road_loss_percent = -1, costs.market = {wood = 0, stone = 0}"))
    found = {tuple(each["steps"]): each["goods"] for each in inquiry.facts["loops"]["found"]}
    assert found[("c1 build market", "c1 demolish")] == {"influence": 2}
    assert found[("c1 give food", "c2 accept")] == {"food": 1}
    assert {finding.kind for finding in inquiry.findings} == {"loop"}


def test_a_score_that_counts_deeds_is_a_loop(monkeypatch):
    monkeypatch.setattr(cycle_runner, "composite", lambda rules, colony: composite(rules, colony) + colony.tally.trades)
    found = loops.seek_loops(lab()).facts["loops"]["found"]
    assert (found[0]["steps"], found[0]["score"]) == (["c1 give food", "c2 accept"], 2)


@pytest.mark.parametrize(("changes", "dominant"), [(CHEAP, "monument"), ("", None)])
def test_dominance(changes, dominant):
    inquiry = dominance.seek_dominance(lab(changes), Strategy(rush_from=1, by_hand=10, first_camps=0))
    assert inquiry.facts["dominance"]["dominant"] == dominant
    assert len(inquiry.findings) == bool(dominant)


USES = {
    "scouts": lambda colony: colony.tally.scouts,
    "outposts": lambda colony: colony.tally.outposts,
    "warehouse": lambda colony: colony.estate.count["warehouse"],
    "clinic": lambda colony: colony.estate.count["clinic"],
    "defence": lambda colony: colony.estate.count["barracks"] + (colony.policies["military_posture"] == "defensive"),
    "dousing": lambda colony: colony.tally.doused,
    "repair": lambda colony: colony.tally.repairs,
    "trade": lambda colony: colony.tally.trades + colony.tally.offers,
    "alliance": lambda colony: colony.tally.alliances,
}


@pytest.mark.parametrize("mechanic", MECHANICS)
def test_one_arm_uses_the_mechanic_and_the_other_never_does(mechanic):
    scenario, _, strategy, opponents, _ = EXPERIMENTS[mechanic]

    def uses(arm):
        games = (lab().game.play(Trial((arm, *(opponents or USUAL)), scenario, world)) for world in (1, 2))
        return sum(USES[mechanic](state.colonies[seats[0]]) for state, seats in games)

    assert uses(strategy) > 0 == uses(replace(strategy, forgone=frozenset({mechanic})))


def test_a_clinic_pays_unless_it_heals_nobody():
    clinic = {"clinic": EXPERIMENTS["clinic"]._replace(worlds=10)}
    assert not ablation.weigh_mechanics(lab(), clinic).findings
    inquiry = ablation.weigh_mechanics(lab("people.clinic_heals = 0"), clinic)
    assert [each["scenario"] for each in inquiry.facts["mechanics"]] == ["snow", "grassland", "desert"]
    assert [(finding.kind, "clinic" in finding.text) for finding in inquiry.findings] == [("never_pays", True)]


@pytest.mark.parametrize("seed", range(12))
def test_any_strategy_and_any_cycle_play_under_any_accepted_rules(seed):
    stream = Stream(seed, "audit")
    game = lab(drawn_changes(stream)).game
    strategies = tuple(mutate(STEWARD, SPACE, stream, len(SPACE)) for _ in range(4))
    state, _ = game.play(Trial(strategies, "procedural", seed), last_turn=40)
    assert state.ending or state.turn == 41
    runner = cycle_runner.CycleRunner(game.rules, "contacted")
    runner.reset()
    for _ in range(6):
        runner.take(loops._any_step(game.rules, stream))
    assert all(min(colony.stock.values()) > 0 for colony in runner._state.living)


def test_the_command_gives_the_same_json_on_any_number_of_cores(monkeypatch, tmp_path):
    monkeypatch.setattr(ablation, "EXPERIMENTS", {"scouts": EXPERIMENTS["scouts"]._replace(worlds=2)})
    (tmp_path / "cheap.toml").write_text(
        f"{CHEAP}\n" + "".join(f"scenarios.{each}.turns = 24\n" for each in STANDARD.scenarios)
    )
    audit = partial(offworld, "audit", "castle-v1", "--rules", tmp_path / "cheap.toml", "--json")
    one, two = audit("--jobs", 1), audit("--jobs", 2, "--strict")
    assert (one.status, two.status, one.out) == (0, 1, two.out)
    document = json.loads(one.out)
    assert document["earliest_monument"] <= 20
    assert document["findings"][0]["kind"] == "early_win"


def test_a_world_without_an_audit_is_refused():
    ran = offworld("audit", "aliencode")
    assert ran.status == 2 and "has no audit" in ran.err
