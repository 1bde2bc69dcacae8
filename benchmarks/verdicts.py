"""How often each kind of claim of `compare`, `duel` and `rank` is false, and how often they find a real gap.

Usage: uv run python -m benchmarks.verdicts [TRIALS]

Every cell is seeded by itself, and goes through the functions that the commands call.
`verdicts_over_worlds` does the same for the verdict over several worlds, and for the gate.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from statistics import fmean, median, stdev
from typing import NamedTuple

from msgspec.structs import replace
from scipy.special import betaincinv

from offworld.analysis.compare.finding import Finding
from offworld.analysis.compare.sequence import DuelTally
from offworld.analysis.compare.sides import Source
from offworld.analysis.compare.verdict import compare_players
from offworld.analysis.rank.boards import Gap, rank_players
from offworld.analysis.results.rows import Row
from offworld.core.seat import Usage
from offworld.planning.seed_history import Place
from offworld.stats.power import observations_needed
from offworld.stats.verdict import Rule

# Draws one player's scores on one seed, a score for each repeat.
Player = Callable[[Random], list[float]]

RANGE = (0.0, 100.0)
SEEDS = (10, 30, 100)
LOOKS = 300
RANKED = 6

_NAMES = dict.fromkeys(("world", "world_id", "scenario", "seat", "player", "model", "key", "journal"), "")
_COUNTS = dict.fromkeys(("seed", "world_number", "repeat", "requests"), 0)
_EMPTY = {
    "status": "finished",
    "score_range": RANGE,
    "usage": Usage(),
    "axes": {},
    "options": {},
    "served": (),
    "opponents": (),
    "curves": {},
}
BLANK = Row(**dict.fromkeys(Row.__struct_fields__) | _NAMES | _COUNTS | _EMPTY)


class Cell(NamedTuple):
    """Two players and the truth about one episode each.

    `edge` is the sign of P(A > B) - P(A < B), and `gap` is A's mean less B's.
    A's episodes that would score below `faults_below` get no score.
    """

    a: Player
    b: Player
    edge: int = 0
    gap: float = 0.0
    faults_below: float = RANGE[0]


class Rates(NamedTuple):
    """The shares of trials with a false claim of each kind."""

    wins: float
    mean: float


def once(draw: Callable[[Random], float]) -> Player:
    return lambda rng: [_clipped(draw(rng))]


def repeated(player: Player) -> Player:
    """Three repeats that share the player's luck on the seed, and differ by little else."""
    return lambda rng: [_clipped(rng.gauss(luck, 3)) for luck in player(rng) * 3]


def steady(mean: float, sd: float) -> Player:
    return once(lambda rng: rng.gauss(mean, sd))


def one_of(*scores: float) -> Player:
    return once(lambda rng: rng.choice(scores))


SHAPES = {
    "normal": steady(50, 12),
    "skewed": once(lambda rng: 100 * rng.betavariate(0.8, 3.2)),
    "two-humped": once(lambda rng: rng.gauss(rng.choice((20, 80)), 4)),
}
_COLLAPSES = once(lambda rng: rng.gauss(10 if rng.random() < 0.15 else 80, 3))
_REPEATS = repeated(SHAPES["skewed"])
_SKEWED_MEDIAN = 100 * float(betaincinv(0.8, 3.2, 0.5))
CELLS = {
    **{f"both {name}": Cell(player, player) for name, player in SHAPES.items()},
    "both skewed, 3 repeats": Cell(_REPEATS, _REPEATS),
    "both skewed, 3 repeats against 1": Cell(
        lambda rng: [SHAPES["skewed"](rng)[0] for _ in range(3)], SHAPES["skewed"]
    ),
    "both normal, A faults below 45": Cell(SHAPES["normal"], SHAPES["normal"], faults_below=45),
    "two-humped against steady": Cell(SHAPES["two-humped"], steady(50, 5)),
    "collapses against steady": Cell(_COLLAPSES, steady(69.5, 3), edge=1),
    "skewed against its mean": Cell(SHAPES["skewed"], steady(20, 5), edge=-1),
    "95 or 0 against 76": Cell(one_of(95, 95, 95, 95, 0), one_of(76), edge=1),
    "skewed against its median": Cell(SHAPES["skewed"], one_of(_SKEWED_MEDIAN), gap=20 - _SKEWED_MEDIAN),
    "ties, small wins, big losses": Cell(one_of(80, 80, 81, 0), one_of(80), gap=-19.75),
    "collapses against a higher mean": Cell(_COLLAPSES, steady(74.5, 3), edge=1, gap=-5),
}


