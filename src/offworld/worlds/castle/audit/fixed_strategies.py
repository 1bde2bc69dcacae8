"""The search for the best strategies that a governor can keep to, on every seed and from the first turn to the last."""

from collections.abc import Sequence
from itertools import cycle, islice, product
from statistics import fmean, mode
from typing import NamedTuple

from msgspec import structs

from offworld.core.streams import Stream
from offworld.worlds.castle.audit.governed import TRADER, Governed, any_governor
from offworld.worlds.castle.audit.trials import Lab, Trial
from offworld.worlds.castle.governors.strategy import SETTINGS, Strategy, varied

_BROOD = 40
_PARENTS = 12
_GENERATIONS = 14
_VARIED_PERCENT = 60
# The race begins with this many for each find, and drops half of them in each round.
_RACERS = (8, 4, 2)


class Find(NamedTuple):
    """`score` is the mean on the training seeds, so it flatters. Judge a find on other seeds."""

    strategy: Strategy
    score: float


def best_fixed_strategies(
    lab: Lab, seeds: Sequence[int], matches: int, finds: int = 5, scenarios: Sequence[str] = ("grassland",)
) -> list[Find]:
    """The best first, in a trader's character against the usual opponents. Any two differ in a quarter of the settings.

    It plays at most `matches`, of which each find takes one for each seed. The seeds take the scenarios in turn.
    """
    spare = matches - finds * len(seeds)
    a_round = max(spare // 4 // len(_RACERS), finds * _RACERS[0])
    breeding = spare - a_round * len(_RACERS)
    if breeding < _BROOD:
        raise ValueError(f"{matches} matches are too few for {finds} finds on {len(seeds)} seeds.")
    record = _Record(lab, dict(zip(seeds, cycle(scenarios))))
    racers = _distinct(_breed(record, seeds, breeding))
    for each in _RACERS:
        racers = record.ranked(racers[: each * finds], seeds[: a_round // (each * finds)])
    return [Find(each, record.mean(each, seeds)) for each in record.ranked(racers[:finds], seeds)]


class _Record:
    """Plays no match twice."""

    def __init__(self, lab: Lab, scenarios: dict[int, str]) -> None:
        self._lab, self._scenarios = lab, scenarios
        self._scores: dict[tuple[Strategy, int], int] = {}

    def ranked(self, strategies: Sequence[Strategy], seeds: Sequence[int]) -> list[Strategy]:
        lab, strategies = self._lab, list(dict.fromkeys(strategies))
        new = [each for each in product(strategies, seeds) if each not in self._scores]
        trials = [Trial((Governed(each), *lab.opponents), self._scenarios[seed], seed) for each, seed in new]
        self._scores.update(zip(new, lab.first_scores(trials), strict=True))
        return sorted(strategies, key=lambda each: -self.mean(each, seeds))

    def mean(self, strategy: Strategy, seeds: Sequence[int]) -> float:
        return fmean(self._scores[strategy, seed] for seed in seeds)


def _breed(record: _Record, seeds: Sequence[int], matches: int) -> list[Strategy]:
    """The parents of every generation, the latest first.

    One match says little, so each generation plays a few seeds and a child takes each setting from any parent. Every
    match then bears on every setting, and luck averages out over the generations.
    """
    stream, coming = Stream(0, "fixed strategies"), cycle(seeds)
    each_plays = min(len(seeds), max(1, matches // (_BROOD * _GENERATIONS)))
    brood = [TRADER.strategy, *(any_governor(stream).strategy for _ in range(_BROOD - 1))]
    chosen: list[Strategy] = []
    for _ in range(matches // (_BROOD * each_plays)):
        parents = record.ranked(brood, list(islice(coming, each_plays)))[:_PARENTS]
        chosen = parents + chosen
        brood = [_child(parents, stream) for _ in range(_BROOD)]
    return [_commonest(chosen[: 2 * _PARENTS]), *chosen]


def _child(parents: Sequence[Strategy], stream: Stream) -> Strategy:
    child = structs.replace(parents[0], **{name: getattr(stream.choice(parents), name) for name in SETTINGS})
    return varied(child, stream) if stream.chance(_VARIED_PERCENT) else child


def _commonest(parents: Sequence[Strategy]) -> Strategy:
    return structs.replace(parents[0], **{name: mode(getattr(each, name) for each in parents) for name in SETTINGS})


def _distinct(strategies: Sequence[Strategy]) -> list[Strategy]:
    kept: list[Strategy] = []
    for strategy in strategies:
        gaps = (sum(getattr(strategy, name) != getattr(other, name) for name in SETTINGS) for other in kept)
        if all(4 * gap >= len(SETTINGS) for gap in gaps):
            kept.append(strategy)
    return kept
