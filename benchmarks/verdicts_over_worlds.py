"""How often the one verdict over several worlds is false, in `compare` and in a bench, and how often the gate fails.

Usage: uv run python -m benchmarks.verdicts_over_worlds [TRIALS]

Every cell is seeded by itself, and goes through the functions that the commands call.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.verdicts import BLANK, percents, print_tables
from offworld.analysis.compare.finding import NothingToPair
from offworld.analysis.compare.gate import gated
from offworld.analysis.compare.overall import Part, judge_together
from offworld.analysis.compare.pairing import match_sides
from offworld.analysis.compare.rounds import RoundTally
from offworld.analysis.compare.sides import Side
from offworld.analysis.compare.verdict import compare_players
from offworld.analysis.results.rows import Row
from offworld.planning.seed_history import Place
from offworld.planning.suite import SUITE

SEEDS = ((8, 8, 8, 8), (4, 8, 12, 36))
ROUNDS = 25
GATE_SEEDS = (5, 10, 20)

# A point of skill is worth this many of each world's points.
_SCALES = (4.0, 3.0, 1.0, 1.0)
_ROUNDING = 1e-9


class Odds(NamedTuple):
    """In one world, A wins a seed by about `up` in skill with the chance `win`, or loses it by about `down`."""

    win: float
    loss: float
    up: float = 30
    down: float = 30
    skill_of_b: float = 50

    @property
    def edge(self) -> float:
        return self.win - self.loss

    @property
    def gap(self) -> float:
        return self.win * self.up - self.loss * self.down

    def draw(self, rng: Random) -> tuple[float, float]:
        b, luck = rng.gauss(self.skill_of_b, 10), rng.random()
        size = self.up if luck < self.win else -self.down if luck < self.win + self.loss else 0
        return b + size * rng.uniform(0.5, 1.5), b


class Scene(NamedTuple):
    """The odds in each world of the suite at its first level, and at every other level if they differ.

    A's losses get no score with the chance `faults`. Each seed is played in so many `scenarios`, with one result.
    """

    worlds: Sequence[Odds]
    other_levels: Sequence[Odds] | None = None
    faults: float = 0.0
    scenarios: int = 1

    def odds(self, world: int, level: int) -> Odds:
        moved = level != SUITE.worlds[world].first_level
        return (self.other_levels if moved and self.other_levels else self.worlds)[world]


class Errors(NamedTuple):
    """Whether a false claim is made overall, of an ability, and of a world; or the shares of trials with one."""

    overall: float
    ability: float
    world: float


_EQUALS = (Odds(0.5, 0.5, 5, 5), Odds(0.5, 0.5, 60, 60), Odds(0.4, 0.4), Odds(0.15, 0.15))
SCENES = {
    "equals, no ties": Scene([Odds(0.5, 0.5)] * 4),
    "equals, unlike worlds": Scene(_EQUALS),
    "better in two, worse in two": Scene([Odds(0.3, 0.7), Odds(0.4, 0.6), Odds(0.6, 0.4), Odds(0.7, 0.3)]),
    "one sure win against rare losses": Scene([*[Odds(0, 1 / 3)] * 3, Odds(1, 0)]),
    "wins more, collapses": Scene([Odds(0.85, 0.15, 21, 119)] * 4),
    "wins as often, collapses": Scene([Odds(0.5, 0.5, 5, 100)] * 4),
    "faults hide losses": Scene([Odds(0.5, 0.5)] * 4, faults=0.5),
    "three scenarios, one result": Scene([Odds(0.5, 0.5)] * 4, scenarios=3),
    "levels turn the lead": Scene([Odds(0.6, 0.4, 9, 9, 5)] * 4, [Odds(0.48, 0.52, 9, 9, 85)] * 4),
}
_WORSE = Odds(0.2, 0.8)
GATES = {
    "equals, no ties": SCENES["equals, no ties"],
    "equals, unlike worlds": SCENES["equals, unlike worlds"],
    "equals, both collapse": Scene([Odds(0.5, 0.5, 100, 100), Odds(0.5, 0.5, 3, 3)] * 2),
    "always loses in three, equal in one": Scene([Odds(0.5, 0.5), *[Odds(0, 1)] * 3]),
    "always loses in three, always wins in one": Scene([Odds(1, 0, 120), *[Odds(0, 1)] * 3]),
    "loses 80% in three, equal in one": Scene([Odds(0.5, 0.5), *[_WORSE] * 3]),
    "loses 80% in all, and faults there": Scene([_WORSE] * 4, faults=1.0),
}


def pair_of(scene: Scene, world: int, level: int, seed: int, rng: Random, place: Place | None) -> tuple[Row, Row]:
    world_id, scale = SUITE.worlds[world].world_id, _SCALES[world]
    row = replace(
        BLANK,
        world=world_id.rpartition("-")[0],
        world_id=world_id,
        seed=seed,
        world_number=seed,
        level=level,
        options={"level": level},
        score_range=(-300 * scale, 400 * scale),
        score_at_0=0,
        score_at_100=100 * scale,
        place=place,
    )
    skills = scene.odds(world, level).draw(rng)
    a, b = (replace(row, player=name, skill=own, score=own * scale) for name, own in zip("ab", skills, strict=True))
    if skills[0] < skills[1] and rng.random() < scene.faults:
        a = replace(row, player="a", status="fault", fault="down")
    return a, b


def fixed_run(scene: Scene, seeds: Sequence[int], rng: Random) -> tuple[list[Row], list[Row]]:
    pairs = [
        pair_of(scene, world, SUITE.worlds[world].first_level, seed, rng, None)
        for world, count in enumerate(seeds)
        for seed in range(count)
    ]
    a, b = (
        [replace(pair[side], scenario=str(scenario)) for pair in pairs for scenario in range(scene.scenarios)]
        for side in (0, 1)
    )
    return a, b


def bench(scene: Scene, rng: Random) -> tuple[list[Row], list[Row]]:
    """Looks after every round and chooses the levels by the suite's rule, until a verdict, a fault or `ROUNDS`."""
    tally, levels = RoundTally(len(SUITE.worlds)), [each.first_level for each in SUITE.worlds]
    skills: defaultdict[tuple[int, int], tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    a: list[Row] = []
    b: list[Row] = []
    for index in range(ROUNDS):
        for world, level in enumerate(levels):
            pair = pair_of(scene, world, level, index + 1, rng, Place("bench", index, 1))
            for rows, own, row in zip((a, b), skills[world, level], pair, strict=True):
                rows.append(row)
                own.append(row.skill or 0)
            levels[world] = SUITE.worlds[world].next_level(level, list(map(fmean, skills[world, level])))
        tally.add(a[-len(levels) :], b[-len(levels) :])
        if tally.decided or tally.rounds <= index:
            break
    return a, b


def errors_in(scene: Scene, a: Sequence[Row], b: Sequence[Row]) -> Errors:
    """The truth is that of the levels that were played."""
    contests, _, _, scoreless = match_sides(Side("a", a), Side("b", b))
    if not contests:
        return Errors(False, False, False)
    together = judge_together([*contests, *scoreless], strict=False, margin=None)
    ids = [each.world_id for each in SUITE.worlds]
    odds = defaultdict(list)
    for row in (row for contest in (*contests, *scoreless) for row in contest.b):
        odds[row.world].append(scene.odds(ids.index(row.world_id), row.level or 0))

    def is_false(part: Part) -> bool:
        sign = {"a": 1, "b": -1}.get(part.verdict, 0)
        edge = fmean(fmean(each.edge for each in odds[world]) for world in part.worlds)
        gap = fmean(fmean(each.gap for each in odds[world]) for world in part.worlds)
        return bool(sign) and (sign * edge <= _ROUNDING or (part.claim == "mean" and sign * gap <= _ROUNDING))

    beneath = (any(map(is_false, parts.values())) for parts in (together.by_ability, together.by_world))
    return Errors(is_false(together.overall), *beneath)


def error_rates(scene: Scene, seeds: Sequence[int] | None, trials: int, truth: Scene | None = None) -> Errors:
    """Of a run with these seeds in each world, or else of a bench."""
    rng = Random(str(seeds))
    runs = (fixed_run(scene, seeds, rng) if seeds else bench(scene, rng) for _ in range(trials))
    return Errors(*map(fmean, zip(*(errors_in(truth or scene, *run) for run in runs), strict=True)))


def gate_failures(scene: Scene, seeds: int, trials: int) -> float:
    """The share of trials in which `--fail-if worse` fails the build."""
    rng = Random(seeds)

    def fails() -> bool:
        try:
            gate = gated(compare_players(*fixed_run(scene, [seeds] * len(SUITE.worlds), rng)), "worse").gate
        except NothingToPair:
            return True
        return gate is not None and not gate.passed

    return fmean(fails() for _ in range(trials))


def _false_claims(trials: int) -> Iterator[list[str]]:
    yield ["Scene", *(f"`compare`, {', '.join(map(str, seeds))} seeds" for seeds in SEEDS), "`bench`"]
    for name, scene in SCENES.items():
        # A bench plays one scenario, and a run one level.
        compared = ["-" if scene.other_levels else percents(error_rates(scene, seeds, trials)) for seeds in SEEDS]
        yield [name, *compared, "-" if scene.scenarios > 1 else percents(error_rates(scene, None, trials))]


def _gate(trials: int) -> Iterator[list[str]]:
    yield ["The new player", *(f"{seeds} seeds a world" for seeds in GATE_SEEDS)]
    for name, scene in GATES.items():
        yield [name, *(percents([gate_failures(scene, seeds, trials // 2)]) for seeds in GATE_SEEDS)]


def main() -> None:
    tables: dict[str, Callable[[int], Iterator[list[str]]]] = {
        "Trials in which --fail-if worse fails the build, in percent": _gate,
        "False claims in percent: overall / of an ability / of a world": _false_claims,
    }
    print_tables(tables, int(sys.argv[1]) if len(sys.argv) > 1 else 500)


if __name__ == "__main__":
    main()
