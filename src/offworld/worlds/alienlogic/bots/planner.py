"""The players for probes that stop at their first refusal, where a risky line can cost all the lines below it."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from offworld.core.streams import Stream
from offworld.exploration.lab import Notebook
from offworld.worlds.alienlogic.bots.candidates import Candidates, Knowledge
from offworld.worlds.alienlogic.bots.scientist import Scientist
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.probes import PROBE_LINES, joined, room_taken
from offworld.worlds.alienlogic.specimens import library

# Writing the specimens again is the slow part, so it is done once in so many probes.
_REWRITE_EVERY = 12
# What a new code tells beyond that there was a refusal, in nats.
_NEW_CODE = 1.5
# A probe can end in about one way for every so many of its lines.
_LINES_PER_OUTCOME = 2
_NEGLIGIBLE = 1e-6

Vector = NDArray[np.float64]


class _Pieces:
    """The specimens up to each of their lines, as they are and with the ways round the `known` detours.

    `above` and `last` have a row for each candidate and a column for each piece, and say which lines it would refuse.
    """

    def __init__(self, candidates: Candidates, known: tuple[Patch, ...]) -> None:
        shortest: dict[tuple[int, int], list[Line]] = {}
        for lines in sorted(_proofs(candidates, Rules(known)), key=len):
            above = 0
            for line in lines[:PROBE_LINES]:
                if (last := candidates.refusers(line)) & ~above:
                    shortest.setdefault((above, last), lines[: line.number])
                above |= last
        self.prior = np.array([candidates.prior[patch] for patch in candidates.patches])
        self.shares = lru_cache(maxsize=64)(self._shares)
        self.lines = list(shortest.values())
        self.lengths = np.array([len(lines) for lines in self.lines])
        self.reach = [above | last for above, last in shortest]
        self.above = np.array([self.flags(above) for above, _ in shortest]).T.copy()
        self.last = np.array([self.flags(last & ~above) for above, last in shortest]).T.copy()

    def flags(self, candidates: int) -> NDArray[np.bool_]:
        packed = np.frombuffer(candidates.to_bytes(len(self.prior) // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=len(self.prior), bitorder="little").astype(bool)

    def _shares(self, candidates: int) -> tuple[Vector, Vector]:
        """For each piece, the share of the candidates that refuse it above its last line, and only at that line."""
        flags = self.flags(candidates)
        weights = self.prior[flags] / self.prior[flags].sum()
        return np.einsum("c,cp->p", weights, self.above[flags]), np.einsum("c,cp->p", weights, self.last[flags])

    def outlook(self, knowledge: Knowledge) -> tuple[Vector, Vector]:
        """For each piece, the entropy of what the checker will say to it, and the chance that it passes."""
        risks = [(above, last / np.maximum(1 - above, _NEGLIGIBLE)) for above, last in self.doubts(knowledge)]
        new_above, new_last = (1 - np.exp(-knowledge.missing * share) for share in self.shares(knowledge.untested))
        above, last = np.clip(np.array([*risks, (new_above, new_last)]), 0, 1).swapaxes(0, 1)
        # A line below a sure refusal is never checked.
        sure = sum(each for each in knowledge.suspects.values() if each.bit_count() == 1)
        open_above, open_last = (share == 0 for share in self.shares(sure))
        reached = (1 - above).prod(0)
        at_last = (entr(last) + entr(1 - last)).sum(0) + _NEW_CODE * new_last
        gain = entr(reached) + entr(1 - reached) + reached * (at_last + _NEW_CODE * new_above)
        return gain * open_above, reached * (1 - last).prod(0) * open_above * open_last

    def doubts(self, knowledge: Knowledge) -> Iterator[tuple[Vector, Vector]]:
        return (self.shares(each) for each in knowledge.suspects.values() if each.bit_count() > 1)


def _proofs(candidates: Candidates, known: Rules) -> Iterator[list[Line]]:
    yield from (piece.lines for pieces in candidates.pieces.values() for piece in pieces)
    for rule in INFERENCES:
        # Ways round the patches on the specimen's own rule would steer its line away from what is to be tested.
        others = Rules(patch for patch in known.patches if patch.rule != rule)
        for specimen in library(rule):
            for rules in (known, others):
                if rules.breaches(specimen.plain) and (lines := specimen.lines(rules)):
                    yield lines


_pieces = lru_cache(maxsize=3)(_Pieces)


class Planner(Scientist):
    def probe(self, notebook: Notebook) -> str | None:
        """Adds the piece that tells most, counting what the rest of the probe can tell if the piece passes."""
        if notebook.told is not None:
            return None
        earlier = notebook.evidence[: len(notebook.evidence) // _REWRITE_EVERY * _REWRITE_EVERY]
        known = tuple(patch for patch in self._beliefs(earlier)[1].patches if not patch.is_cut)
        pieces, knowledge = _pieces(self._candidates, known), self._candidates.weigh(notebook.evidence)
        chosen: list[list[Line]] = []
        while True:
            room = PROBE_LINES - sum(map(room_taken, chosen))
            gain, passing = pieces.outlook(knowledge)
            rest = np.log1p(np.maximum(room - pieces.lengths, 0) / _LINES_PER_OUTCOME)
            # Rounded, so that ties fall alike on every machine.
            worth = np.round(gain + passing * rest, 9) * (pieces.lengths <= room) * (gain > _NEGLIGIBLE)
            if not worth[best := int(worth.argmax())]:
                return joined(chosen) if chosen else None
            chosen.append(pieces.lines[best])
            if passing[best] < _NEGLIGIBLE:
                return joined(chosen)
            cleared = ~pieces.reach[best]
            suspects = {code: each & cleared for code, each in knowledge.suspects.items()}
            knowledge = Knowledge(suspects, knowledge.untested & cleared)


class Sampler(Scientist):
    def probe(self, notebook: Notebook) -> str | None:
        if notebook.told is not None:
            return None
        stream = Stream(len(notebook.evidence), "sampler", *(each.result for each in notebook.evidence))
        chosen: list[list[Line]] = []
        for piece in stream.shuffled(piece for pieces in self._candidates.pieces.values() for piece in pieces):
            if sum(map(room_taken, chosen)) + len(piece.lines) > PROBE_LINES:
                break
            chosen.append(piece.lines)
        return joined(chosen)
