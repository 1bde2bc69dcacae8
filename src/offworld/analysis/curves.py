"""A player's mean curves over the turns."""

from collections import Counter
from collections.abc import Sequence

from offworld.core.episode import TURN
from offworld.runs.rows import Row


def mean_curves(rows: Sequence[Row]) -> dict[str, list[float]]:
    """Every world counts once. A match that ends early keeps its last value, so that no mean rests on survivors."""
    import numpy as np

    tracked = [(row.world_number, row.curves) for row in rows if row.curves]
    if not tracked:
        return {}
    episodes = Counter(world for world, _ in tracked)
    weights = [1 / episodes[world] for world, _ in tracked]
    turns = max((curves[TURN] for _, curves in tracked), key=lambda turns: turns[-1])
    return {TURN: list(map(float, turns))} | {
        name: np.average([np.interp(turns, own[TURN], own[name]) for _, own in tracked], 0, weights).tolist()
        for name in tracked[0][1]
        if name != TURN and all(name in own for _, own in tracked)
    }
