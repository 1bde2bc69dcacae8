"""Makes the pairs.

A proof is laid out with an eye to one patch only, and the question is about one line of it. So nothing on the page
shows a way round the world's other patches, and a decoy's pair looks just as it would if the decoy were in force.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.lines import Line, render
from offworld.worlds.alienlogic.calculus.names import INFERENCES
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.terms import Term
from offworld.worlds.alienlogic.specimens import Specimen, library

PAIRS_PER_PATCH = 2
_FEWEST_SPECIMENS = 4


class Exhibit(NamedTuple):
    """A proof, and the number of the line that is asked about."""

    proof: str
    line: int

    def codes(self, rules: Rules) -> list[str]:
        """What the checker has against that line. A textbook mistake anywhere counts too."""
        verdict = check_text(self.proof, rules)
        return [each.code for each in verdict.refusals if each.line == self.line or each is verdict.mistake]


class Pair(NamedTuple):
    """Were the patch in force, it alone would refuse the exhibit at `breach`, and nothing would refuse the other."""

    patch: Patch
    exhibits: tuple[Exhibit, Exhibit]
    breach: int


@cache
def _breaches(patch: Patch) -> list[tuple[Specimen, Line]]:
    alone = Rules((patch,))
    return [(specimen, found[-1][0]) for specimen in library(patch.rule) if (found := alone.breaches(specimen.plain))]


def can_be_asked(patch: Patch) -> bool:
    return len(_breaches(patch)) >= _FEWEST_SPECIMENS


class PairMaker:
    """It shows no specimen in two pairs, since that would tie their answers together."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.used: set[Term] = set()

    def pairs(self, patch: Patch, others: Rules) -> list[Pair] | None:
        """`others` are the world's patches, without this one."""
        together = others.plus(patch)
        found: list[Pair] = []
        for specimen, line in sorted(_breaches(patch), key=lambda each: len(each[0].plain) + self.stream.below(4)):
            if specimen.term in self.used or others.breaches((line,)):
                continue
            self.used.add(specimen.term)
            twin = None if patch.is_cut else _way_round(patch, specimen, line, together)
            if not (twin := twin or next(self.lookalikes(specimen, line, together), None)):
                continue
            breach = Exhibit(render(specimen.plain), line.number)
            found.append(Pair(patch, (breach, twin), 0) if self.stream.chance(50) else Pair(patch, (twin, breach), 1))
            if len(found) == PAIRS_PER_PATCH:
                return found
        return None

    def lookalikes(self, model: Specimen, line: Line, rules: Rules) -> Iterator[Exhibit]:
        """Other proofs with a line that passes, the likest first, and by the same rule if any is."""

        def unlikeness(specimen: Specimen) -> int:
            differing = sum(a.rule != b.rule for a, b in zip(specimen.plain, model.plain, strict=False))
            return differing + abs(len(specimen.plain) - len(model.plain))

        for rule in (line.rule, *self.stream.shuffled(INFERENCES)):
            for specimen in sorted(library(rule), key=unlikeness):
                asked = [each for each in specimen.plain if each.rule == rule]
                if specimen.term not in self.used and (exhibit := _passing(specimen.plain, asked, rules)):
                    self.used.add(specimen.term)
                    yield exhibit


def _way_round(detour: Patch, specimen: Specimen, line: Line, rules: Rules) -> Exhibit | None:
    lines = specimen.lines(Rules((detour,))) or []
    same_rule = [each for each in lines if each.rule == line.rule]
    same_formula = [each for each in lines if each.formula == line.formula and each.rule != "assume"]
    asked = [each for each in same_rule if each in same_formula] or same_rule or same_formula
    return _passing(lines, asked, rules)


def _passing(lines: Sequence[Line], asked: Sequence[Line], rules: Rules) -> Exhibit | None:
    """The proof with the last of the asked lines marked, if the rules accept that line."""
    return Exhibit(render(lines), asked[-1].number) if asked and not rules.breaches(asked[-1:]) else None
