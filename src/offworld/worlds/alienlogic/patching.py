"""Chooses a world's patches. One is kept only if it matters to some task, and every earlier one still does."""

from collections.abc import Sequence
from itertools import islice

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.patches.cuts import PAIRS, RULE_OFF
from offworld.worlds.alienlogic.patches.patch import Kind, Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.report.pairs import can_be_asked
from offworld.worlds.alienlogic.tasks.evidence import reference_lines, verified_countermodel
from offworld.worlds.alienlogic.tasks.pool import Pool
from offworld.worlds.alienlogic.tasks.selection import Shortfall

PATCHES = 24
FEWEST_CUTS, MOST_CUTS = 4, 6

_MOST_ON_A_RULE = 2
# In percent of the pool: the most that one patch refuses, and that all cuts refuse together.
_WIDEST = 36
_MOST_CUT = 45
_FEWEST_REFUSED = 3
_FEWEST_REFUSED_BY_CUT = 9
_FEWEST_UNTOUCHED = 14
_TRIES_PER_KIND = 4


def is_plausible(patch: Patch, pool: Pool) -> bool:
    """Whether the patch refuses enough drafts to matter, and few enough to leave room for the others."""
    fewest = _FEWEST_REFUSED_BY_CUT if patch.is_cut else _FEWEST_REFUSED
    return fewest <= len(pool.refused(patch)) <= len(pool.drafts) * _WIDEST // 100 and can_be_asked(patch)


def choose_patches(pool: Pool, kinds: Sequence[Kind], stream: Stream, kept: Sequence[Patch] = ()) -> list[Patch]:
    """Given patches that are `kept`, cuts among them, it only adds detours."""
    choice = _Choice(pool, stream)
    for patch in kept:
        choice.add(patch)
    if not kept:
        choice.add_cuts([kind for kind in kinds if kind.is_cut])
    for kind in stream.shuffled(kind for kind in kinds if not kind.is_cut):
        any(map(choice.try_detour, choice.candidates(kind)))
        if len(choice.rules.patches) == PATCHES:
            return stream.shuffled(choice.rules.patches)
    raise Shortfall("detours")


class _Choice:
    def __init__(self, pool: Pool, stream: Stream) -> None:
        self.pool = pool
        self.stream = stream
        self.rules = Rules()
        self.cut: set[int] = set()
        self.obstacles = [0] * len(pool.drafts)
        # For each detour, a draft that it refuses, with its proof under the patches so far.
        self.witnesses: dict[int, list[Line]] = {}

    def candidates(self, kind: Kind) -> list[Patch]:
        fitting = (patch for patch in self.stream.shuffled(kind.patches) if self.fits(patch))
        return list(islice(fitting, _TRIES_PER_KIND))

    def fits(self, patch: Patch) -> bool:
        """No patch may hide behind another on the same rule."""
        rivals = self.rules.on(patch.rule)
        if len(rivals) >= (1 if patch.is_cut else _MOST_ON_A_RULE) or not is_plausible(patch, self.pool):
            return False
        return all(self.stands_out(patch, rival) and self.stands_out(rival, patch) for rival in rivals)

    def stands_out(self, patch: Patch, rival: Patch) -> bool:
        lines = self.pool.refused_lines(patch)
        alone = sum(not rival.refuses(line) for _, line in lines)
        return alone >= max(_FEWEST_REFUSED, len(lines) // 4)

    def add(self, patch: Patch) -> None:
        self.rules = self.rules.plus(patch)
        for position in self.pool.refused(patch):
            self.obstacles[position] += 1
            if patch.is_cut:
                self.cut.add(position)

    def add_cuts(self, kinds: Sequence[Kind]) -> None:
        wanted = self.stream.between(FEWEST_CUTS, MOST_CUTS)
        pairs = [pair for pair in PAIRS if all(kind in kinds for kind in pair)]
        if pairs and self.stream.chance(30):
            for kind in self.stream.choice(pairs):
                self.add(kind.patches[0])
        single = self.stream.shuffled(kind for kind in kinds if not any(kind in pair for pair in PAIRS))
        # A rule that is simply gone is the plainest thing to discover, so most worlds have one.
        if self.stream.chance(60):
            single.sort(key=lambda kind: kind is not RULE_OFF)
        for kind in single:
            any(map(self.try_cut, self.candidates(kind)))
            if len(self.rules.patches) == wanted:
                return
        if len(self.rules.patches) < FEWEST_CUTS:
            raise Shortfall("cuts")

    def try_cut(self, cut: Patch) -> bool:
        newly = [position for position in self.pool.refused(cut) if position not in self.cut]
        if len(self.cut) + len(newly) > len(self.pool.drafts) * _MOST_CUT // 100:
            return False
        alone = Rules((cut,))
        if not any(verified_countermodel(self.pool.drafts[each].sequent, alone) for each in newly[:3]):
            return False
        self.add(cut)
        return True

    def try_detour(self, detour: Patch) -> bool:
        hit = [position for position in self.pool.refused(detour) if position not in self.cut]
        untouched = self.obstacles.count(0) - sum(not self.obstacles[position] for position in hit)
        # Later detours need their share of the drafts that nothing refuses yet.
        if untouched < _FEWEST_UNTOUCHED + 3 * (PATCHES - 1 - len(self.rules.patches)) or len(hit) < 2:
            return False
        rules, alone = self.rules.plus(detour), Rules((detour,))
        witnesses = {}
        for position in (min(hit, key=self.obstacles.__getitem__), *self.witnesses):
            lines = self.witnesses.get(position)
            if not lines or alone.breaches(lines):
                lines = reference_lines(self.pool.drafts[position], rules)
            if not lines:
                return False
            witnesses[position] = lines
        self.witnesses = witnesses
        self.add(detour)
        return True
