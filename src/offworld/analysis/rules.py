"""How often a player found each altered rule."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from offworld.runs.rows import Row


def shares_found(rows: Sequence[Row]) -> dict[str, float]:
    """By rule, over the worlds in which it was altered. Every such world counts once."""
    marks: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for rule in row.rules or ():
            marks[rule.id][row.world_number].append(rule.found)
    return {rule: fmean(map(fmean, worlds.values())) for rule, worlds in marks.items()}
