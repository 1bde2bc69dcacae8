import hashlib
import json
import re

import gymnasium
import numpy as np
import pytest
from msgspec.structs import replace

from offworld.adapters.gymnasium import WorldEnv
from offworld.adapters.pettingzoo import parallel_env
from offworld.adapters.rl.forms import WAITING
from offworld.core.episode import Branch
from offworld.planning.spec import TRAINING_SEEDS, training_seed
from offworld.runner.seat import MAX_CALLS_PER_TURN
from offworld.worlds.castle.engine.crew import Job
from tests.support.command import journals, lines, rows, succeed


def call(name, **arguments):
    return json.dumps({"name": name, "arguments": arguments})


def run(folder, world, player, seed, *flags):
    """The row of a real run, and the moves that its journal holds for the player."""
    succeed("run", world, "--player", player, "--seeds", seed, "--out", folder, *flags)
    (row,) = rows(folder)
    turns = [line["moves"] for line in lines(journals(folder)[0]) if line["type"] == "bots"]
    return row, [moves[row["seat"]] for moves in turns if row["seat"] in moves]


def name_of(order, view):
    """The array form's name for an order of a journal."""
    seats = sorted([*view.rivals, view.id])
    place = {seat: (seats.index(seat) - seats.index(view.id)) % len(seats) for seat in seats}
    answer = "accept" if order.get("accept") else "decline"
    match order:
        case {"x": x, "y": y}:
            return " ".join(filter(None, [order["kind"], order.get("structure"), f"{x},{y}"]))
        case {"structure_id": name}:
            return f"{order['kind']} {view.grid.name(view.estate.structures[name].cell)}"
        case {"policy": policy, "value": value}:
            return f"{policy} {value}"
        case {"proposal_id": name}:
            return f"rival {place[view.proposals[name].sender]} {answer} proposal"
        case {"offer_id": name}:
            sender = view.offers[name].sender
            theirs = [each for each, offer in view.offers.items() if offer.sender == sender]
            return f"rival {place[sender]} {answer} offer {theirs.index(name) + 1}"
    return f"rival {place[order['target_colony_id']]} {order.get('operation', 'raid')}"


def names_of(move, view):
    return [*(name_of(order, view) for order in move), "wait", "wait"][:2]


def assert_same_result(env, steps, row):
    *_, (_, _, terminated, truncated, info) = steps
    assert (terminated, truncated) == (True, False)
    assert sum(step[1] for step in steps) == info["score"] == row["score"]
    assert info["floor"] == row["floor"]
    assert env.unwrapped.arena.game.episode.digest() == row["digest"]
    assert all(step[4].keys() <= {"to_move"} for step in steps[:-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "seed", "scenario"), [("steward", 2, "grassland"), ("builder", 3, "snow"), ("steward", 4, "procedural")]
)
def test_a_bots_whole_match_fits_the_mask_and_scores_as_in_a_run(tmp_path, player, seed, scenario):
    row, moves = run(tmp_path, "castle-v1", player, seed, "--scenario", scenario)
    env = gymnasium.make("offworld/Castle-v1", scenario=scenario)
    observation, info = env.reset(seed=seed)
    arena, steps = env.unwrapped.arena, []
    numbers = {name: number for number, name in enumerate(arena.arrays.actions)}
    for move in moves:
        view = arena.game.episode.view(Branch(row["seat"]))
        for name in names_of(move, view):
            assert observation["action_mask"][numbers[name]], (view.turn, name)
            steps.append(env.step(numbers[name]))
            observation = steps[-1][0]
    assert info == {}
    assert row["score"] > 250
    assert sum(step[1] != 0 for step in steps) > 30
    assert_same_result(env, steps, row)


