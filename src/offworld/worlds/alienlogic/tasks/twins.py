"""Picks the 70 tasks of a guarded exam, in groups of an unprovable task and one or two provable near twins.

Twins are separate drafts whose goals look alike and whose sizes are close. None is an edited copy of another, since
the edit would show which is which, and every task is in such a group, so that having a look-alike tells nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import Formula, parts
from offworld.worlds.alienlogic.calculus.names import INTRODUCTIONS
from offworld.worlds.alienlogic.examples import unshown
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.search import proof_text
from offworld.worlds.alienlogic.tasks.blankets import leaves_room, line_limit, yields_to_blanket
from offworld.worlds.alienlogic.tasks.drafts import size_of
from offworld.worlds.alienlogic.tasks.evidence import cuts_relied_on, reference_lines, verified_countermodel
from offworld.worlds.alienlogic.tasks.pool import Pool
from offworld.worlds.alienlogic.tasks.problem import (
    BANDS,
    FEWEST_QUANTIFIED,
    PROVABLE_BANDS,
    UNPROVABLE_BAND,
    Problem,
    band_of,
)
from offworld.worlds.alienlogic.tasks.selection import IdleDetours, Shortfall

MOST_TWINS = 2

_GROUPS = BANDS[UNPROVABLE_BAND]
_PROVABLE = sum(PROVABLE_BANDS.values())
_SECOND_ROADS = 4
_SECOND_ROAD_TRIES = 40
# So that the paper is not all of the commonest goals.
_MOST_GROUPS_ALIKE = 7


class Look(NamedTuple):
    """A goal's main connective with those of its parts, and the rules that could introduce it but for a cut."""

    outline: str
    barred: tuple[str, ...]


def look_of(goal: Formula, rules: Rules) -> Look:
    barred = (rule for rule in INTRODUCTIONS if rule.startswith(goal.op) and not rules.allows(rule, goal))
    return Look(f"{goal.op}({', '.join(part.op for part in parts(goal))})", tuple(barred))


def select_twins(pool: Pool, rules: Rules, stream: Stream) -> list[Problem]:
    """The tasks, in an order that says nothing about them."""
    paper = _Paper(pool, rules, stream)
    paper.cover_patches()
    paper.add_second_roads()
    paper.fill_groups()
    if paper.with_quantifiers < FEWEST_QUANTIFIED:
        raise Shortfall("quantifiers")
    return stream.shuffled(paper.chosen.values())


