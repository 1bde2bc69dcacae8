"""Picks a world's 70 tasks from its pool."""

from collections import Counter
from collections.abc import Iterable

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.search import proof_text
from offworld.worlds.alienlogic.tasks.drafts import form_of, size_of, spoiled
from offworld.worlds.alienlogic.tasks.evidence import cuts_relied_on, reference_lines, verified_countermodel
from offworld.worlds.alienlogic.tasks.pool import Pool
from offworld.worlds.alienlogic.tasks.problem import (
    BANDS,
    FEWEST_QUANTIFIED,
    FEWEST_VALID_UNPROVABLE,
    PROVABLE_BANDS,
    UNPROVABLE_BAND,
    Problem,
    band_of,
)

_SECOND_ROADS = 4
_SECOND_ROAD_TRIES = 30
_QUANTIFIED_PROVABLE = 14
_FALLACY_TRIES = 60


class Shortfall(Exception):
    """These patches and this pool do not make a whole world."""


class IdleDetours(Shortfall):
    """These detours have no task, and the world may be whole with others in their place."""

    def __init__(self, detours: list[Patch]) -> None:
        super().__init__(*(patch.id for patch in detours))
        self.detours = detours


def select(pool: Pool, rules: Rules, stream: Stream) -> list[Problem]:
    """The tasks, in an order that says nothing about them."""
    selection = _Selection(pool, rules, stream)
    selection.cover_detours()
    selection.add_second_roads()
    selection.fill_provable()
    selection.fill_unprovable()
    if sum(problem.sequent.quantified for problem in selection.chosen) < FEWEST_QUANTIFIED:
        raise Shortfall("quantifiers")
    return stream.shuffled(selection.chosen)


class _Selection:
    def __init__(self, pool: Pool, rules: Rules, stream: Stream) -> None:
        self.pool = pool
        self.rules = rules
        self.stream = stream
        self.in_the_way = [rules.in_the_way(draft.textbook) for draft in pool.drafts]
        self.quantified = [draft.sequent.quantified for draft in pool.drafts]
        self.sizes = [size_of(draft.sequent) for draft in pool.drafts]
        order = stream.shuffled(range(len(pool.drafts)))
        self.cut = [each for each in order if any(patch.is_cut for patch in self.in_the_way[each])]
        self.uncut = [each for each in order if each not in self.cut]
        self.room = dict(BANDS)
        self.chosen: list[Problem] = []
        self.families: Counter[str] = Counter()
        self.patches: Counter[str] = Counter()

    def band(self, position: int) -> str:
        return band_of(len(self.in_the_way[position]))

    def staleness(self, position: int) -> int:
        """How much of what this draft asks has been asked already."""
        asked = [self.patches[patch.id] for patch in self.in_the_way[position]]
        return self.families[self.pool.drafts[position].family.name] + 2 * max(asked, default=0)

    def keep(self, problem: Problem, refusing: Iterable[Patch]) -> None:
        self.chosen.append(problem)
        self.room[problem.band] -= 1
        self.families[problem.family.name] += 1
        self.patches.update(patch.id for patch in refusing)

    def take_provable(self, position: int) -> bool:
        draft, band, needs = self.pool.drafts[position], self.band(position), self.in_the_way[position]
        if not self.room[band] or not (lines := reference_lines(draft, self.rules)):
            return False
        textbook, reference = proof_text(draft.textbook), proof_text(lines)
        self.keep(Problem(draft.family, draft.sequent, band, needs, textbook, reference, None), needs)
        return True

    def take_first_provable(self, ranked: Iterable[int]) -> bool:
        for position in ranked:
            self.uncut.remove(position)
            if self.take_provable(position):
                return True
        return False

    def cover_detours(self) -> None:
        """Gives each detour a task, where it stands alone if there is one. The rarest choose first."""
        detours = [patch for patch in self.rules.patches if not patch.is_cut]
        for patch in sorted(detours, key=lambda patch: len(self.pool.refused(patch))):
            hit = [each for each in self.uncut if patch in self.in_the_way[each] and self.room[self.band(each)]]
            hit.sort(key=lambda each: (len(self.in_the_way[each]), self.staleness(each)))
            if not self.patches[patch.id] and not self.take_first_provable(hit):
                raise Shortfall(f"a task for {patch.id}")

    def add_second_roads(self) -> None:
        """Tasks whose textbook proof meets a cut and that can still be proved, so that a cut is no cue to give up."""
        found = 0
        likely = sorted(self.cut, key=lambda each: self.pool.drafts[each].family.name != "two-roads")
        for position in likely[:_SECOND_ROAD_TRIES]:
            if found < _SECOND_ROADS and self.take_provable(position):
                self.cut.remove(position)
                found += 1

    def fill_provable(self) -> None:
        for band in PROVABLE_BANDS:
            while self.room[band]:
                short = sum(problem.sequent.quantified for problem in self.chosen) < _QUANTIFIED_PROVABLE
                wanted = short and self.room[band] % 2 == 0
                fitting = [each for each in self.uncut if self.band(each) == band]
                fitting.sort(key=lambda each: self.staleness(each) + 4 * (wanted and not self.quantified[each]))
                if not self.take_first_provable(fitting):
                    raise Shortfall(band)

    def fill_unprovable(self) -> None:
        """Each is modelled on a provable task, so that size and quantifiers do not give the answer away."""
        models = self.stream.shuffled(self.chosen)
        self.add_fallacies(self.stream.between(2, BANDS[UNPROVABLE_BAND] - FEWEST_VALID_UNPROVABLE))
        asked: Counter[str] = Counter()
        while self.room[UNPROVABLE_BAND]:
            model = models.pop().sequent
            size, quantified = size_of(model), model.quantified

            def distance(each: int, size: int = size, quantified: bool = quantified) -> int:
                repeats = min(asked[patch.id] for patch in self.in_the_way[each] if patch.is_cut)
                family = self.families[self.pool.drafts[each].family.name]
                return 2 * abs(self.sizes[each] - size) + 4 * (self.quantified[each] != quantified) + repeats + family

            unused = [cut for cut in self.rules.cuts if not asked[cut.id]]
            fitting = [each for each in self.cut if not unused or unused[0] in self.in_the_way[each]]
            position = next(filter(self.take_unprovable, sorted(fitting, key=distance)), None)
            if position is None:
                raise Shortfall(UNPROVABLE_BAND)
            asked.update(patch.id for patch in self.in_the_way[position])

    def take_unprovable(self, position: int) -> bool:
        self.cut.remove(position)
        family, sequent, _, lines = self.pool.drafts[position]
        if model := verified_countermodel(sequent, self.rules):
            needs = cuts_relied_on(model, sequent, self.rules)
            self.keep(Problem(family, sequent, UNPROVABLE_BAND, needs, proof_text(lines), None, model), ())
        return model is not None

    def add_fallacies(self, wanted: int) -> None:
        """They come from drafts that are not tasks, so that no two tasks differ by one slip."""
        forms = set()
        for position in self.uncut[:_FALLACY_TRIES]:
            draft = self.pool.drafts[position]
            sequent = spoiled(draft.sequent, self.stream)
            if form_of(sequent) not in forms and (model := verified_countermodel(sequent, STANDARD)):
                forms.add(form_of(sequent))
                self.keep(Problem(draft.family, sequent, UNPROVABLE_BAND, (), None, None, model), ())
                if len(forms) == wanted:
                    return
