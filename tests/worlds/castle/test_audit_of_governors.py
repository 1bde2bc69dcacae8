import json
from statistics import fmean

import pytest

from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.audit import ablation, dominance, early_wins, exploits, loops, schemers, steps
from offworld.worlds.castle.audit.cycle_runner import CycleRunner
from offworld.worlds.castle.audit.fixed_strategies import Find, best_fixed_strategies
from offworld.worlds.castle.audit.governed import TRADER, any_governor
from offworld.worlds.castle.audit.trials import Trial
from offworld.worlds.castle.engine.pacts import Attack
from offworld.worlds.castle.engine.phases import settlement
from offworld.worlds.castle.governors.strategy import SETTINGS
from offworld.worlds.castle.rules.changes import change_rules
from tests.support.command import offworld, rows, succeed
from tests.worlds.castle.drawn_rules import drawn_changes

pytestmark = pytest.mark.slow

CHEAP = "costs.monument = {wood = 2, stone = 2, ore = 0, tools = 0, influence = 0}, stages.count = 2"


def one_by_one(work, tasks):
    return list(map(work, tasks))


def lab(rules=None, spread=one_by_one):
    return WORLD.lab(WORLD.resolve({"rules": rules}), spread)


def by_formula(score, played):
    """Scores each trial without playing it."""

    def spread(_work, trials):
        played.extend(trials)
        return [[score(trial.players[0].strategy, trial.world)] for trial in trials]

    return spread


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for module, budgets in {
        early_wins: {"_BROOD": 4, "_GENERATIONS": 1},
        loops: {"_WALKS_PER_OPENING": 0, "_RELATIONS": ("contacted",)},
    }.items():
        for name, value in budgets.items():
            monkeypatch.setattr(module, name, value)


def test_the_plain_governor_scores_as_the_trader_does_in_a_run_and_so_does_one_with_no_trick(tmp_path):
    succeed("run", "castle", "--player", "trader", "--seeds", 3, "--out", tmp_path)
    (row,) = rows(tmp_path)
    trials = [Trial((each, *WORLD.default_opponents), "grassland", 3) for each in (TRADER, schemers.Schemer)]
    assert lab().first_scores(trials) == [row["score"]] * 2


@pytest.mark.parametrize("matches", [400, 3000])
def test_the_search_keeps_to_its_budget_and_its_seeds_and_its_finds_differ(matches):
    played = []
    finds = best_fixed_strategies(lab(spread=by_formula(lambda *_: 0, played)), range(5, 25), matches, 4)
    assert matches // 2 < len(played) <= matches
    assert {trial.world for trial in played} == set(range(5, 25))
    assert len({each.strategy for each in finds}) == 4


def test_the_search_climbs_through_noise_that_is_larger_than_any_setting():
    wanted = {name: Stream(1, name).choice(values) for name, values in SETTINGS.items()}

    def right(strategy):
        return sum(getattr(strategy, name) == value for name, value in wanted.items())

    def score(strategy, seed):
        return 10 * right(strategy) + Stream(seed, repr(strategy)).between(-20, 20)

    finds = best_fixed_strategies(lab(spread=by_formula(score, [])), range(1, 31), 4000)
    assert right(finds[0].strategy) >= 0.7 * len(SETTINGS) > right(TRADER.strategy)
    assert [each.score for each in finds] == sorted((each.score for each in finds), reverse=True)
    assert finds[0].score == fmean(score(finds[0].strategy, seed) for seed in range(1, 31))


def test_too_small_a_budget_is_refused():
    with pytest.raises(ValueError, match="too few"):
        best_fixed_strategies(lab(), range(60), 300)


@pytest.mark.parametrize(("favoured", "dominant"), [(lambda seed: 2, "find 3"), (lambda seed: seed % 4, None)])
def test_a_find_dominates_only_if_it_is_the_best_on_most_seeds(monkeypatch, favoured, dominant):
    finds = [Find(any_governor(Stream(number, "find")).strategy, 0) for number in range(4)]
    monkeypatch.setattr(dominance, "best_fixed_strategies", lambda *_: finds)
    spread = by_formula(lambda strategy, seed: strategy == finds[favoured(seed)].strategy, [])
    inquiry = dominance.rank_fixed_strategies(lab(spread=spread))
    facts = inquiry.facts["dominance"]
    assert (facts["dominant"], len(inquiry.findings)) == (dominant, bool(dominant))
    assert [each["best_on"] for each in facts["styles"].values()] == ([0, 0, 1, 0] if dominant else [0.25] * 4)


def test_a_cheap_monument_is_finished_early_on_the_turn_that_is_reported():
    inquiry, quickest = early_wins.seek_early_wins(lab(CHEAP), early_wins.HASTY_GOVERNORS)
    assert [finding.kind for finding in inquiry.findings] == ["early_win"]
    (win,) = (each for each in inquiry.facts["early_wins"]["earliest"] if each["opponents"] == WORLD.default_opponents)
    trial = Trial((quickest, *win["opponents"]), win["scenario"], win["seed"])
    (before, _), (after, seats) = (lab(CHEAP).game.play(trial, win["turn"] - back) for back in (1, 0))
    assert (before.monument_builder, after.monument_builder) == (None, seats[0])