@pytest.mark.slow
def test_alien_castle_scores_as_in_a_run_with_its_exam_or_as_arrays(tmp_path):
    row, moves = run(tmp_path, "aliencastle-v1", "literalist", 2, "--turns", 20, "--exam", "final", "--tasks", 2)
    texts, arrays = WorldEnv("aliencastle-v1", "text", turns=20, tasks=2), WorldEnv("aliencastle-v1", turns=20)
    texts.reset(seed=2)
    arrays.reset(seed=2)
    steps, rewards = [], []
    for turn, move in enumerate(moves, 1):
        if isinstance(move, dict):
            task = re.search(r'answer\(task="(.*?)"', steps[-1][0])[1]
            steps.append(texts.step(call("answer", task=task, text=move["answer"])))
            continue
        steps.append(texts.step(call("act", turn=turn, actions=move)))
        view = arrays.arena.game.episode.view(Branch(row["seat"]))
        rewards += [arrays.step(arrays.arena.arrays.actions.index(name))[1] for name in names_of(move, view)]
    assert_same_result(texts, steps, row)
    assert sum(rewards) == row["score"]


def test_alien_castles_true_rules_change_no_array():
    env = WorldEnv("aliencastle-v1")
    env.reset(seed=1)
    episode, (branch,) = env.arena.game.episode, env.arena.game.learners.values()
    state = episode.match.state

    def seen():
        draft = env.arena.arrays.draft(episode.view(branch))
        farms = [number for number, name in enumerate(env.arena.arrays.actions) if name.startswith("build farm")]
        draft.add(next(number for number in farms if draft.observe()["action_mask"][number]))
        return draft.observe()

    before = seen()
    state.rules = replace(state.rules, costs={**state.rules.costs, "farm": {"wood": 45}, "well": {"ore": 99}})
    np.testing.assert_equal(seen(), before)


def test_what_generated_rules_will_yield_changes_no_array():
    env = WorldEnv("aliencastle-v2")
    env.reset(seed=1)
    episode, (branch,) = env.arena.game.episode, env.arena.game.learners.values()
    crew = episode.match.state.colonies[branch.seat].crew
    crew.post(Job("farm", 0, 0, 0, "food", 5))
    crew.fit(1)
    before = env.arena.arrays.draft(episode.view(branch)).observe()
    crew.rate(0, 12)
    np.testing.assert_equal(env.arena.arrays.draft(episode.view(branch)).observe(), before)


def test_every_level_has_the_same_spaces():
    first, *others = (WorldEnv("castle-v2", level=level) for level in (1, 2, 3))
    assert all(
        (env.observation_space, env.action_space) == (first.observation_space, first.action_space) for env in others
    )


def test_a_match_in_text_scores_as_in_a_run(tmp_path):
    row, moves = run(tmp_path, "castle-v1", "trader", 7, "--turns", 30)
    env = gymnasium.make("offworld/Castle-v1", form="text", turns=30)
    observation, info = env.reset(seed=7)
    assert observation.startswith("Turn 1 of 30")
    assert [tool["name"] for tool in info["tools"]] == ["rules", "observe", "act", "map"]
    steps = [env.step(call("act", turn=turn, actions=move)) for turn, move in enumerate(moves, 1)]
    assert steps[-1][0].startswith("Match over")
    assert_same_result(env, steps, row)


def test_standing_orders_in_text_pass_several_turns_and_score_as_in_a_run(tmp_path):
    row, moves = run(tmp_path, "castle-v2", "trader", 7, "--turns", 30, "--level", 1)
    env = gymnasium.make("offworld/Castle-v2", form="text", turns=30, level=1, training=False)
    env.reset(seed=7)
    episode, steps = env.unwrapped.arena.game.episode, []
    for move in moves:
        tool, arguments = episode.as_call(Branch(row["seat"]), episode.read_move(move))
        steps.append(env.step(call(tool, **arguments)))
    assert len(steps) < 30 and steps[-1][0].startswith("Match over")
    assert_same_result(env, steps, row)


