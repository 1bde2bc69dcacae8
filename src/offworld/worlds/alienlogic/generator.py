"""Builds a world from a seed: its patches one at a time, then its tasks and its rule report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from offworld.core.errors import OffworldError
from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.alienlogic.design import SAMPLE, VERSION_1, Design
from offworld.worlds.alienlogic.examples import are_telling
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.patch import Kind, Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.patching import choose_patches, is_plausible
from offworld.worlds.alienlogic.report.pairs import Pair, PairMaker
from offworld.worlds.alienlogic.tasks.drafts import drafts
from offworld.worlds.alienlogic.tasks.families import FAMILIES
from offworld.worlds.alienlogic.tasks.pool import Pool
from offworld.worlds.alienlogic.tasks.problem import Problem
from offworld.worlds.alienlogic.tasks.selection import IdleDetours, Shortfall

_ATTEMPTS = 60
_ATTEMPTS_PER_POOL = 6
_REPLACEMENTS = 6


class Generated(NamedTuple):
    rules: Rules
    problems: list[Problem]
    pairs: list[Pair]
    design: Design


def generate(seed: int, split: Split = "all", catalogue: Sequence[Kind] = CATALOGUE) -> Generated:
    return next(draws(seed, split, catalogue, VERSION_1))


def draws(seed: int, split: Split, catalogue: Sequence[Kind], design: Design) -> Iterator[Generated]:
    """One whole world after another, for a caller that may turn some down. It ends in an error."""
    kinds = [kind for kind in catalogue if split == "all" or not kind.reserved]
    families = [family for family in FAMILIES if split == "all" or not family.reserved]
    for number in range(_ATTEMPTS // _ATTEMPTS_PER_POOL):
        pool = Pool(drafts(Stream(seed, "drafts", number), families), design.drafts)
        sample = Pool(iter(pool.drafts), SAMPLE)
        for attempt in range(_ATTEMPTS_PER_POOL):
            with suppress(Shortfall):
                yield _attempt(design, pool, sample, kinds, seed, (number, attempt))
    raise OffworldError(f"No AlienLogic world came of {_ATTEMPTS} attempts. The catalogue has too few usable kinds.")


def _attempt(
    design: Design, pool: Pool, sample: Pool, kinds: Sequence[Kind], seed: int, label: tuple[int, int]
) -> Generated:
    choosing = Stream(seed, "patches", *label)
    numbers = Stream(seed, "codes", *label).shuffled(range(100, 1000))
    kept: list[Patch] = []
    untried = kinds
    for _ in range(1 + _REPLACEMENTS):
        patches = choose_patches(sample, untried, choosing, kept)
        rules = Rules(patches, {patch.id: f"K{number}" for patch, number in zip(patches, numbers, strict=False)})
        if not are_telling(rules):
            raise Shortfall("worked examples")
        try:
            problems = design.select(pool, rules, Stream(seed, "tasks", *label))
        except IdleDetours as idle:
            kept = [patch for patch in patches if patch not in idle.detours]
            untried = [kind for kind in untried if all(patch.kind != kind.name for patch in patches)]
        else:
            pairs = _report_pairs(sample, kinds, rules, Stream(seed, "report", *label))
            return Generated(rules, problems, pairs, design)
    raise Shortfall("tasks for the detours")


def _report_pairs(pool: Pool, kinds: Sequence[Kind], rules: Rules, stream: Stream) -> list[Pair]:
    """Each patch has its pairs, and so has a decoy beside it."""
    maker = PairMaker(stream)
    pairs: list[Pair] = []
    for patch in rules.patches:
        if not (made := maker.pairs(patch, rules.minus(patch))):
            raise Shortfall(f"pairs for {patch.id}")
        pairs += made
    taken = Counter(patch.kind for patch in rules.patches)
    spare = stream.shuffled(patch for kind in kinds if not taken[kind.name] for patch in kind.patches)
    for patch in rules.patches:
        tried = (maker.pairs(decoy, rules) for decoy in _decoys(patch, spare, pool))
        if not (made := next(filter(None, tried), None)):
            raise Shortfall(f"a decoy for {patch.id}")
        pairs += made
        spare = [other for other in spare if other.kind != made[0].patch.kind]
    return stream.shuffled(pairs)


def _decoys(patch: Patch, spare: Sequence[Patch], pool: Pool) -> Iterator[Patch]:
    """Patches that the world could have had, the nearest to this one first."""
    for decoy in sorted(spare, key=lambda other: (other.is_cut != patch.is_cut, other.rule != patch.rule)):
        if is_plausible(decoy, pool):
            yield decoy
