from copy import deepcopy

import pytest

from benchmarks.castle_balance import mean_score
from benchmarks.castle_matches import CASTLE, set_up
from offworld.core.episode import Branch
from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.bots.planner import Planner
from offworld.worlds.castle.engine.view import view_of

pytestmark = pytest.mark.slow

TABLE = ("planner", *CASTLE.default_opponents)
SEAT = Branch("c1")


def play_turns(match, bots, turns):
    for _ in range(turns):
        for branch in tuple(match.waiting()):
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))


def under(rules, players=TABLE, turns=None):
    options = CASTLE.resolve({"rules": rules, "turns": turns})
    match = CASTLE.start(Key().seed(CASTLE.id, 1), options, len(players))
    bots = {seat: CASTLE.bot(name, Stream(1, seat)) for seat, name in zip(match.seats, players, strict=True)}
    return match, bots, play(match, bots).seats["c1"]


@pytest.mark.parametrize("scenario", CASTLE.scenarios)
def test_it_leads_the_steward_by_a_tenth(scenario):
    assert mean_score("planner", 1, scenario) > 1.1 * mean_score("steward", 1, scenario)


@pytest.mark.parametrize("turn", [0, 12, 30])
def test_hidden_state_never_changes_its_move_or_its_search(turn):
    match, bots = set_up(["steward", *CASTLE.default_opponents], 5, "snow")
    play_turns(match, bots, turn)
    other = deepcopy(match.state)
    own = other.colonies["c1"]
    other.seed += 1
    own.fires = dict.fromkeys(range(100), 0)
    unseen = cells_in(other.land.deposit_cells & ~own.chart.visible)
    assert unseen
    for cell in unseen:
        other.dig(cell, 1000)
    for rival in other.living:
        if rival is not own:
            rival.stock.update(dict.fromkeys(rival.stock, 999))
            rival.policies["military_posture"] = "expansionist"

    def thoughts(view):
        planner = Planner(Stream(1))
        return planner.decide(view), planner.strategy, planner.builds, planner.turns_played

    assert thoughts(view_of(other, own)) == thoughts(match.view(SEAT))
    assert thoughts(match.view(SEAT))[-1] > 0


def test_showing_it_the_views_again_rebuilds_it_and_changes_nothing():
    match, bots = set_up(TABLE, 2)
    twin = Planner(Stream(7))
    for _ in range(14):
        before = match.digest()
        move = twin.decide(match.view(SEAT))
        assert match.digest() == before
        assert move == bots["c1"].decide(match.view(SEAT))
        match.submit(SEAT, move)
        play_turns(match, bots, 1)


@pytest.mark.parametrize(("earlier", "turn"), [("idle", 20), ("random", 25), ("raider", 41), ("builder", 50)])
def test_it_takes_over_any_seat(earlier, turn):
    match, bots = set_up([earlier, "steward", "steward"], 3)
    play_turns(match, bots, turn)
    tally = match.state.colonies["c1"].tally
    attempted, refused = tally.attempted, tally.refused
    assert match.waiting()
    play(match, bots | {"c1": Planner(Stream(1), budget=1000)})
    assert tally.attempted > attempted
    assert tally.refused - refused <= 2


def test_it_stops_searching_when_its_budget_is_spent():
    match, bots = set_up(TABLE, 1)
    planner = bots["c1"] = Planner(Stream(1), budget=1)
    play_turns(match, bots, 1)
    first_search = planner.turns_played
    play(match, bots)
    assert 0 < first_search == planner.turns_played


def test_it_goes_by_the_rules_in_its_view():
    cheap = "costs.monument = {wood = 30, stone = 30, ore = 12, tools = 6, influence = 20}"
    match, _, own = under(cheap)
    assert own.axes["prosperity"]["monument"]
    assert match.state.turn < 35

    worthless = "scoring.monument_bonus = 1, scoring.monument_per_turn_left = 0"
    for rules in (f"{cheap}, {worthless}", "costs.monument.wood = 5000"):
        _, _, own = under(rules, turns=40)
        assert not own.axes["prosperity"]["monument"]
        assert own.score >= 0.95 * under(rules, ("steward", *TABLE[1:]), turns=40)[2].score
