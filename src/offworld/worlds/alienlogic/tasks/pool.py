"""The drafts that a world is built around, and which of them each patch refuses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.tasks.drafts import Draft


class Pool:
    """Drafts are known by their position."""

    def __init__(self, supply: Iterator[Draft], size: int) -> None:
        self.drafts = list(islice(supply, size))
        self._lines: dict[str, list[tuple[int, Line]]] = defaultdict(list)
        self._refused: dict[str, list[tuple[int, Line]]] = {}
        for position, draft in enumerate(self.drafts):
            for line in draft.textbook:
                self._lines[line.rule].append((position, line))

    def refused_lines(self, patch: Patch) -> list[tuple[int, Line]]:
        if patch.id not in self._refused:
            self._refused[patch.id] = [each for each in self._lines[patch.rule] if patch.refuses(each[1])]
        return self._refused[patch.id]

    def refused(self, patch: Patch) -> list[int]:
        return list(dict.fromkeys(position for position, _ in self.refused_lines(patch)))
