"""What a player's name stands for. Scores under one name are pooled only if it stands for one thing."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import msgspec

from offworld.runs.records import Header, Sitter
from offworld.runs.rows import Row

_SEVERAL = "several models"


def setup_of(sitter: Sitter, header: Header) -> dict[str, Any]:
    """All that can change how the player plays, by the name that a user knows it by."""
    spec = sitter.spec
    return {
        "model": spec.model,
        "base_url": spec.base_url,
        "context_turns": spec.context_turns,
        "context policy": header.context_policy if spec.kind == "model" else None,
        "deadline": header.deadline if spec.is_outside else None,
    } | {f"settings.{name}": value for name, value in msgspec.json.decode(msgspec.json.encode(spec.settings)).items()}


def setups_of(header: Header) -> list[dict[str, Any]]:
    return [setup_of(sitter, header) for sitter in header.seats.values()]


def fingerprint(sitter: Sitter, header: Header) -> str:
    """Tells setups apart without showing a setting, which may be a secret. A built-in player needs none."""
    if sitter.spec.kind == "bot":
        return ""
    return f"{zlib.crc32(msgspec.json.encode(setup_of(sitter, header), order='sorted')):08x}"


def differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def show(value: object) -> str:
        return "not set" if value is None else str(value)

    changed = [name for name in {**was, **now} if was.get(name) != now.get(name)]
    return "; ".join(f"{name} was {show(was.get(name))} and is now {show(now.get(name))}" for name in changed)


def told_apart(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows, with a name of its own for each thing that a name stands for, and a note for each such name."""
    kinds: defaultdict[str, set[tuple[str, str, tuple[str, ...]]]] = defaultdict(set)
    for row in rows:
        kinds[row.player].add((row.model, row.setup, row.served))
    names: dict[tuple[object, ...], str] = {}
    notes = []
    for player, own in kinds.items():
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
