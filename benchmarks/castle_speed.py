"""Castle's speed beside the release's, and its sizes: `uv run python -m benchmarks.castle_speed`.

Exits with 1 if a `castle-v1` match differs from the release's, or takes over two thirds of its CPU time.
"""

import argparse
import sys
import time
import timeit
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import mean
from subprocess import PIPE

import msgspec

from benchmarks import castle_timer
from benchmarks.castle_matches import DEFAULT_TABLE, set_up
from benchmarks.castle_timer import Timing
from benchmarks.release import RELEASE, TODAY, Checkout, released
from offworld.core.streams import Key, Stream
from offworld.worlds.castle import V2
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.world import Castle

MOST_RATIO = 2 / 3
SCENARIOS = ("grassland", "desert", "snow", "procedural")


def time_round(checkouts: Sequence[Checkout], matches: Sequence[tuple[int, str]]) -> list[list[Timing]]:
    """For each checkout, a timing of each match. They take turns match by match, so other load slows both alike.

    Each round has new processes, so that no cache has seen its matches. One other match in each scenario warms them up.
    """
    with ExitStack() as stack:
        timers = []
        for checkout in checkouts:
            timer = stack.enter_context(checkout.python(castle_timer.__file__, stdin=PIPE, stdout=PIPE))
            timers.append((timer, []))
        for number, scenario in (*((0, scenario) for scenario in SCENARIOS), *matches):
            for timer, timings in timers:
                print(number, scenario, file=timer.stdin, flush=True)
                timings.append(msgspec.json.decode(timer.stdout.readline(), type=Timing))
        return [timings[len(SCENARIOS) :] for _, timings in timers]


def compare_with_release(seeds: range, rounds: int) -> bool:
    matches = [(number, scenario) for number in seeds for scenario in SCENARIOS]
    with released() as release:
        timed = [time_round((release, TODAY), matches) for _ in range(rounds)]
    # For each checkout and match, its timings from every round.
    then, now = (dict(zip(matches, zip(*own, strict=True), strict=True)) for own in zip(*timed, strict=True))

    def seconds(timings, part, scenarios=SCENARIOS):
        return sum(min(getattr(one, part) for one in each) for (_, name), each in timings.items() if name in scenarios)

    def ratio(part, scenarios=SCENARIOS):
        return seconds(now, part, scenarios) / seconds(then, part, scenarios)

    turns = sum(each[0].turns for each in now.values())
    differing = [key for key in matches if len({(each.digest, each.results) for each in (*then[key], *now[key])}) > 1]
    print(f"castle-v1 beside {RELEASE}: {len(matches)} matches, each at its best of {rounds}")
    print(f"  digests and results that differ: {differing or 'none'}")
    for name, timings in ((RELEASE, then), ("now", now)):
        whole, turn = seconds(timings, "whole") / len(matches), seconds(timings, "playing") / turns
        print(f"  {name}: {whole * 1e3:.1f} ms a match, {turn * 1e6:.0f} us a turn of four bots")
    print("  ratio by scenario: " + ", ".join(f"{name} {ratio('whole', (name,)):.2f}" for name in SCENARIOS))
    print(f"  ratio of play alone: {ratio('playing'):.3f}")
    print(f"  ratio of whole matches: {ratio('whole'):.3f} (target: at most {MOST_RATIO:.3f})")
    return not differing and ratio("whole") <= MOST_RATIO


def time_search(number: int) -> None:
    """All of the planner's time is shared out over the turns that it imagines."""
    castle = Castle(V2)
    seed = Key().seed(castle.id, number)
    table = ("planner", *castle.default_opponents)
    match = castle.start(seed, castle.resolve({}), len(table))
    bots = {seat: castle.bot(name, Stream(seed, "bot", seat)) for seat, name in zip(match.seats, table, strict=True)}
    planner = bots[match.seats[0]]
    searching, midway = 0.0, None
    while waiting := match.waiting():
        if midway is None and 2 * match.state.turn >= match.state.scenario.turns:
            midway = copy_state(match.state)
        for branch in waiting:
            started = time.process_time()
            move = bots[branch.seat].decide(match.view(branch))
            searching += (time.process_time() - started) * (bots[branch.seat] is planner)
            match.submit(branch, move)
    imagined = imagine(view_of(midway, midway.colonies[match.seats[0]]))
    print(f"{castle.id}:")
    print(f"  the planner: {searching:.1f} s a match, {searching / planner.turns_played * 1e6:.1f} us an imagined turn")
    print(f"  a copy in mid-match of one imagined colony: {time_copy(imagined) * 1e6:.0f} us")
    print(f"  a copy in mid-match of all four: {time_copy(midway) * 1e6:.0f} us")


def time_copy(state: State) -> float:
    return min(timeit.repeat(lambda: copy_state(state), timer=time.process_time, number=50)) / 50


def measure_sizes(seeds: range) -> dict[str, float]:
    observations, moves, outcomes = [], [], []
    for number in seeds:
        match, bots = set_up(DEFAULT_TABLE, number)
        while waiting := match.waiting():
            for branch in waiting:
                observations.append(len(match.observe(branch).encode()))
                move = bots[branch.seat].decide(match.view(branch))
                moves.append(len(msgspec.json.encode(move)))
                match.submit(branch, move)
        outcomes.append(len(msgspec.json.encode(match.outcome())))
    return {
        "mean observation (target: at most 1,400)": mean(observations),
        "longest observation": max(observations),
        "tool list (target: at most 4,000)": len(msgspec.json.encode(match.tools("c1"))),
        "rulebook": sum(len(page.encode()) for page in match.rulebook("c1")),
        "mean move": mean(moves),
        "mean outcome": mean(outcomes),
    }


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.castle_speed", description=__doc__)
    parser.add_argument("--first", type=int, default=1001, help="the first of the ten seeds that are timed")
    parser.add_argument("--rounds", type=int, default=7, help="how often each match is timed")
    asked = parser.parse_args()
    passed = compare_with_release(range(asked.first, asked.first + 10), asked.rounds)
    time_search(asked.first)
    print("castle-v1, in bytes:")
    for name, size in measure_sizes(range(1, 21)).items():
        print(f"  {name}: {size:,.0f}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
