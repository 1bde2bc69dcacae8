"""Castle's speed and sizes beside their targets: `uv run python -m benchmarks.castle_speed`."""

import time
from statistics import mean

import msgspec

from benchmarks.castle_matches import DEFAULT_TABLE, set_up
from benchmarks.unit import unit

WORLDS = range(1, 21)
REPEATS = 7


def time_match(number: int) -> tuple[int, float, float]:
    """Turns, the CPU seconds that they took, and those of the whole match with its map, floor, outcome and digest."""
    started = time.process_time()
    match, bots = set_up(DEFAULT_TABLE, number)
    opened = time.process_time()
    while waiting := match.waiting():
        for branch in waiting:
            match.submit(branch, bots[branch.seat].decide(match.view(branch)))
    closed = time.process_time()
    match.outcome()
    match.digest()
    return match.state.turn, closed - opened, time.process_time() - started


def measure_sizes() -> dict[str, float]:
    observations, moves, outcomes = [], [], []
    for number in WORLDS:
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


def main() -> None:
    # Each match and the unit count at their best over the same seconds, which keeps other load out of the ratio.
    rounds, units = [], []
    for _ in range(REPEATS):
        rounds.append([time_match(number) for number in WORLDS])
        units.append(unit())
    turns, playing, whole = (sum(column) for column in zip(*map(min, *rounds), strict=True))
    seconds = min(units)
    print(f"unit: {seconds:.3f} s")
    print(f"turn: {playing / turns * 1e6:.0f} us, {turns / playing * seconds:,.0f} per unit (target: at least 1,000)")
    print(f"whole match: {whole / len(WORLDS) * 1e3:.1f} ms, {len(WORLDS) / whole * seconds:.1f} per unit")
    for name, size in measure_sizes().items():
        print(f"{name}: {size:,.0f} bytes")


if __name__ == "__main__":
    main()
