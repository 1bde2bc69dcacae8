import json
import multiprocessing
import warnings
from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

from offworld import worlds
from offworld.adapters.gymnasium import WorldEnv
from offworld.adapters.pettingzoo import parallel_env
from offworld.core.arrays import Arrayed
from offworld.core.errors import OffworldError, UsageError

MATCHES = [world.id for world in worlds.every_version() if isinstance(world, Arrayed)]
ENVIRONMENTS = [
    ("offworld/Castle-v1", {}),
    ("offworld/Castle-v1", {"form": "text"}),
    ("offworld/Castle-v1", {"scenario": "procedural", "opponents": "none"}),
    ("offworld/Castle-v2", {"level": 1}),
    ("offworld/Castle-v2", {"form": "text"}),
    ("offworld/Castle-v2", {"scenario": "procedural", "opponents": "none"}),
    ("offworld/AlienCastle-v2", {}),
    ("offworld/AlienCastle-v2", {"form": "text", "exam": "none"}),
    ("offworld/AlienCastle-v1", {}),
    ("offworld/AlienCastle-v1", {"form": "text", "exam": "none"}),
    ("offworld/AlienCode-v1", {"scenario": "classic", "split": "train"}),
    ("offworld/AlienLogic-v1", {"split": "train"}),
    ("offworld/AlienCode-v2", {"split": "train"}),
    ("offworld/AlienLogic-v2", {"split": "train"}),
]


@pytest.fixture(autouse=True)
def warnings_fail():
    """The checkers report most faults as warnings."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        yield


@pytest.mark.slow
@pytest.mark.parametrize(("name", "options"), ENVIRONMENTS)
def test_gymnasiums_checker(name, options):
    env = gymnasium.make(name, **options).unwrapped
    env.np_random = np.random.default_rng(1)
    check_env(env)


def test_every_world_is_checked():
    every = {each.id for name in worlds.names() for each in worlds.versions(name)}
    assert {gymnasium.spec(name).kwargs["world"] for name, _ in ENVIRONMENTS} == every


@pytest.mark.slow
@pytest.mark.parametrize("world", MATCHES)
@pytest.mark.parametrize(("form", "turns"), [("array", 20), ("text", 1)])
def test_pettingzoos_checkers(world, form, turns):
    make = partial(parallel_env, world, form, turns=turns, **worlds.load(world).array_options)
    parallel_api_test(make(), num_cycles=110)
    parallel_seed_test(make, num_cycles=20)


@pytest.mark.parametrize("form", ["array", "text"])
def test_environments_can_be_vectorized(form):
    envs = gymnasium.make_vec("offworld/Castle-v1", 2, "sync", form=form, turns=1)
    envs.reset(seed=1)
    action = 0 if form == "array" else '{"name": "act", "arguments": {"turn": 1, "actions": []}}'
    steps = [envs.step([action, action]) for _ in range(2 if form == "array" else 1)]
    assert list(steps[-1][4]["score"]) == list(sum(step[1] for step in steps))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: WorldEnv("aliencode", "array"), "Choose from: text"),
        (lambda: WorldEnv("castle", turn=5), "Unknown key 'turn'"),
        (lambda: WorldEnv("castle", turns="five"), "turns"),
        (lambda: WorldEnv("castle", level=4), "level"),
        (lambda: WorldEnv("castle-v1", level=2), "level"),
        (lambda: WorldEnv("castle", repeats=2), "repeats is an option of `offworld run` that does not apply"),
        (lambda: WorldEnv("castle", opponents="openai:model"), "Unknown built-in opponent"),
        (lambda: WorldEnv("aliencode", exam="copies"), "can be copied"),
        (lambda: WorldEnv("aliencastle", exam="final"), "needs exam='none'"),
        (lambda: WorldEnv("castle").step(0), r"Call reset\(\) first"),
        (lambda: WorldEnv("castle", reward="above_floor"), "no percentage"),
        (lambda: WorldEnv("aliencode", reward="skill"), "Cannot use these options"),
        (lambda: WorldEnv("aliencode-v1", scenario="classic", training=True), "the same on every seed"),
        (lambda: gymnasium.make_vec("offworld/Castle-v2", 2, jobs=0), "jobs must be"),
        (lambda: parallel_env(seats=7), "1 to 6 colonies"),
        (lambda: parallel_env().reset(seed=-1), "cannot be negative"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(UsageError, match=message):
        make()


@pytest.mark.parametrize("action", [-1, 10**6, 1.5, "wait", None])
def test_a_wrong_action_changes_nothing(action):
    env = parallel_env(seats=2, turns=1)
    env.reset(seed=1)
    with pytest.raises(UsageError, match="An action is a whole number"):
        env.step({"c1": 2, "c2": action})
    with pytest.raises(UsageError, match="no action for c2"):
        env.step({"c1": 2})
    observations = env.step({"c1": 0, "c2": 0})[0]
    assert env.agents
    assert observations["c1"]["action_mask"][2]


def test_an_asynchronous_vector_gives_the_texts_of_a_synchronous_one():
    call = '{"name": "act", "arguments": {"turn": 1, "actions": [{"kind": "\u00e9\u4e16"}]}}'
    seen = []
    for mode in ("sync", "async"):
        envs = gymnasium.make_vec("offworld/Castle-v1", 2, mode, form="text", turns=2)
        seen.append((envs.reset(seed=1)[0], envs.step((call, call))[0]))
        envs.close()
    assert seen[0] == seen[1]
    assert "Turn 1" in seen[1][0][0] and "\u4e16" in seen[1][1][0]


@pytest.mark.parametrize(("form", "mode"), [("array", "NextStep"), ("array", "SameStep"), ("text", "NextStep")])
def test_the_vector_over_processes_gives_what_a_synchronous_one_gives(form, mode):
    options = {"form": form, "turns": 2, "opponents": "none", "render_mode": "ansi"}
    ours = gymnasium.make_vec("offworld/Castle-v2", 5, jobs=3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec("offworld/Castle-v2", 5, "sync", {"autoreset_mode": mode}, **options)
    ends = 0

    def both(method, *args, **keywords):
        given = [getattr(envs, method)(*args, **deepcopy(keywords)) for envs in (ours, theirs)]
        assert data_equivalence(*given, exact=True), method
        return given[0]

    both("reset", seed=17)
    for step in range(12):
        act = json.dumps({"name": "act", "arguments": {"turn": step % 2 + 1, "actions": []}})
        ends += both("step", np.arange(5) * (step % 2) if form == "array" else (act, act, "?", act, act))[2].sum()
        if step == 2:
            both("reset", options={"reset_mask": np.array([False, False, False, True, False])})
    both("render")
    assert ends >= 5
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    workers = multiprocessing.active_children()
    ours.close()
    assert len(workers) - len(multiprocessing.active_children()) == 2


def test_a_mistake_in_another_process_is_raised_and_its_death_is_no_hang():
    before = set(multiprocessing.active_children())
    envs = gymnasium.make_vec("offworld/Castle-v2", 2, jobs=2, turns=2, opponents="none")
    envs.reset(seed=1)
    with pytest.raises(UsageError, match="an entry for each of the 2"):
        envs.step([0])
    with pytest.raises(UsageError, match="An action is a whole number"):
        envs.step([0, -1])
    assert envs.step([0, 0])[1].shape == (2,)
    (worker,) = set(multiprocessing.active_children()) - before
    worker.kill()
    with pytest.raises(OffworldError, match="has ended"):
        envs.step([0, 0])
