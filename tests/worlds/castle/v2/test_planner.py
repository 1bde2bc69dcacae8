"""The planner, and the checks of `benchmarks/castle_checks.py` on few seeds with little search."""

from itertools import pairwise
from operator import gt
from statistics import fmean

import numpy as np
import pytest

from benchmarks.castle_checks import LADDER, Checks, Searcher
from offworld.core.episode import Branch
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.moves import Orders, SetJobs, Standing
from offworld.worlds.castle.governors.planner import Planner
from offworld.worlds.castle.governors.planner.forecast import Forecast
from offworld.worlds.castle.governors.planner.plans import ITEMS, Columns, improve
from offworld.worlds.castle.governors.planner.sketch import Sketch

pytestmark = pytest.mark.slow

BUDGET = 700_000
MORE = range(1, 17)


def forecast_of(view):
    return Forecast(Sketch(view, {}, True), Columns(view.scenario.turns, 3), 0, [])


@pytest.fixture(scope="module")
def checks():
    return Checks(range(1, 4), lambda work, tasks: list(map(work, tasks)), BUDGET)


@pytest.mark.parametrize("seed", range(3))
def test_the_sketch_foretells_a_colony_that_is_left_to_itself(seed):
    """Spare actions gather in the sketch, so wood and stone are left out."""
    match, bot = WORLD.start(seed, WORLD.resolve({"rules": "scenarios.grassland.fire_period = 500"}), 1), Branch("c1")
    steward = WORLD.bot("steward", Stream(seed))
    while match.state.turn < 10:
        match.submit(bot, steward.decide(match.view(bot)))
    view = match.view(bot)
    assert not view.weather and view.crew.workers > 4
    forecast = forecast_of(view)
    nothing = np.zeros_like(forecast.columns.first_plans(view.turn, 0)[0])
    nothing[Columns.MONUMENT] = view.scenario.turns + 1
    day = forecast.opening(nothing)[0]
    paused = [kind for kind, flag in zip(ITEMS, day.paused, strict=False) if flag]
    match.submit(bot, [SetJobs(paused=paused), Orders([], standing=Standing(gather="nothing"))])
    stock = match.view(bot).stock
    foretold = dict(zip(stock, day.stock, strict=True))
    assert foretold | {"wood": 0, "stone": 0} == stock | {"wood": 0, "stone": 0}


def test_search_never_loses_merit_and_counts_its_turns():
    forecast = forecast_of(WORLD.start(1, WORLD.resolve({}), 1).view(Branch("c1")))
    start = forecast.columns.first_plans(1, 0)[0]
    (better,) = improve(forecast.columns, [start], 1, forecast.merit, rounds=5, width=64)
    assert forecast.turns_played == 5 * 64 * 80
    before, after = forecast.merit(np.array([start, better]))
    assert after > before and 0 <= better[: forecast.columns.cells].max() <= len(ITEMS)


def test_it_keeps_to_its_budget_and_plays_alike_whatever_its_stream():
    digests = set()
    for stream in (Stream(1), Stream(2)):
        match, planner = WORLD.start(1, WORLD.resolve({"turns": 30}), 1), Planner(stream, budget=300_000)
        play(match, {"c1": planner})
        assert 200_000 < planner.turns_played < 330_000
        digests.add(match.digest())
    assert len(digests) == 1


def test_the_ladder_holds_and_the_planner_is_cheap_in_calls_and_bytes(checks):
    for lower, upper in pairwise(LADDER):
        seeds = checks.seeds if upper == "planner" else MORE
        assert fmean(map(gt, checks.scores(upper, seeds), checks.scores(lower, seeds))) >= 0.7
    played = checks.played("planner")
    assert max(each.calls for each in played) <= 35
    assert sum(each.observed_bytes for each in played) <= 1600 * sum(each.calls for each in played)


def test_search_matters_and_so_does_fighting_fire(checks):
    assert checks.skill("trader") <= 75
    assert checks.skill(Searcher(0)) <= 75
    assert checks.loss(Searcher(BUDGET, frozenset({"firefighting"}))).mean >= 8


def test_ignoring_the_forecast_runs_short(checks):
    novice, steward = (
        fmean(each.shortages > 0 for each in checks.played(name, MORE)) for name in ("novice", "steward")
    )
    assert novice > 0.5 > steward
