"""Chooses a world's 70 tasks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.aliencode.probes import SHOWN_BY_EXAMPLES
from offworld.worlds.aliencode.restoration.template import template
from offworld.worlds.aliencode.tasks.binding import Binder, is_strict
from offworld.worlds.aliencode.tasks.families import FAMILIES
from offworld.worlds.aliencode.tasks.family import Family, Listing, Pool
from offworld.worlds.aliencode.tasks.needs import Ablation
from offworld.worlds.aliencode.tasks.predicting import Predicting, draw_predicting
from offworld.worlds.aliencode.tasks.writing import Exercise, Writing, draw_writing

BANDS = {"base": 37, "nested": 15, "ceiling": 8, "coverage": 10}
MOST_PREDICTIONS = 10
# Bound tasks that are not strict. They are taken only for a rule that no other task needs.
MOST_LOOSE = 5
_PREDICTIONS = 8
_PASSES = 4
# Fewer families suit a world when their tasks must be bound.
_PASSES_TO_BIND = 12


class Chosen(NamedTuple):
    band: str
    family: Family
    item: Writing | Predicting
    needs: tuple[str, ...]


class _Offer(NamedTuple):
    family: Family
    item: Writing | Predicting


def choose_tasks(ablation: Ablation, stream: Stream, with_reserved: bool, binder: Binder | None) -> list[Chosen] | None:
    """None if the families cannot fill the bands, or leave an altered rule that no task needs."""
    return _Selection(ablation, stream, with_reserved, binder).complete()


def loose(items: Iterable[Writing | Predicting]) -> int:
    return sum(isinstance(item, Writing) and item.bounds is not None and not is_strict(item.rivals) for item in items)


class _Selection:
    def __init__(self, ablation: Ablation, stream: Stream, with_reserved: bool, binder: Binder | None) -> None:
        self._binder = binder
        self._ablation = ablation
        self._stream = stream
        self._families = [family for family in FAMILIES.values() if with_reserved or not family.reserved]
        self._chosen: list[Chosen] = []
        self._offered: set[tuple[str, str]] = set()

    def complete(self) -> list[Chosen] | None:
        self._fill("ceiling", self._offers("ceiling"), BANDS["ceiling"])
        self._fill("nested", self._offers("nested"), BANDS["nested"])
        predictions = self._fill("base", self._offers("predict"), _PREDICTIONS)
        small = self._offers("small")
        self._fill("base", small, BANDS["base"] - predictions)
        if self._binder:
            # What could not be bound strictly may yet cover a rule, so it is offered again.
            exercises = (task.item.question.subject for task in self._chosen if isinstance(task.item, Writing))
            self._offered = {(each.family, repr(each.settings)) for each in exercises}
            small = self._offers("small")
        self._cover(small)
        if Counter(task.band for task in self._chosen) != BANDS or not all(self._demand().values()):
            return None
        return [task for band in BANDS for task in self._stream.shuffled(self._chosen) if task.band == band]

    def _offers(self, pool: Pool) -> Iterator[_Offer]:
        """Every family once, before any comes again with other settings."""
        for _ in range(_PASSES_TO_BIND if self._binder else _PASSES):
            families = self._stream.shuffled(family for family in self._families if family.pool == pool)
            taken = Counter(task.family.name for task in self._chosen)
            for family in sorted(families, key=lambda family: taken[family.name]):
                if item := self._draw(family):
                    yield _Offer(family, item)

    def _draw(self, family: Family) -> Writing | Predicting | None:
        settings = tuple(self._stream.choice(choices) for choices in family.choices)
        if (family.name, repr(settings)) in self._offered:
            return None
        made = family.make(*settings)
        item = (
            draw_predicting(made, self._stream, self._ablation.rules)
            if isinstance(made, Listing)
            else draw_writing(Exercise(family.name, settings), made, self._stream)
        )
        if item:
            self._offered.add((family.name, repr(settings)))
        return item

    def _fill(self, band: str, offers: Iterator[_Offer], wanted: int) -> int:
        taken = 0
        while taken < wanted and (offer := next(offers, None)):
            taken += self._take(band, offer)
        return taken

    def _take(self, band: str, offer: _Offer, strictly: bool = True) -> bool:
        """Declines a task whose textbook answer takes no more than the manual and the worked examples.

        With a binder, it also declines a function that cannot be bound.
        """
        if not self._ablation.defeats_the_manual(offer.item):
            return False
        item: Writing | Predicting | None = offer.item
        if self._binder and isinstance(item, Writing):
            item = self._binder.bind(item, strictly or loose(task.item for task in self._chosen) == MOST_LOOSE)
        if item is None:
            return False
        needs = self._ablation.needs(item)
        if SHOWN_BY_EXAMPLES.issuperset(needs):
            return False
        self._chosen.append(Chosen(band, offer.family, item, needs))
        return True

    def _demand(self) -> dict[str, int]:
        needed = Counter(target for task in self._chosen for target in task.needs)
        return {target: needed[target] for target in self._ablation.rules.altered}

    def _cover(self, offers: Iterator[_Offer]) -> None:
        """Each task aims at the least needed rule that some unused family needs."""
        used = {task.family.name for task in self._chosen}
        unused = sum(family.pool == "small" and family.name not in used for family in self._families)
        spare = list({offer.family.name: offer for offer in islice(offers, unused)}.values())
        spare = [offer for offer in spare if offer.family.name not in used]
        for _ in range(BANDS["coverage"]):
            demand = self._demand()
            for target in sorted(demand, key=demand.__getitem__):
                # A rule that no task needs yet is worth a second task from one family.
                if self._aim(target, spare, None if demand[target] else offers):
                    break
            else:
                self._fill("coverage", offers, 1)

    def _aim(self, target: str, spare: list[_Offer], more: Iterator[_Offer] | None) -> bool:
        for offer in list(spare):
            if self._hits(offer, target):
                spare.remove(offer)
                if self._take("coverage", offer, strictly=more is None):
                    return True
        return any(self._hits(offer, target) and self._take("coverage", offer, strictly=False) for offer in more or ())

    def _hits(self, offer: _Offer, target: str) -> bool:
        item = offer.item
        uses_it = isinstance(item, Writing) and target in template(item.textbook).targets
        return uses_it and self._ablation.is_needed(item, target)
