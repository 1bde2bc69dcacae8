"""What the built-in players score at each level of AlienCode and AlienLogic, and what budget `reference` needs.

uv run python -m benchmarks.discovery_players [WORLD ...] [--levels 2,3] [--seeds 30] [--need]
"""

import argparse
import resource
from statistics import fmean
from time import process_time

from offworld import worlds
from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.exploration.world import AlienWorld

PASS_MARK = 90
SAMPLER_GAP = 20
DODGER_MARGIN = 10
MOST_SECONDS_TO_GENERATE = 5
MOST_SECONDS_TO_PLAY = 30
MOST_MEGABYTES = 500
BUDGET_STEP = 4


def played(world: AlienWorld, player: str, number: int, **given: object) -> tuple[float, float, float]:
    """The score, the floor and the CPU seconds."""
    seed, started = Key().seed(world.id, number), process_time()
    episode = world.start(seed, world.resolve(given, copies=False), 1)
    (seat,) = play(episode, {"p1": world.bot(player, Stream(seed, "bot"))}).seats.values()
    return seat.score, seat.floor, process_time() - started


def need(world: AlienWorld, level: int, seeds: range) -> int:
    """The least budget, in steps of four, with which the reference player's mean reaches the pass mark."""
    budget = world.levels[level].budget
    assert budget
    low, high = 0, 2 * budget.amount // BUDGET_STEP
    while high - low > 1:
        middle = (low + high) // 2
        scores = [
            played(world, world.facts.reference, seed, level=level, budget=middle * BUDGET_STEP)[0] for seed in seeds
        ]
        low, high = (low, middle) if fmean(scores) >= PASS_MARK else (middle, high)
    return high * BUDGET_STEP


def measure(world: AlienWorld, level: int, seeds: range) -> list[str]:
    """Prints a row, and gives the targets that it misses."""
    options, generating, uncertified = world.resolve({"level": level}), [], []
    results: dict[str, list[tuple[float, float, float]]] = {world.facts.reference: [], "sampler": [], "dodger": []}
    for number in seeds:
        started = process_time()
        if world.certify(Key().seed(world.id, number), options).problems:
            uncertified.append(number)
        generating.append(process_time() - started)
        for player, own in results.items():
            own.append(played(world, player, number, level=level))
    (reference, floors, seconds), (sampler, *_), (dodger, *_) = (zip(*own, strict=True) for own in results.values())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{world.id} level {level}: reference {fmean(reference):.1f} (lowest {min(reference):.1f}), "
        f"sampler {fmean(sampler):.1f}, dodger {fmean(dodger):.1f}, floor {fmean(floors):.1f}; "
        f"generating {fmean(generating):.2f} s (worst {max(generating):.2f}), "
        f"reference {fmean(seconds):.2f} s (worst {max(seconds):.2f}), {megabytes:.0f} MB so far",
        flush=True,
    )
    targets = {
        "every seed certifies": not uncertified,
        "reference passes": fmean(reference) >= PASS_MARK,
        "sampler falls behind": level < 3 or fmean(sampler) <= fmean(reference) - SAMPLER_GAP,
        "dodger stays near the floor": fmean(dodger) <= fmean(floors) + DODGER_MARGIN,
        "generating is quick": max(generating) <= MOST_SECONDS_TO_GENERATE,
        "reference is quick and small": max(seconds) <= MOST_SECONDS_TO_PLAY and megabytes <= MOST_MEGABYTES,
    }
    return [f"{world.id} level {level} misses: {target}" for target, holds in targets.items() if not holds]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["aliencode", "alienlogic"])
    parser.add_argument("--levels", default="1,2,3,4")
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--need", action="store_true", help="Search for the budget that reference needs.")
    chosen = parser.parse_args(arguments)
    seeds, missed = range(1, chosen.seeds + 1), []
    for world in map(worlds.load, chosen.worlds):
        assert isinstance(world, AlienWorld)
        for level in map(int, chosen.levels.split(",")):
            if not chosen.need:
                missed += measure(world, level, seeds)
            elif budget := world.levels[level].budget:
                needed, unit = need(world, level, seeds), budget.unit
                print(f"{world.id} level {level}: needs {needed} {unit}, has {budget.amount / needed:.2f} times that")
    if missed:
        raise SystemExit("\n".join(missed))


if __name__ == "__main__":
    main()