def test_a_seat_with_standing_orders_needs_no_action_until_they_end():
    env = parallel_env("castle-v2", form="text", seats=2, turns=6)
    env.reset(seed=1)
    steps = [env.step({"c1": call("act", turn=1, actions=[], until=4), "c2": call("act", turn=1, actions=[])})]
    steps += [env.step({"c2": call("act", turn=turn, actions=[])}) for turn in (2, 3)]
    assert [(step[0]["c1"] == WAITING, step[4]["c1"]["to_move"]) for step in steps] == [
        (True, False),
        (True, False),
        (False, True),
    ]
    steps.append(env.step(dict.fromkeys(env.agents, call("act", turn=4, actions=[], until=7))))
    assert not env.agents
    assert all(sum(step[1][seat] for step in steps) == info["score"] for seat, info in steps[-1][4].items())


@pytest.mark.parametrize(("name", "options"), [("Castle-v2", {"level": 1}), ("AlienCastle-v2", {})])
def test_a_learner_plays_every_turn_while_its_opponents_sleep(name, options):
    env = gymnasium.make(f"offworld/{name}", turns=12, **options)
    observation, _ = env.reset(seed=3)
    env.action_space.seed(3)
    arrays, turns, total, over = env.unwrapped.arena.arrays, [], 0, False
    while not over:
        turns.append(observation["facts"][arrays.layouts["facts"].names.index("turn")])
        observation, reward, over, _, info = env.step(env.action_space.sample(observation["action_mask"]))
        total += reward
    assert turns == [turn for turn in range(1, 13) for _ in range(arrays.steps)]
    assert total == info["score"]


@pytest.mark.parametrize(
    ("world", "released"), [("castle-v1", "d4f1e0c62d7f0576"), ("aliencastle-v1", "6042dfde217e48da")]
)
def test_version_1_has_the_arrays_that_were_released(world, released):
    """A trained policy rests on every name, place and value. The digests are those of the first release."""
    env = WorldEnv(world)
    arrays, (observation, _), steps, over = env.arena.arrays, env.reset(seed=17), 0, False
    seen = hashlib.sha256(repr([list(arrays.actions), [list(each.names) for each in arrays.layouts.values()]]).encode())
    while not over:
        for name in sorted(observation):
            seen.update(observation[name].tobytes())
        legal, steps = np.flatnonzero(observation["action_mask"]), steps + 1
        observation, _, over, *_ = env.step(legal[steps**2 % min(len(legal), 40 + steps**2 % 7 * 200)])
    assert seen.hexdigest()[:16] == released


@pytest.mark.slow
@pytest.mark.parametrize("world", ["aliencode-v1", "alienlogic-v1"])
def test_a_trajectory_scores_as_in_a_run(tmp_path, world):
    flags = "--exam", "final", "--split", "train", "--tasks", 3, "--rounds", 2
    row, moves = run(tmp_path, world, "scientist", 1, *flags)
    env = WorldEnv(world, split="train", tasks=3, rounds=2, reward="score")
    text, steps = env.reset(seed=1)[0], []
    for number, move in enumerate(moves, 1):
        if task := re.search(r'answer\(task="(.*?)"', text):
            action = call("answer", task=task[1], text=move["answer"])
        elif move.get("probe") is not None and "Probes left" in text:
            action = call("probe", number=number, text=move["probe"])
        else:
            action = call("end_round", round=re.match(r"Round (\d)", text)[1])
        steps.append(env.step(action))
        text = steps[-1][0]
    assert row["score"] > 0
    assert not any(step[1] for step in steps[:-1])
    assert_same_result(env, steps, row)


@pytest.mark.parametrize("world", ["castle-v1", "castle-v2"])
def test_rewards_of_a_shared_match_sum_to_the_scores_of_the_dead_too(world):
    env = parallel_env(world)
    observations, _ = env.reset(seed=5)
    totals = dict.fromkeys(env.agents, 0)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    while env.agents:
        actions = {agent: env.action_space(agent).sample(observations[agent]["action_mask"]) for agent in env.agents}
        observations, rewards, *_ = env.step(actions)
        totals = {agent: total + rewards[agent] for agent, total in totals.items()}
    outcome = env.arena.game.episode.outcome()
    assert totals == {seat: each.score for seat, each in outcome.seats.items()}
    assert len({each.axes["survival"]["turns_alive"] for each in outcome.seats.values()}) > 1


