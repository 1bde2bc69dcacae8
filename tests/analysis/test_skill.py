import pytest

from offworld.analysis.results.summary import summarize_player
from offworld.planning.references import skill_of
from tests.analysis.made_rows import row


def scaled(seed, score, at_0, at_100, **changes):
    return row("p", seed, score, skill_scale=("idle", "planner"), score_at_0=at_0, score_at_100=at_100, **changes)


def test_skill_is_a_ratio_of_means_in_which_each_world_counts_once():
    rows = [scaled(1, 90, -10, 390), scaled(1, 290, -10, 390, repeat=2), scaled(2, 50, 0, 10), scaled(3, None, 0, 0)]
    assert summarize_player(rows).skill == pytest.approx(100 * (200 + 50) / (400 + 10))


def test_the_interval_holds_the_skill():
    player = summarize_player([scaled(n, 200 + 30 * (n % 3), -5, 480 + 10 * n) for n in range(8)])
    assert 35 < player.skill_low < player.skill < player.skill_high < 55


def test_skill_never_covers_fewer_episodes_than_the_score():
    player = summarize_player([scaled(1, 100, 0, 200), scaled(2, 10, 0, None)])
    assert (player.skill, player.skill_scale.missing) == (None, 1)


@pytest.mark.parametrize(("at_0", "at_100"), [(0, 0), (60, 60), (60, 63), (60, 20), (-8, -9)])
def test_a_scale_that_is_narrow_or_upside_down_gives_no_skill(at_0, at_100):
    assert skill_of(70, at_0, at_100) is None
    player = summarize_player([scaled(seed, 70 + seed, at_0, at_100) for seed in range(5)])
    assert (player.skill, player.skill_low, player.skill_high) == (None, None, None)


def test_skill_is_not_cut_off_at_either_end():
    assert (skill_of(-20, -10, 90), skill_of(110, -10, 90)) == (-10, 120)
