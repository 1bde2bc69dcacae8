"""Keeps the candidates that fit the evidence, by running each probe under each of them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from offworld.exploration.lab import Evidence, Inferred, Lab
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.operations import MANUAL, Behaviour
from offworld.worlds.aliencode.language.probing import rationed, read_probe, run_probe
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.rules import TARGETS, Change, Rules

# None stands for the manual, and comes first while it fits.
Candidate = Change | None
Candidates = Mapping[str, tuple[Candidate, ...]]

# Evidence with more combinations waits until other evidence has cut them down.
_MOST_COMBINATIONS = 3000


class _Clue(NamedTuple):
    program: tree.Block
    result: str
    targets: tuple[str, ...]
    most_calls: int | None


class Knowledge(NamedTuple):
    """`clues` may yet rule out more. Each comes with its number of combinations when it was last tried."""

    candidates: Candidates
    clues: tuple[tuple[_Clue, int], ...]

    @property
    def best_guess(self) -> Rules:
        return Rules(tuple(left[0] for left in self.candidates.values() if left[0]))


def behaviour_of(target: str, candidate: Candidate) -> Behaviour:
    return candidate.behaviour if candidate else MANUAL[target]


@lru_cache(maxsize=256)
def infer(evidence: tuple[Evidence, ...], catalogue: Catalogue = CATALOGUE, most_calls: int | None = None) -> Knowledge:
    if not evidence:
        return Knowledge({target: (None, *catalogue.changes[target]) for target in TARGETS}, ())
    earlier = infer(evidence[:-1], catalogue, most_calls)
    try:
        program = read_probe(evidence[-1].probe)
    except AlienError:
        return earlier
    words = tree.words_in(program)
    clue = _Clue(program, evidence[-1].result, tuple(target for target in TARGETS if target in words), most_calls)
    return _settled(dict(earlier.candidates), [(clue, 0), *earlier.clues])


def infer_by_probe(
    catalogue: Catalogue, most_calls: int | None, lab: Lab, probes: Sequence[Evidence], costs: Sequence[int]
) -> Iterator[Inferred]:
    """A clue that is kept for later counts as having told something."""
    evidence, earlier = (*lab.examples, *probes), infer((), catalogue, most_calls)
    for count in range(len(lab.examples), len(evidence) + 1):
        now = infer(evidence[:count], catalogue, most_calls)
        yield Inferred(
            now.candidates != earlier.candidates or len(now.clues) != len(earlier.clues),
            {target for target, left in now.candidates.items() if len(left) == 1},
        )
        earlier = now


def _settled(candidates: dict[str, tuple[Candidate, ...]], clues: list[tuple[_Clue, int]]) -> Knowledge:
    """Tries each clue again whenever its combinations have become fewer."""

    def combinations(clue: _Clue) -> int:
        return prod(len(candidates[target]) for target in clue.targets)

    while ready := [entry for entry in clues if entry[1] != combinations(entry[0]) <= _MOST_COMBINATIONS]:
        entry = min(ready, key=lambda entry: combinations(entry[0]))
        clues.remove(entry)
        clue = entry[0]
        # Nothing fits if the world's rule is not in the catalogue. Such evidence is set aside.
        if fitting := _fitting(clue, candidates):
            for target, seen in zip(clue.targets, zip(*fitting, strict=True), strict=True):
                candidates[target] = tuple(each for each in candidates[target] if each in seen)
            if len(fitting) < combinations(clue):
                clues.append((clue, combinations(clue)))
    return Knowledge(candidates, tuple(clues))


def _fitting(clue: _Clue, candidates: Candidates) -> list[tuple[Candidate, ...]]:
    return [
        combination
        for combination in product(*(candidates[target] for target in clue.targets))
        if run_probe(clue.program, _behaviours(clue, combination)).text == clue.result
    ]


def _behaviours(clue: _Clue, combination: tuple[Candidate, ...]) -> Mapping[str, Behaviour]:
    behaviours = {target: behaviour_of(target, each) for target, each in zip(clue.targets, combination, strict=True)}
    return rationed(behaviours, clue.most_calls)