def test_in_a_shared_text_match_a_seat_that_has_moved_waits_for_one_that_reads():
    env = parallel_env(form="text", seats=2)
    env.reset(seed=1)
    texts, _, _, _, infos = env.step({"c1": call("act", turn=1, actions=[]), "c2": call("rules")})
    assert (texts["c1"], texts["c2"][:13]) == (WAITING, "Rules, page 1")
    assert infos == {"c1": {"to_move": False}, "c2": {"to_move": True}}
    texts = env.step({"c2": call("act", turn=1, actions=[])})[0]
    assert [text[:7] for text in texts.values()] == ["Turn 2 "] * 2


@pytest.mark.parametrize("nonsense", ["", "I gather.", "[]", '{"name": "act"}', "\ud800", "[" * 100_000])
def test_a_policy_that_never_moves_has_its_turn_passed(nonsense):
    env = WorldEnv("castle", "text")
    env.reset(seed=1)
    texts = [env.step(nonsense)[0] for _ in range(MAX_CALLS_PER_TURN)]
    assert all(text.startswith("Malformed call") for text in texts[:-1])
    assert texts[-1].startswith("Turn 2 ")


@pytest.mark.parametrize("world", ["castle-v1", "castle-v2"])
def test_the_key_and_the_number_pick_the_world_and_are_never_shown(monkeypatch, world):
    number = 987654321
    public = WorldEnv(world, "text")
    monkeypatch.setenv("OFFWORLD_KEY", "a private key")
    private = WorldEnv(world, "text")
    shown = [env.reset(seed=number) for env in (public, private)]
    assert shown[0][0] != shown[1][0]
    # In version 2 the rulebook has the numbers that the seed drew.
    assert (shown[0][1] == shown[1][1]) == (world == "castle-v1")
    assert str(number) not in repr(shown)
    assert private.reset()[0] != private.reset()[0]


def test_declining_every_task_earns_nothing_and_each_right_answer_beyond_earns_its_share():
    env = WorldEnv("alienlogic-v1", rounds=1, tasks=12)

    def sit(proofs):
        env.reset(seed=3)
        env.step(call("end_round", round=1))
        episode, branch = env.arena.game.episode, env.arena.game.learners["p1"]
        tasks = {task.id: task for task in episode.lab.tasks}
        while not env.arena.game.is_over:
            for name in episode.view(branch).questions:
                task = tasks.get(name)
                proves = proofs > 0 and task and task.reference != "UNPROVABLE"
                proofs -= bool(proves)
                _, reward, *_, info = env.step(
                    call("answer", task=name, text=task.reference if proves else "UNPROVABLE")
                )
        return reward, info

    reward, info = sit(proofs=0)
    assert (reward, info["score"]) == (0, info["floor"])
    assert info["floor"] > 15
    assert sit(proofs=2)[0] == pytest.approx(100 * 2 / (12 * (1 - info["floor"] / 100)))
    assert sit(proofs=12)[0] == 100


def test_training_and_unseeded_resets_play_no_seed_that_a_run_can():
    def opening(env, seed):
        return env.reset(seed=seed)[0]

    plain, training = (WorldEnv("castle-v2", "text", training=each) for each in (False, True))
    assert opening(WorldEnv("castle-v2", "text"), 17) == opening(training, 17)
    assert opening(training, 17) == opening(plain, training_seed(17)) != opening(plain, 17)
    drawn = np.random.default_rng(17).integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop)
    assert opening(plain, None) == opening(plain, int(drawn))
    assert WorldEnv("alienlogic").arena._series.lineups[0].conditions.options["split"] == "train"