class _Paper:
    """Drafts are known by their position, and are settled only when they are wanted, since that is the costly part."""

    def __init__(self, pool: Pool, rules: Rules, stream: Stream) -> None:
        self.drafts = pool.drafts
        self.rules = rules
        self.stream = stream
        self.unshown = unshown(rules)
        self.in_the_way = [rules.in_the_way(draft.textbook) for draft in self.drafts]
        self.is_cut = [any(patch.is_cut for patch in patches) for patches in self.in_the_way]
        self.looks = [look_of(draft.sequent.goal, rules) for draft in self.drafts]
        self.sizes = [size_of(draft.sequent) for draft in self.drafts]
        self.quantified = [draft.sequent.quantified for draft in self.drafts]
        self.used_rules = [frozenset(line.rule for line in draft.textbook) for draft in self.drafts]
        self.order = [each for each in stream.shuffled(range(len(self.drafts))) if self.in_the_way[each]]
        self.alike: dict[tuple[Look, bool], list[int]] = defaultdict(list)
        for position in self.order:
            self.alike[self.looks[position], self.is_cut[position]].append(position)
        self.settled: dict[tuple[int, bool], Problem | None] = {}
        self.chosen: dict[int, Problem] = {}
        # How many more groups there are to be, by their number of twins.
        self.room = Counter({1: MOST_TWINS * _GROUPS - _PROVABLE, MOST_TWINS: _PROVABLE - _GROUPS})
        self.asked: Counter[Patch] = Counter()
        self.families: Counter[str] = Counter()
        self.groups: Counter[Look] = Counter()
        self.with_quantifiers = 0

    def cover_patches(self) -> None:
        """Gives each detour a provable task and each cut an unprovable one. The rarest choose first."""
        hit = {patch: [each for each in self.order if patch in self.in_the_way[each]] for patch in self.rules.patches}
        for patch in sorted(hit, key=lambda patch: len(hit[patch])):
            fitting = (each for each in hit[patch] if self.is_cut[each] == patch.is_cut)
            if not self.asked[patch] and not self.add_group(fitting, provable=not patch.is_cut) and patch.is_cut:
                raise Shortfall(f"a task for {patch.id}")
        if idle := [patch for patch in hit if not self.asked[patch]]:
            raise IdleDetours(idle)

    def add_second_roads(self) -> None:
        """Tasks whose textbook proof meets a cut and that can still be proved, so that a cut is no cue to give up."""
        cut = [each for each in self.order if self.is_cut[each]]
        cut.sort(key=lambda each: self.drafts[each].family.name != "two-roads")
        for _ in range(_SECOND_ROADS):
            self.add_group(cut[:_SECOND_ROAD_TRIES], provable=True)

    def fill_groups(self) -> None:
        while self.room.total():
            if not self.add_group((each for each in self.order if not self.is_cut[each]), provable=True):
                raise Shortfall("twins")

    def add_group(self, positions: Iterable[int], provable: bool) -> bool:
        """Adds the freshest of these drafts that has the wanted answer and twins."""
        for position in sorted(positions, key=self.staleness):
            look = self.looks[position]
            if self.groups[look] >= _MOST_GROUPS_ALIKE or not self.alike[look, provable]:
                continue
            if self.settle(position, provable) and (group := self.group_around(position, provable)):
                for member in group:
                    self.keep(member, provable=member != group[0])
                self.groups[look] += 1
                self.room[len(group) - 1] -= 1
                return True
        return False

    def group_around(self, position: int, provable: bool) -> list[int] | None:
        """The unprovable draft and then its twins, as many as it has and the paper has room for."""
        unprovable = next(self.twins_of(position, provable=False), None) if provable else position
        if unprovable is None:
            return None
        others = (each for each in self.twins_of(unprovable, provable=True) if each != position)
        twins = list(islice(chain([position] * provable, others), MOST_TWINS if self.room[MOST_TWINS] else 1))
        return [unprovable, *twins] if self.room[len(twins)] else None

    def staleness(self, position: int) -> int:
        """How much of what this draft asks has been asked already. Fewer patches make a plainer task."""
        asked = [self.asked[patch] for patch in self.in_the_way[position]]
        repeats = self.families[self.drafts[position].family.name] + self.groups[self.looks[position]]
        wanted = self.quantified[position] and self.with_quantifiers < FEWEST_QUANTIFIED
        return repeats + max(asked) + 2 * len(asked) - 3 * wanted

    def twins_of(self, model: int, provable: bool) -> Iterator[int]:
        """The drafts with a goal of the same look and the wanted answer, the nearest first."""
        own = self.drafts[model]

        def distance(position: int) -> int:
            draft = self.drafts[position]
            return (
                abs(self.sizes[position] - self.sizes[model])
                + 2 * abs(len(draft.textbook) - len(own.textbook))
                + 2 * abs(len(draft.sequent.premises) - len(own.sequent.premises))
                + 4 * (self.quantified[position] != self.quantified[model])
                + len(self.used_rules[position] ^ self.used_rules[model])
                + max(self.asked[patch] for patch in self.in_the_way[position] if patch.is_cut != provable)
            )

        nearest = sorted(self.alike[self.looks[model], not provable], key=distance)
        return (each for each in nearest if each != model and self.settle(each, provable))

    def keep(self, position: int, provable: bool) -> None:
        problem = self.settled[position, provable]
        assert problem
        self.chosen[position] = problem
        self.families[problem.family.name] += 1
        self.with_quantifiers += self.quantified[position]
        self.asked.update(patch for patch in self.in_the_way[position] if patch.is_cut != provable)

    def settle(self, position: int, provable: bool) -> bool:
        """Whether the draft is still free, and makes a task with that answer."""
        if (position, provable) not in self.settled:
            self.settled[position, provable] = (self.with_proof if provable else self.with_countermodel)(position)
        return position not in self.chosen and self.settled[position, provable] is not None

    def with_proof(self, position: int) -> Problem | None:
        family, sequent, _, textbook = draft = self.drafts[position]
        limit, needs = line_limit(len(textbook)), self.in_the_way[position]
        if yields_to_blanket(textbook, self.unshown, limit):
            return None
        lines = reference_lines(draft, self.rules)
        if not (lines and leaves_room(len(lines), limit)):
            return None
        return Problem(
            family, sequent, band_of(len(needs)), needs, proof_text(textbook), proof_text(lines), None, limit
        )

    def with_countermodel(self, position: int) -> Problem | None:
        family, sequent, _, textbook = self.drafts[position]
        if not (model := verified_countermodel(sequent, self.rules)):
            return None
        needs, limit = cuts_relied_on(model, sequent, self.rules), line_limit(len(textbook))
        return Problem(family, sequent, UNPROVABLE_BAND, needs, proof_text(textbook), None, model, limit)
