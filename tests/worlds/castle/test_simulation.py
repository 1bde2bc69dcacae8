import msgspec
import pytest

from benchmarks.castle_matches import CASTLE, DEFAULT_TABLE, set_up
from offworld.core.episode import Branch
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.view import view_of


def own_affairs(view):
    estate = view.estate
    structures = [msgspec.structs.astuple(each) for each in estate.structures.values()]
    jobs = [msgspec.structs.astuple(job) for job in view.crew.jobs]
    holdings = (structures, jobs, view.crew.output, estate.reach, estate.sight, estate.housing, estate.store)
    return view.id, view.turn, view.weather, view.weather_turns, view.folk, holdings


def imagined_view(state):
    return view_of(state, state.living[0])


@pytest.mark.parametrize("scenario", CASTLE.scenarios)
def test_alone_and_between_fires_the_imagined_turn_is_the_real_one(scenario):
    match, bots = set_up(["steward"], 3, scenario)
    seat, compared = Branch("c1"), 0
    while match.waiting():
        view = match.view(seat)
        state, move = imagine(view), bots["c1"].decide(view)
        resolve(state, {"c1": move})
        outbreak = view.turn in match.state.colonies["c1"].fires
        match.submit(seat, move)
        real, imagined = match.view(seat), imagined_view(state)
        # A deposit or a bend of the river that was out of sight is a fair surprise.
        if not outbreak and (real.chart.amounts, real.chart.river) == (imagined.chart.amounts, imagined.chart.river):
            assert own_affairs(imagined) == own_affairs(real)
            assert (imagined.stock, imagined.score) == (real.stock, real.score)
            compared += 1
    assert compared > 40


def test_every_seat_can_imagine_and_play_on_without_touching_the_match():
    match, bots = set_up(DEFAULT_TABLE, 2, "snow")
    while waiting := tuple(match.waiting()):
        if match.state.turn % 7 == 0:
            before = match.digest()
            for branch in waiting:
                state = imagine(match.view(branch))
                assert own_affairs(imagined_view(state)) == own_affairs(match.view(branch))
                while not state.ending:
                    resolve(state, {})
            assert match.digest() == before
        for branch in waiting:
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))
