"""`copy_state` shares what never changes, and must still act as `deepcopy` does."""

from copy import deepcopy

import msgspec
import pytest

from offworld.core.streams import Stream
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.view import view_of

TABLE = ("trader", "liar", "raider", "liar")


def contents(state):
    """All that play can change, with what the digest leaves out."""
    return msgspec.json.encode({name: value for name, value in vars(state).items() if name != "grid"})


def play_on(state, bots, until=lambda state: False):
    while not (state.ending or until(state)):
        asked = [colony for colony in state.living if colony.agenda.is_asked]
        resolve(state, {colony.id: bots[colony.id].decide(view_of(state, colony)) for colony in asked})


def bots_for(state, seed):
    names = TABLE if len(state.colonies) > 1 else ("steward",)
    return {seat: WORLD.bot(name, Stream(seed, seat)) for seat, name in zip(state.colonies, names, strict=True)}


def has_a_pact_in_force(state):
    return state.turn >= 20 and any(colony.affairs.promises() for colony in state.living)


def in_mid_match(seed):
    state = WORLD.start(seed, WORLD.resolve({}), len(TABLE)).state
    play_on(state, bots_for(state, seed), until=has_a_pact_in_force)
    return state


def check_copy(state):
    before, deep, twin = contents(state), deepcopy(state), copy_state(state)
    assert contents(twin) == before
    play_on(twin, bots_for(twin, 0))
    assert contents(state) == before != contents(twin)

    # The original plays on too, which must not reach the copy.
    after = contents(twin)
    for each in (deep, state):
        play_on(each, bots_for(each, 0))
        assert contents(each) == after == contents(twin)


@pytest.fixture(scope="module")
def with_pacts():
    states = [state for state in map(in_mid_match, range(4)) if not state.ending]
    assert states
    return states


def test_a_copy_of_a_table_with_pacts_plays_as_a_deep_copy_does(with_pacts):
    for state in with_pacts:
        check_copy(deepcopy(state))


def test_a_copy_of_an_imagined_colony_plays_as_a_deep_copy_does(with_pacts):
    for state in with_pacts:
        check_copy(imagine(view_of(state, state.living[0])))
