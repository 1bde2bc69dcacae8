"""Who can be ranked against whom, and on which seeds."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import msgspec

from offworld.analysis.compare.sequence import seeds_behind_unfinished, stopping_of
from offworld.analysis.compare.sides import Source
from offworld.analysis.results.averages import finished, grouped
from offworld.analysis.results.conditions import FREE, Conditions
from offworld.analysis.results.naming import is_one_bot_in_each_world
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import tables_of

# With fewer seeds, even winning them all can fall short of the corrected tests, and an order would rest on nothing.
FEWEST_WORLDS = 10
# The details of episodes that are left out for want of a score.
UNSCORED = ("fault", "unfinished")

Players = dict[str, list[Row]]


class Omitted(msgspec.Struct, frozen=True):
    player: str
    episodes: int
    seeds: list[int]
    detail: str


class Field(NamedTuple):
    """`players` holds each one's finished episodes on the seeds that all of them finished.

    `begun` holds its episodes, scored or not, on the seeds that all of them began.
    """

    conditions: Conditions
    players: Players
    begun: Players
    worlds: list[int]
    anytime: bool
    left_out: list[Omitted]


def fields_of(sources: Sequence[Source]) -> list[Field]:
    tables: dict[Conditions, dict[str, Players]] = {}
    for source in sources:
        for conditions, rows in tables_of(source.rows).items():
            by_player = tables.setdefault(conditions.without(FREE), {})
            for player, own in grouped(rows, lambda row: row.player).items():
                by_player.setdefault(player, {}).setdefault(source.name, []).extend(own)
    return [_field(conditions, _named(by_player)) for conditions, by_player in tables.items()]


def _named(by_player: dict[str, Players]) -> Players:
    """A name in several paths is one player, unless it stands for different models or has a seed in two of them."""
    players: Players = {}
    for player, by_source in sorted(by_player.items()):
        rows = [row for own in by_source.values() for row in own]
        overlaps = sum(len({row.seed for row in own}) for own in by_source.values()) > len({row.seed for row in rows})
        if len(by_source) > 1 and (overlaps or _differ(rows)):
            players |= {f"{player} ({source})": own for source, own in by_source.items()}
        else:
            players[player] = rows
    return players


def _differ(rows: Sequence[Row]) -> bool:
    """A sheet may lack the setup and the served ids, which then tell nothing."""
    setups, served = ({value for row in rows if (value := getattr(row, name))} for name in ("setup", "served"))
    apart = any(set(one).isdisjoint(other) for one, other in combinations(served, 2))
    models_differ = len({row.model for row in rows}) > 1 and not is_one_bot_in_each_world(rows)
    return models_differ or len(setups) > 1 or apart


def _field(conditions: Conditions, players: Players) -> Field:
    admitted, worlds = _largest_field(players, FEWEST_WORLDS)
    if len(admitted) < 2:
        admitted, worlds = _largest_field(players, 1)
    groups = [players[player] for player in admitted]
    anytime = stopping_of([row for rows in groups for row in rows]) != "fixed"
    behind = set(seeds_behind_unfinished(groups)) if anytime and groups else set()
    worlds = {
        row.world_number for rows in groups for row in rows if row.world_number in worlds and row.seed not in behind
    }

    def why_not(player: str, row: Row) -> str:
        if row.status != "finished":
            return row.status
        if player not in admitted:
            return "too few seeds in common with the others"
        if row.seed in behind:
            return "seeds count in the order planned, and this or an earlier one is not finished"
        return "" if row.world_number in worlds else "another player has no finished episode there"

    counted, left_out = {}, []
    for player, rows in players.items():
        by_reason = grouped(rows, partial(why_not, player))
        if "" in by_reason:
            counted[player] = by_reason.pop("")
        left_out += [
            Omitted(player, len(own), sorted({row.seed for row in own}), why) for why, own in by_reason.items()
        ]
    in_scope = {player: [row for row in players[player] if row.seed not in behind] for player in counted}
    starts = Counter(seed for rows in in_scope.values() for seed in {row.world_number for row in rows})
    begun = {
        player: [row for row in rows if starts[row.world_number] == len(counted)] for player, rows in in_scope.items()
    }
    return Field(conditions, counted, begun, sorted(worlds), anytime, left_out)


def _largest_field(players: Players, fewest: int) -> tuple[list[str], set[int]]:
    """Admits players, those with the most seeds first, as long as all have `fewest` seeds in common."""
    played = {player: {row.world_number for row in finished(rows)} for player, rows in players.items()}
    admitted: list[str] = []
    common: set[int] = set()
    for player in sorted(played, key=lambda player: -len(played[player])):
        if len(narrowed := common & played[player] if admitted else played[player]) >= fewest:
            admitted.append(player)
            common = narrowed
    return admitted, common
