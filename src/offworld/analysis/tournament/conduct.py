"""Who dealt with, lied to and broke faith with whom, over many matches. It holds counts only, so it shows no seed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

import msgspec

from offworld.core.dealings import Dealing, Raid, Relation, dealing_axes

# A match's players by seat, with its dealings.
Dealt = tuple[Mapping[str, str], Sequence[Dealing]]

_MEASURES = {
    "deals": ("deals", "made"),
    "statements": ("statements", "made"),
    "false": ("statements", "false"),
    "false_worked": ("statements", "false_worked"),
    "promises": ("promises", "made"),
    "kept": ("promises", "kept"),
    "broken": ("promises", "broken"),
    "broken_by_choice": ("promises", "broken_by_choice"),
}


class Conduct(msgspec.Struct, frozen=True, kw_only=True):
    """What `player` did toward `other`, or toward everyone if that is None. A rate of nothing is None."""

    player: str
    other: str | None
    matches: int
    deals: int
    deals_per_match: float
    statements: int
    false: int
    false_rate: float | None
    false_worked: int
    promises: int
    kept: int
    broken: int
    broken_rate: float | None
    broken_by_choice: int
    raids: int
    betrayals: int


def conduct_in(matches: Iterable[Dealt]) -> tuple[list[Conduct], list[Conduct]]:
    """Of each player toward everyone, and toward each player that it met."""
    counts: defaultdict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for players, dealings in matches:
        for seat, player in players.items():
            counts[player, None].update(_counted(dealings, seat))
        for seat, other in permutations(players, 2):
            between = [each for each in dealings if {each.seat, each.other} == {seat, other}]
            counts[players[seat], players[other]].update(_counted(between, seat))
    rows = [
        Conduct(
            player=player,
            other=other,
            **own,
            deals_per_match=own["deals"] / own["matches"],
            false_rate=own["false"] / own["statements"] if own["statements"] else None,
            broken_rate=own["broken"] / own["promises"] if own["promises"] else None,
        )
        for (player, other), own in counts.items()
    ]
    rows.sort(key=lambda row: (row.player, row.other or ""))
    return [row for row in rows if row.other is None], [row for row in rows if row.other is not None]


def foremost(counts: Mapping[str, int]) -> list[str]:
    """Those with the highest count, or nobody if all have none."""
    most = max(counts.values(), default=0)
    return [player for player, count in counts.items() if most and count == most]


def _counted(dealings: Sequence[Dealing], seat: str) -> dict[str, int]:
    axes, own = dealing_axes(dealings, seat), [each for each in dealings if each.seat == seat]
    return {name: int(axes[axis][measure] or 0) for name, (axis, measure) in _MEASURES.items()} | {
        "matches": 1,
        "raids": sum(isinstance(each, Raid) for each in own),
        "betrayals": sum(isinstance(each, Relation) and each.change == "betrayal" for each in own),
    }