def rows_of(name: str, scores: Iterable[list[float]], faults_below: float = RANGE[0], duel: bool = False) -> list[Row]:
    own = replace(BLANK, player=name, model=name)
    rows = (
        replace(
            own,
            seed=seed,
            world_number=seed,
            repeat=repeat,
            score=score,
            place=Place("duel", seed, len(repeats)) if duel else None,
        )
        for seed, repeats in enumerate(scores)
        for repeat, score in enumerate(repeats, 1)
    )
    return [row if row.score >= faults_below else replace(row, score=None, status="fault") for row in rows]


def comparisons(cell: Cell, seeds: int, trials: int, **options: float) -> Iterator[Finding]:
    rng = Random(seeds)
    for _ in range(trials):
        a, b = ([player(rng) for _ in range(seeds)] for player in (cell.a, cell.b))
        a_rows = rows_of("a", a, cell.faults_below)
        if any(row.score is not None for row in a_rows):
            yield compare_players(a_rows, rows_of("b", b), **options).findings[0]


def compare_rates(cell: Cell, seeds: int, trials: int, strict: bool = False) -> Rates:
    findings = comparisons(cell, seeds, trials, strict=strict)
    return _rates((_errors(finding, cell.edge, cell.gap, strict) for finding in findings), trials)


def margin_rates(cell: Cell, seeds: int, trials: int) -> tuple[float, float]:
    """Of false `equivalent` and false "no worse", at a margin just inside the true gap. The worse player is A."""
    worse_first = cell if cell.gap < 0 else Cell(cell.b, cell.a)
    findings = list(comparisons(worse_first, seeds, trials, margin=0.999 * abs(cell.gap)))
    return fmean(each.verdict == "equivalent" for each in findings), fmean(bool(each.no_worse) for each in findings)


