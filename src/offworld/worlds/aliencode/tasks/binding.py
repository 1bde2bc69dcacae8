"""Chooses the operations that a task names, and the rival rules under which its answer has to go wrong.

A program cannot tell the true rule from a rival except by being written for it. So one that avoids a named operation,
or tests it and adapts, works under the rivals too, whatever its idiom.
"""

from functools import cache
from itertools import chain, islice, zip_longest

from offworld.core.streams import Stream
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.mutations.catalogue import Catalogue
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.restoration.template import template
from offworld.worlds.aliencode.rules import Change
from offworld.worlds.aliencode.tasks.bounds import Bounds, calls_in, most_calls
from offworld.worlds.aliencode.tasks.family import FUNCTION
from offworld.worlds.aliencode.tasks.grading import Rival, Rivals, fresh, matches
from offworld.worlds.aliencode.tasks.writing import Writing

MOST_NAMED = 3
# With fewer, a guess would be too good, and an honest answer could not afford to survive one.
_FEWEST_RIVALS = 3
_MOST_RIVALS = 6
# The rest of the limit is room for a solution that is clumsier than the reference.
REFERENCE_PERCENT = 80
# A rival that only a rare input shows might not show in another honest solution.
_INPUTS_TRIED = 3
_PATIENCE = 8_000


def is_strict(rivals: Rivals) -> bool:
    """Whether an answer is tried on an operation whose manual's rule is a rival, and so is not the true one."""
    return any(None in others and len(others) >= _FEWEST_RIVALS for others in rivals.values())


class Binder:
    def __init__(self, prelude: Prelude, catalogue: Catalogue, with_reserved: bool, stream: Stream) -> None:
        self._prelude = prelude
        self._rules = prelude.rules
        self._catalogue = catalogue
        self._with_reserved = with_reserved
        self._stream = stream

    def bind(self, item: Writing, strictly: bool) -> Writing | None:
        """None unless the reference fits with room to spare and, if `strictly`, the task can be made strict."""
        reference, limit = parse(item.answer(self._prelude)), most_calls(item.textbook)
        if 100 * calls_in(reference) > REFERENCE_PERCENT * limit:
            return None
        operations = self._stream.shuffled(self._usable(item, reference))

        @cache
        def rivals_of(operation: str) -> tuple[Rival, ...]:
            """Only what breaks the reference is a rival, since a task may never show some differences."""
            breaking = (each for each in self._others(operation) if self._breaks(item, reference, operation, each))
            return tuple(islice(breaking, _MOST_RIVALS))

        altered = (
            each for each in operations if each in self._rules.altered and self._breaks(item, reference, each, None)
        )
        decisive = list(islice((each for each in altered if is_strict({each: rivals_of(each)})), 1))
        if strictly and not decisive:
            return None
        others = (each for each in operations if each not in decisive and rivals_of(each))
        # In the alphabet's order, which does not show the one that is altered.
        named = tuple(sorted(islice(chain(decisive, others), MOST_NAMED)))
        rivals = {each: rivals_of(each) for each in named if len(rivals_of(each)) >= _FEWEST_RIVALS}
        return item.bound(Bounds(named, limit), rivals) if named else None

    def _usable(self, item: Writing, reference: tree.Block) -> list[str]:
        """The textbook's operations that can still do some of its work in this world."""
        wanted = list(dict.fromkeys(use.operation for use in template(item.textbook).uses))
        called = tree.words_in(reference)

        def can_serve(change: Change | None) -> bool:
            return change is None or (change.remedy is not None and (change.acts_as or change.target) in wanted)

        return [each for each in wanted if each in called and can_serve(self._rules.altered.get(each))]

    def _others(self, operation: str) -> list[Rival]:
        """The manual, and then one change of each kind before a second of any."""
        true = self._rules.altered.get(operation)
        by_kind: dict[str, list[Change]] = {}
        for change in self._stream.shuffled(self._catalogue.changes[operation]):
            kind = self._catalogue.kind_of[change]
            if change != true and (self._with_reserved or not kind.reserved):
                by_kind.setdefault(kind.name, []).append(change)
        changes = filter(None, chain.from_iterable(zip_longest(*by_kind.values())))
        return [None, *changes] if true else [*changes]

    def _breaks(self, item: Writing, reference: tree.Block, operation: str, rival: Rival) -> bool:
        """A rule under which the reference runs on and on is passed over, since it would make grading slow."""
        machine = Machine(self._rules.replaced(operation, rival).behaviours)
        code = machine.compile(reference)
        try:
            return not all(
                matches(expected, machine.call(code, FUNCTION, fresh(list(arguments)), _PATIENCE))
                for arguments, expected in item.cases[:_INPUTS_TRIED]
            )
        except AlienError:
            return machine.meter.steps >= 0
