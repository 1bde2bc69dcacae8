"""Pairs `planner` with `steward` on every scenario: `uv run python -m benchmarks.castle_planner`.

It exits with 1 unless the planner leads by 10% everywhere. `--seeds` picks other seeds.
"""

import argparse
import time
from statistics import fmean
from typing import NamedTuple

from benchmarks.castle_balance import trial
from benchmarks.castle_matches import CASTLE, Entrant
from offworld.core.streams import Stream
from offworld.planning.spec import parse_seeds
from offworld.stats.estimate import estimate_paired
from offworld.worlds.castle.bots.planner import Planner

LEAST_LEAD = 0.1


class Played(NamedTuple):
    scores: list[float]
    monuments: int
    seconds: list[float]


def without_search(stream: Stream) -> Planner:
    return Planner(stream, budget=0)


def play_worlds(player: Entrant, numbers: list[int], scenario: str) -> Played:
    seats, seconds = [], []
    for number in numbers:
        started = time.process_time()
        seats.append(trial(player, number, scenario, CASTLE.default_opponents).own)
        seconds.append(time.process_time() - started)
    return Played([seat.score for seat in seats], sum(seat.axes["prosperity"]["monument"] for seat in seats), seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=parse_seeds, default="1-30")
    numbers, holds = parser.parse_args().seeds, True
    print(f"{len(numbers)} seeds against {', '.join(CASTLE.default_opponents)}")
    print("scenario    steward  planner    lead  difference (95%)  monuments  no search  seconds a match (most)")
    for scenario in CASTLE.scenarios:
        steward, planner, fixed = (
            play_worlds(each, numbers, scenario) for each in ("steward", "planner", without_search)
        )
        gap = estimate_paired(planner.scores, steward.scores)
        lead = gap.mean / fmean(steward.scores)
        holds &= lead >= LEAST_LEAD
        ends = "" if gap.low is None else f" ({gap.low:.0f} to {gap.high:.0f})"
        print(
            f"{scenario:10} {fmean(steward.scores):8.1f} {fmean(planner.scores):8.1f} {lead:+7.1%} "
            f"{f'{gap.mean:.0f}{ends}':>17} {planner.monuments:10} {fmean(fixed.scores):10.1f}  "
            f"{fmean(planner.seconds):.2f} ({max(planner.seconds):.2f})"
        )
    return int(not holds)


if __name__ == "__main__":
    raise SystemExit(main())