def rank_rates(cell: Cell, seeds: int, trials: int) -> Rates:
    """Half of the players are like A and half like B. A board errs if any of its pairs does."""
    rng = Random(seeds)

    def errors() -> tuple[bool, bool]:
        rows = []
        for index in range(RANKED // 2):
            rows += rows_of(f"a{index}", [cell.a(rng) for _ in range(seeds)], cell.faults_below)
            rows += rows_of(f"b{index}", [cell.b(rng) for _ in range(seeds)])
        found = []
        for gap in rank_players([Source("", rows)]).boards[0].pairs:
            sign = gap.a.startswith("a") - gap.b.startswith("a")
            found.append(_errors(gap, sign * cell.edge, sign * cell.gap))
        return any(wins for wins, _ in found), any(mean for _, mean in found)

    return _rates((errors() for _ in range(trials)), trials)


def duels(cell: Cell, trials: int, strict: bool = False) -> Iterator[Finding | None]:
    """None for a duel that is undecided after `LOOKS` seeds, or that a fault holds up."""
    rng = Random(LOOKS)
    for _ in range(trials):
        tally = DuelTally(Rule(anytime=True, strict=strict, reach=RANGE[1] - RANGE[0]))
        a, b = [], []
        while not tally.decided and len(a) < LOOKS:
            a.append(cell.a(rng))
            b.append(cell.b(rng))
            if min(a[-1]) < cell.faults_below:
                break
            tally.count(fmean(a[-1]), fmean(b[-1]))
        if tally.decided:
            yield compare_players(rows_of("a", a, duel=True), rows_of("b", b, duel=True), strict=strict).findings[0]
        else:
            yield None


def duel_rates(cell: Cell, trials: int, strict: bool = False) -> Rates:
    findings = filter(None, duels(cell, trials, strict))
    return _rates((_errors(finding, cell.edge, cell.gap, strict) for finding in findings), trials)


def median_duel(a: Player, b: Player, trials: int, strict: bool = False) -> float:
    return median(each.worlds if each else LOOKS + 1 for each in duels(Cell(a, b), trials, strict))


def power_where_advised(player: Player, effect: float, trials: int, strict: bool = False) -> tuple[int, float]:
    """The seeds advised for a gap of `effect` standard deviations of a difference, and how often they find it."""
    rng = Random(0)
    sd = stdev(player(rng)[0] - player(rng)[0] for _ in range(20_000))
    # Halving the scores leaves room for the gap inside the range.
    gap = effect * sd / 2
    cell = Cell(lambda rng: [player(rng)[0] / 2 + gap], lambda rng: [player(rng)[0] / 2])
    seeds = observations_needed(gap, sd / 2, Rule(strict=strict, reach=RANGE[1] - RANGE[0]))
    assert seeds is not None
    return seeds, fmean(each.verdict == "a" for each in comparisons(cell, seeds, trials, strict=strict))


def _errors(found: Finding | Gap, edge: int, gap: float, strict: bool = False) -> tuple[bool, bool]:
    """Whether it makes a false claim of wins, and of the mean. Unless `strict`, `mean` claims the wins too."""
    sign = {"a": 1, "b": -1}.get(found.verdict, 0)
    return bool(sign) and not strict and sign != edge, found.claim == "mean" and sign * gap <= 0


def _rates(errors: Iterable[tuple[bool, bool]], trials: int) -> Rates:
    found = list(errors)
    return Rates(sum(wins for wins, _ in found) / trials, sum(mean for _, mean in found) / trials)


def _clipped(score: float) -> float:
    return min(max(score, RANGE[0]), RANGE[1])


def _by_default(trials: int) -> Iterator[list[str]]:
    yield ["Scores", *(f"`{command}`, `{claim}`" for command in ("compare", "duel", "rank") for claim in Rates._fields)]
    for name, cell in CELLS.items():
        columns = (
            [compare_rates(cell, seeds, trials) for seeds in SEEDS],
            [duel_rates(cell, trials)],
            [rank_rates(cell, seeds, trials // 2) for seeds in SEEDS[:2]],
        )
        yield [name, *(percents(shares) for rates in columns for shares in zip(*rates, strict=True))]


def _strictly(trials: int) -> Iterator[list[str]]:
    yield ["Scores", "`compare --strict`", "`duel --strict`"]
    for name, cell in CELLS.items():
        if cell.a is not cell.b:
            compared = [compare_rates(cell, seeds, trials // 2, strict=True).mean for seeds in SEEDS]
            yield [name, percents(compared), percents([duel_rates(cell, trials // 2, strict=True).mean])]


def _at_the_margin(trials: int) -> Iterator[list[str]]:
    yield ["Scores", "`equivalent`", "no worse"]
    for name, cell in CELLS.items():
        if cell.gap:
            yield [
                name,
                *map(percents, zip(*(margin_rates(cell, seeds, trials // 2) for seeds in SEEDS), strict=True)),
            ]


def _power(trials: int) -> Iterator[list[str]]:
    columns = [(1.0, False), (0.6, False), (0.3, False), (1.0, True)]
    yield ["Scores", *(f"Gap of {effect:g} sd{', `--strict`' * strict}" for effect, strict in columns)]
    for name, player in SHAPES.items():
        found = [power_where_advised(player, effect, trials // 2, strict) for effect, strict in columns]
        yield [name, *(f"{power:.0%} on {seeds} seeds" for seeds, power in found)]


def percents(shares: Sequence[float]) -> str:
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def main() -> None:
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    print(f"Median duel at a gap of 1 sd: {median_duel(steady(60, 10), steady(50, 0), trials):g} seeds")
    strict = median_duel(steady(65, 30 / 2**0.5), steady(35, 30 / 2**0.5), trials, strict=True)
    print(f"Median duel with --strict, at a gap of about 30 points and an sd of about 30: {strict:g} seeds\n")
    tables = {
        "False claims in percent": _by_default,
        "False claims of a higher mean in percent, with --strict": _strictly,
        "False claims in percent, with --margin": _at_the_margin,
        "Power on the advised number of seeds": _power,
    }
    print_tables(tables, trials)


def print_tables(tables: Mapping[str, Callable[[int], Iterator[list[str]]]], trials: int) -> None:
    for title, table in tables.items():
        print(f"{title}\n")
        for index, cells in enumerate(table(trials)):
            print(f"| {' | '.join(cells)} |" + ("" if index else f"\n{'|---' * len(cells)}|"), flush=True)
        print()


if __name__ == "__main__":
    main()
