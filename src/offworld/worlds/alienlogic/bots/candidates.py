"""The patches that a world might have. A set of them is an integer with a bit for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Evidence
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.patch import Kind, Patch
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.probes import PROBE_LINES, STOPPED, codes_by_line
from offworld.worlds.alienlogic.specimens import library

_IN_FORCE = 24


class Sighting(NamedTuple):
    """One checked line: the candidates that would refuse it, and the codes that did."""

    rule: str
    refusers: int
    codes: tuple[str, ...]


class Piece(NamedTuple):
    """A short proof to put in a probe, with the candidates that would refuse each line of it, and any line."""

    lines: list[Line]
    refusers: tuple[int, ...]
    reach: int


class Knowledge(NamedTuple):
    """For each code, the candidates that refuse exactly the lines that got it. `untested` ones refuse no line seen."""

    suspects: dict[str, int]
    untested: int

    @property
    def missing(self) -> int:
        """How many patches have not shown their code yet."""
        return max(_IN_FORCE - len(self.suspects), 0)


class Candidates:
    def __init__(self, catalogue: Sequence[Kind]) -> None:
        self.patches = [patch for kind in catalogue for patch in kind.patches]
        # A world draws kinds, so a kind with many patches makes each of them rare.
        self.prior = {patch: 1 / len(kind.patches) for kind in catalogue for patch in kind.patches}
        self._on_rule: dict[str, list[tuple[int, Patch]]] = defaultdict(list)
        for position, patch in enumerate(self.patches):
            self._on_rule[patch.rule].append((1 << position, patch))
        self._sightings = lru_cache(maxsize=512)(self._read)

    def members(self, candidates: int) -> Iterator[Patch]:
        while candidates:
            lowest = candidates & -candidates
            yield self.patches[lowest.bit_length() - 1]
            candidates ^= lowest

    def refusers(self, line: Line) -> int:
        return sum([bit for bit, patch in self._on_rule[line.rule] if patch.refuses(line)])

    def _read(self, evidence: Evidence) -> list[Sighting]:
        codes = codes_by_line(evidence.result)
        lines = check_text(evidence.probe, STANDARD, PROBE_LINES).lines
        if evidence.result.endswith(STOPPED):
            lines = lines[: max(codes)]
        return [Sighting(line.rule, self.refusers(line), tuple(codes.get(line.number, ()))) for line in lines]

    def weigh(self, evidence: Sequence[Evidence]) -> Knowledge:
        by_rule: dict[str, list[Sighting]] = defaultdict(list)
        untested = (1 << len(self.patches)) - 1
        for sighting in dict.fromkeys(sighting for each in evidence for sighting in self._sightings(each)):
            by_rule[sighting.rule].append(sighting)
            untested &= ~sighting.refusers
        suspects = {}
        for sightings in by_rule.values():
            for code in dict.fromkeys(code for sighting in sightings for code in sighting.codes):
                fitting = -1
                for sighting in sightings:
                    fitting &= sighting.refusers if code in sighting.codes else ~sighting.refusers
                suspects[code] = fitting
        return Knowledge(suspects, untested)

    @cached_property
    def pieces(self) -> dict[str, list[Piece]]:
        """For each rule, its specimens as they are, and for each detour one that takes the way round."""
        stream = Stream(0, "pieces")
        pieces = {}
        for rule in INFERENCES:
            plain = [self._piece(specimen.plain) for specimen in library(rule)]
            pieces[rule] = plain.copy()
            for bit, patch in self._on_rule[rule]:
                hit = [specimen for specimen, piece in zip(library(rule), plain, strict=True) if piece.reach & bit]
                lines = stream.choice(hit).lines(Rules((patch,))) if hit and not patch.is_cut else None
                if lines and len(lines) <= PROBE_LINES:
                    pieces[rule].append(self._piece(lines))
        return pieces

    def _piece(self, lines: list[Line]) -> Piece:
        refusers = tuple(filter(None, map(self.refusers, lines)))
        reach = 0
        for each in refusers:
            reach |= each
        return Piece(lines, refusers, reach)