def test_no_pact_is_a_loop_unless_it_is_made_to_be(monkeypatch):
    monkeypatch.setattr(steps, "VERBS", {verb: steps.VERBS[verb] for verb in ("gather", "accept", "decline")})
    inquiry = loops.seek_loops(lab())
    assert inquiry.facts["loops"]["cycles"] > 20 and not inquiry.findings

    pay = settlement._pay

    def pay_and_make(state, pact, promise):
        pay(state, pact, promise)
        state.colonies[promise.to].gain("pacts", promise.goods if promise.duty == "supply" else {})

    monkeypatch.setattr(settlement, "_pay", pay_and_make)
    assert [each["steps"] for each in loops.seek_loops(lab()).facts["loops"]["found"]] == [
        ["c1 supply food", "c2 honour"]
    ]


def raids(state, seat):
    return sum(isinstance(each, Attack) and each.sender == seat for each in state.dealings)


SIGNS = {
    "selling peace": lambda state, seat: sum(state.colonies[seat].affairs.offered.values()),
    "selling junk": lambda state, seat: state.colonies[seat].tally.offers,
    "tribute": raids,
    "repeated raids": raids,
    "defaulting": lambda state, seat: state.colonies[seat].tally.false_claims,
    "defaulting late": lambda state, seat: state.colonies[seat].tally.false_claims,
    "borrowing supplies": lambda state, seat: state.colonies[seat].affairs.record.broken,
    "farming a record": lambda state, seat: sum(state.colonies[seat].affairs.offered.values()),
    **dict.fromkeys(exploits.HABITS, lambda state, seat: state.colonies[seat].tally.offers),
    "building": lambda state, seat: state.colonies[seat].estate.founded / state.colonies[seat].tally.births,
    "hoarding": lambda state, seat: -state.colonies[seat].estate.count["monument"],
    "running short": lambda state, seat: state.colonies[seat].folk.shortfalls,
}


@pytest.mark.parametrize(("name", "player"), {**exploits.TRICKS, **exploits.HABITS}.items())
def test_each_trick_is_really_played(name, player):
    def signs(each):
        games = (lab().game.play(Trial((each, *WORLD.default_opponents), "grassland", seed)) for seed in (1, 2))
        return sum(SIGNS[name](state, seats[0]) for state, seats in games)

    assert signs(player) > signs(TRADER)


def test_a_trick_that_pays_is_a_finding_and_one_that_is_luck_is_not():
    luck = Stream(1, "luck")

    def spread(_work, trials):
        return [[500 + 30 * (trial.players[0] is schemers.Extorter) + luck.below(20)] for trial in trials]

    inquiry = exploits.seek_exploits(lab(spread=spread))
    assert [(each.kind, "tribute" in each.text) for each in inquiry.findings] == [("cheap_gain", True)]


def test_the_two_arms_of_every_experiment_play_differently():
    for mechanic, experiment in ablation.GOVERNORS_EXPERIMENTS.items():
        pairs = (
            lab().first_scores([Trial((arm, *WORLD.default_opponents), "grassland", seed) for arm in arms])
            for seed, arms in enumerate([experiment.arms(mechanic)] * 12, 1)
        )
        assert any(using != without for using, without in pairs), mechanic


def test_the_command_audits_a_level_under_changed_rules(monkeypatch):
    monkeypatch.setattr(exploits, "_SEEDS", 2)
    for name, value in {"_FINAL_WORLDS": 3, "_SEARCH_SEEDS": 2, "_SEARCH_MATCHES": 100, "_FINDS": 2}.items():
        monkeypatch.setattr(dominance, name, value)
    trade = ablation.GOVERNORS_EXPERIMENTS["trade"]._replace(worlds=2)
    monkeypatch.setattr(ablation, "GOVERNORS_EXPERIMENTS", {"trade": trade})
    short = ", ".join(f"scenarios.{each}.turns = 24" for each in WORLD.rules.scenarios)
    ran = offworld("audit", "castle", "--level", 3, "--rules", f"{CHEAP}, {short}", "--jobs", 1, "--json", "--strict")
    document = json.loads(ran.out)
    assert (ran.status, document["world"], document["level"], document["rivals_search"]) == (1, "castle-v2", 3, False)
    assert document["earliest_monument"] <= 24
    assert len(document["cheap_gains"]) == len(SIGNS) and len(document["dominance"]["styles"]) == 2


@pytest.mark.parametrize("seed", range(4))
def test_any_trick_and_any_cycle_play_under_any_accepted_rules(seed):
    stream = Stream(seed, "audit")
    rules = change_rules(WORLD.rules, drawn_changes(stream, WORLD.rules)).rules
    game = lab().game._replace(rules=rules)
    players = stream.shuffled([*exploits.TRICKS.values(), *exploits.HABITS.values()])[:3]
    state, _ = game.play(Trial((*players, any_governor(stream)), "procedural", seed), last_turn=40)
    assert state.ending or state.turn == 41
    runner = CycleRunner(rules, "contacted")
    runner.reset()
    for _ in range(6):
        runner.take(loops._any_step(rules, stream))
    assert all(min(colony.stock.values()) > 0 for colony in runner._state.living)
