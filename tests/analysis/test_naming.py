import pytest
from msgspec.structs import replace

from offworld.analysis.results.naming import told_apart
from tests.analysis.made_rows import row


def names(*served):
    rows, _ = told_apart([replace(row("m", seed, 1), served=tuple(ids)) for seed, ids in enumerate(served)])
    return [each.player for each in rows]


@pytest.mark.parametrize("served", [("a", "a", ""), ("ab", "ba", "a", "c"), ("ab", "ab")])
def test_one_model_or_one_mixture_keeps_its_name(served):
    assert set(names(*served)) == {"m"}


def test_a_model_that_is_replaced_in_mid_episode_is_pooled_with_neither():
    assert names("a", "ab", "b") == ["m (served by a)", "m (served by several models)", "m (served by b)"]


def test_different_models_are_named():
    rows, notes = told_apart([replace(row("m", 1, 1), model=model) for model in ("x:1", "x:2")])
    assert [each.player for each in rows] == ["m (x:1)", "m (x:2)"]
    assert notes == ["m stands for different players, whose scores are kept apart: x:1; x:2."]


def test_a_role_that_each_world_fills_with_its_own_bot_is_one_player():
    floors = [row("floor", 1, 1, model="idle"), row("floor", 1, 1, model="literalist", world_id="aliencode-v2")]
    assert told_apart(floors) == (floors, [])
    assert told_apart([*floors, row("floor", 2, 1, model="steward")])[1]
