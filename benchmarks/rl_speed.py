"""The array form's speed on one core: `uv run python -m benchmarks.rl_speed`. It exits with 1 below the target.

Only `reset` and `step` are timed, by CPU time. They replay actions that were chosen beforehand.
"""

import os
import sys
import time
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

from offworld import worlds
from offworld.adapters.gymnasium import WorldEnv
from offworld.adapters.pettingzoo import parallel_env
from offworld.adapters.rl.arena import Arena
from offworld.core.arrays import MASK, Arrayed
from offworld.core.episode import Bot, Branch
from offworld.core.streams import Stream
from offworld.worlds.castle.arrays.orders import rivals_in_turn
from offworld.worlds.castle.engine.moves import Action, Build, Gather, Orders
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.governor import Governor

TARGET = 3_000
WORLDS = range(1, 6)
REPEATS = 3
VECTOR_COPIES, VECTOR_STEPS = 32, 200

Script = list[dict[str, int]]


def orders_for_now(bot: Bot, view: View) -> list[Action]:
    """A learner has no queue, so a new governor plans each turn, and its first orders are played at once."""
    if not view.rules.queueing:
        return list(bot.decide(view))
    *_, planned = Governor(Stream(0, "steward")).decide(view)
    assert isinstance(planned, Orders)
    orders: list[Action] = []
    free = view.sites
    for order in (each.action for each in planned.queue or ()):
        if isinstance(order, Build) and (cell := usual_site(view.rules, view.grid, view, order.structure, free)):
            free ^= 1 << cell
            orders.append(Build(order.structure, *view.grid.xy(cell)))
    if wood := view.chart.deposits["wood"] & view.workable:
        orders += [Gather(*view.grid.xy(view.grid.nearest(wood, view.home)))] * view.slots
    return orders


def stewards_actions(arena: Arena, bot: Bot, branch: Branch) -> Iterator[int]:
    """Random play starves early, and a small colony is cheap to encode. `steward` grows a full-sized one."""
    arrays, view = arena.arrays, arena.game.episode.view(branch)
    assert arrays
    draft = arrays.draft(view)
    for order in [*orders_for_now(bot, view), *[None] * arrays.steps][: arrays.steps]:
        number = 0
        for candidate in np.flatnonzero(draft.observe()[MASK])[1:] if order else ():
            if arrays.orders.decode(int(candidate), view, rivals_in_turn(view), view.agenda.staffing) == order:
                number = int(candidate)
                break
        draft.add(number)
        yield number


def record(arena: Arena, world: str, number: int) -> Script:
    """The actions of the living learners at each step."""
    arena.reset(number, np.random.default_rng())
    game, script = arena.game, []
    bots = {seat: worlds.load(world).bot("steward", Stream(number, seat)) for seat in game.learners}
    while waiting := game.episode.waiting():
        turn = {branch.seat: list(stewards_actions(arena, bots[branch.seat], branch)) for branch in waiting}
        for numbers in zip(*turn.values(), strict=True):
            script.append(dict(zip(turn, numbers, strict=True)))
            arena.step(script[-1])
    return script


def seconds_to_replay(env: Any, number: int, script: Script) -> float:
    actions = [next(iter(step.values())) for step in script] if isinstance(env, WorldEnv) else script
    started = time.process_time()
    env.reset(seed=number)
    for action in actions:
        env.step(action)
    return time.process_time() - started


def steps_a_second(env: Any, world: str) -> float:
    scripts = {number: record(env.arena, world, number) for number in WORLDS}
    seconds = sum(min(seconds_to_replay(env, *each) for _ in range(REPEATS)) for each in scripts.items())
    return sum(len(step) for script in scripts.values() for step in script) / seconds


def vector_steps_a_second(jobs: int) -> float:
    """By the clock, since the point is to use more cores. Every learner only waits."""
    envs = gymnasium.make_vec("offworld/Castle-v2", VECTOR_COPIES, jobs=jobs)
    envs.reset(seed=1)
    started = time.perf_counter()
    for _ in range(VECTOR_STEPS):
        envs.step(np.zeros(VECTOR_COPIES, int))
    seconds = time.perf_counter() - started
    envs.close()
    return VECTOR_COPIES * VECTOR_STEPS / seconds


def main() -> None:
    rates = []
    for world in (each.id for each in worlds.every_version() if isinstance(each, Arrayed)):
        rates.append(steps_a_second(parallel_env(world), world))
        print(f"{world}, PettingZoo: {rates[-1]:,.0f} colony-steps a second (target: at least {TARGET:,})")
        alone = steps_a_second(WorldEnv(world), world)
        print(f"{world}, Gymnasium: {alone:,.0f} steps a second of the one learner, while three bots play too")
    for jobs in sorted({1, len(os.sched_getaffinity(0))}):
        print(f"castle-v2, {VECTOR_COPIES} copies with jobs={jobs}: {vector_steps_a_second(jobs):,.0f} steps a second")
    sys.exit(int(min(rates) < TARGET))


if __name__ == "__main__":
    main()
