"""How often `compare`, `duel` and `rank` name a winner between equal players, and how often they find a real gap.

Usage: uv run python -m benchmarks.verdicts [TRIALS]

Every cell is seeded by itself, and goes through the functions that the commands call.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from statistics import fmean, median, stdev

from msgspec.structs import replace

from offworld.analysis.compare import compare_players
from offworld.analysis.rank import rank_players
from offworld.analysis.sequence import Referee
from offworld.analysis.sides import Source
from offworld.core.seat import Usage
from offworld.runs.rows import Row
from offworld.stats.power import observations_needed
from offworld.stats.rule import Rule

# Draws one player's scores on one world, a score for each repeat.
Player = Callable[[Random], list[float]]

RANGE = (0.0, 100.0)
WORLDS = (3, 10, 30)
LOOKS = 300
RANKED = 10
NEAR_THE_BOUND = 0.057

_NAMES = dict.fromkeys(("world", "world_id", "scenario", "seat", "player", "model", "key", "journal"), "")
_COUNTS = dict.fromkeys(("seed", "world_number", "repeat", "requests"), 0)
_EMPTY = {
    "status": "finished",
    "usage": Usage(),
    "axes": {},
    "options": {},
    "served": (),
    "opponents": (),
    "curves": {},
}
_BLANK = Row(**dict.fromkeys(Row.__struct_fields__) | _NAMES | _COUNTS | _EMPTY)


def once(draw: Callable[[Random], float]) -> Player:
    return lambda rng: [_clipped(draw(rng))]


def repeated(player: Player) -> Player:
    """Three repeats that share the player's luck on the world, and differ by little else."""
    return lambda rng: [_clipped(rng.gauss(luck, 3)) for luck in player(rng) * 3]


def steady(mean: float, sd: float) -> Player:
    return once(lambda rng: rng.gauss(mean, sd))


SHAPES = {
    "normal": steady(50, 12),
    "skewed": once(lambda rng: 100 * rng.betavariate(0.8, 3.2)),
    "two-humped": once(lambda rng: rng.gauss(rng.choice((20, 80)), 4)),
}
EQUAL_MEANS = {
    "collapses against steady": (once(lambda rng: rng.gauss(10 if rng.random() < 0.15 else 80, 3)), steady(69.5, 3)),
    "skewed against normal": (SHAPES["skewed"], steady(20, 5)),
    "two-humped against normal": (SHAPES["two-humped"], steady(50, 5)),
}


def rows_of(name: str, player: Player, worlds: int, rng: Random, ranged: bool = False) -> list[Row]:
    own = replace(_BLANK, player=name, model=name, score_range=RANGE if ranged else None)
    return [
        replace(own, seed=seed, world_number=seed, repeat=repeat, score=score)
        for seed in range(worlds)
        for repeat, score in enumerate(player(rng), 1)
    ]


def compare_rate(a: Player, b: Player, worlds: int, trials: int, strict: bool = False) -> float:
    rng = Random(worlds)
    samples = ((rows_of("a", a, worlds, rng, strict), rows_of("b", b, worlds, rng, strict)) for _ in range(trials))
    return fmean(compare_players(*sides, strict=strict).findings[0].verdict != "undecided" for sides in samples)


def rank_rate(player: Player, worlds: int, trials: int) -> float:
    """The share of boards on which any two of ten equal players are told apart."""
    rng = Random(worlds)

    def errs() -> bool:
        rows = [row for index in range(RANKED) for row in rows_of(str(index), player, worlds, rng)]
        return any(gap.verdict != "undecided" for gap in rank_players([Source("", rows)]).boards[0].pairs)

    return fmean(errs() for _ in range(trials))


def duel_stops(a: Player, b: Player, trials: int, strict: bool = False) -> list[int]:
    """The world on which each duel was decided, or one more than `LOOKS` if it never was."""
    rng = Random(LOOKS)

    def stop() -> int:
        referee = Referee(Rule(anytime=True, strict=strict, reach=RANGE[1] - RANGE[0]))
        while not referee.decided and len(referee.a) < LOOKS:
            referee.count(fmean(a(rng)), fmean(b(rng)))
        return len(referee.a) + (not referee.decided)

    return [stop() for _ in range(trials)]


