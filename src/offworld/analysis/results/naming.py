"""Scores under one name are pooled only if the name stands for one player."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import msgspec

from offworld.analysis.results.rows import Row

_SEVERAL = "several models"


def told_apart(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows, with a name of its own for each thing that a name stands for, and a note for each such name."""
    kinds: defaultdict[str, set[tuple[str, str, tuple[str, ...]]]] = defaultdict(set)
    for row in rows:
        kinds[row.player].add((row.model, row.setup, row.served))
    names: dict[tuple[object, ...], str] = {}
    notes = []
    for player, own in kinds.items():
        if len(own) > 1 and is_one_bot_in_each_world([row for row in rows if row.player == player]):
            continue
        labels = _labels(own)
        if len(set(labels.values())) > 1:
            names |= {(player, *kind): f"{player} ({label})" for kind, label in labels.items()}
            listed = "; ".join(sorted(set(labels.values())))
            notes.append(f"{player} stands for different players, whose scores are kept apart: {listed}.")
        elif len(served := {each for *_, ids in own for each in ids}) > 1:
            notes.append(f"{player} is a mixture: within its episodes it was served by {', '.join(sorted(served))}.")

    def renamed(row: Row) -> Row:
        name = names.get((row.player, row.model, row.setup, row.served))
        return msgspec.structs.replace(row, player=name) if name else row

    return list(map(renamed, rows)) if names else list(rows), notes


def is_one_bot_in_each_world(rows: Sequence[Row]) -> bool:
    """As `floor` and `reference` are. Each world has its own built-in players, and only they have no setup."""
    bots = {(row.world_id, row.model) for row in rows}
    are_built_in = not any(row.setup or row.served or ":" in row.model for row in rows)
    return are_built_in and len(bots) == len({world for world, _ in bots})


def _labels(kinds: set[tuple[str, str, tuple[str, ...]]]) -> dict[tuple[str, str, tuple[str, ...]], str]:
    """Each label says only what differs."""
    labels = {}
    for model, setup, ids in kinds:
        servers = _servers(each for *same, each in kinds if same == [model, setup])
        parts = {
            model: {other for other, _, _ in kinds},
            f"setup {setup}": {other for same, other, _ in kinds if same == model},
            f"served by {servers[ids]}": set(servers.values()),
        }
        labels[model, setup, ids] = ", ".join(part for part, variety in parts.items() if len(variety) > 1)
    return labels


def _servers(served: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """Names who answered, given the model ids of each episode in the order of their first replies.

    A model that replaces another always comes second. Ids that come in both orders are those of a router, which is
    one player.
    """
    episodes = sorted(served)
    orders = {pair for ids in episodes for pair in combinations(ids, 2)}
    is_router = any((second, first) in orders for first, second in orders)
    names = {ids: _SEVERAL if is_router or len(ids) > 1 else ids[0] for ids in episodes if ids}
    # An episode with no reply yet says nothing, and makes no player of its own.
    return names | {(): next(iter(names.values()), "")}
