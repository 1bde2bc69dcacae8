import random

import pytest

from offworld import worlds
from offworld.analysis.noise.repeats import noise_of
from tests.analysis.made_rows import on_repeats, on_worlds, row


@pytest.mark.parametrize(("gap", "worlds"), [(7, 664), (15, 147), (30, 40)])
def test_three_runs_on_one_world(gap, worlds):
    (noise,) = noise_of(on_repeats("p", [165, 127, 93], dollars=1.5), gap)
    assert (noise.runs, round(noise.mean, 1), round(noise.sd, 1), noise.spread) == (3, 128.3, 36.0, 72)
    assert (noise.worlds_needed, noise.dollars_needed) == (worlds, 3 * worlds)


def test_worlds_and_seats_are_not_noise():
    rows = [*on_repeats("p", [1, 3]), *on_repeats("p", [101, 103], seat="c2"), *on_repeats("p", [501, 503], seed=2)]
    (noise,) = noise_of(rows)
    assert (noise.sd**2, noise.spread) == pytest.approx((2, 2))
    (once,) = noise_of(on_worlds("p", [1, 50, 99]), gap=5)
    assert once.sd is once.spread is once.worlds_needed is once.mix is None


def trajectories(world_sd, trajectory_sd, answer_sd):
    rng, options = random.Random(1), worlds.load("aliencode-v1").resolve({"preset": "paper"})
    for seed in range(300):
        luck = rng.gauss(50, world_sd)
        for repeat in range(3):
            level = rng.gauss(luck, trajectory_sd)
            sets = [rng.gauss(level, answer_sd) for _ in range(3)]
            yield row("p", seed, sum(sets) / 3, repeat=repeat, answer_sets=sets, options=options)


def test_the_split_finds_the_variances_that_were_put_in():
    (noise,) = noise_of(list(trajectories(10, 6, 4)))
    split = noise.variance
    assert (split.world, split.trajectory, split.answer) == pytest.approx((100, 36, 16), rel=0.2)
    assert (noise.mix.repeats, noise.mix.answers) == (1, 1)
    assert noise.mix.worlds == pytest.approx(300 * 152 / (100 + 36 / 3 + 16 / 9), rel=0.1)


def test_more_answers_pay_only_where_answers_are_the_noise():
    (noise,) = noise_of(list(trajectories(0.5, 0.5, 15)))
    assert noise.mix.answers > 1