def decided_by(stops: Sequence[int], worlds: int) -> float:
    return fmean(stop <= worlds for stop in stops)


def power_where_advised(player: Player, effect: float, trials: int) -> tuple[int, float]:
    """The worlds advised for a gap of `effect` standard deviations of a difference, and how often they find it."""
    rng = Random(0)
    sd = stdev(player(rng)[0] - player(rng)[0] for _ in range(20_000))
    worlds = observations_needed(effect * sd, sd)
    assert worlds is not None
    return worlds, compare_rate(lambda rng: [player(rng)[0] + effect * sd], player, worlds, trials)


def settled(rate: Callable[[int], float], trials: int) -> float:
    """A rate near the bound of 6% needs more trials to tell on which side it lies. They go on from the same seed."""
    first = rate(trials)
    return first if first <= NEAR_THE_BOUND else rate(5 * trials)


def _clipped(score: float) -> float:
    return min(max(score, RANGE[0]), RANGE[1])


def _same_distribution(trials: int) -> Iterator[list[str]]:
    yield ["Scores", "`compare`, 3 / 10 / 30", "`duel`, by 3 / 10 / 30 / 300", "`rank`, 3 / 10 / 30"]
    for name, player in (SHAPES | {f"{name}, 3 repeats": repeated(each) for name, each in SHAPES.items()}).items():
        stops = duel_stops(player, player, trials)
        yield [
            name,
            _percents([settled(partial(compare_rate, player, player, worlds), trials) for worlds in WORLDS]),
            _percents([decided_by(stops, worlds) for worlds in (*WORLDS, LOOKS)]),
            _percents([settled(partial(rank_rate, player, worlds), trials // 4) for worlds in WORLDS]),
        ]


def _equal_means(trials: int) -> Iterator[list[str]]:
    yield ["Scores", "`compare`, 3 / 10 / 30", "with `--strict`", "`duel`, by 300", "with `--strict`"]
    for name, (a, b) in EQUAL_MEANS.items():
        yield [
            name,
            _percents([compare_rate(a, b, worlds, trials) for worlds in WORLDS]),
            _percents([compare_rate(a, b, worlds, trials // 4, strict=True) for worlds in WORLDS]),
            *(_percents([decided_by(duel_stops(a, b, trials, strict), LOOKS)]) for strict in (False, True)),
        ]


def _power(trials: int) -> Iterator[list[str]]:
    effects = (1.0, 0.6, 0.3)
    yield ["Scores", *(f"Gap of {effect:g} sd" for effect in effects)]
    for name, player in SHAPES.items():
        found = [power_where_advised(player, effect, trials // 2) for effect in effects]
        yield [name, *(f"{power:.1%} on {worlds} worlds" for worlds, power in found)]


def _percents(shares: Sequence[float]) -> str:
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 4000
    tables = {
        "False verdicts in percent, between players with one distribution": _same_distribution,
        "False verdicts in percent, between players with equal means": _equal_means,
        "Power on the advised number of worlds": _power,
    }
    for title, table in tables.items():
        print(f"{title}\n")
        for index, cells in enumerate(table(trials)):
            print(f"| {' | '.join(cells)} |" + ("" if index else f"\n{'|---' * len(cells)}|"), flush=True)
        print()
    print(f"Median stop at a gap of 1 sd: {median(duel_stops(steady(60, 10), steady(50, 0), trials)):g} worlds")
    strict = duel_stops(steady(65, 30 / 2**0.5), steady(35, 30 / 2**0.5), trials, strict=True)
    print(f"Median stop with --strict, at a gap of about 30 points and an sd of about 30: {median(strict):g} worlds")


if __name__ == "__main__":
    main()
