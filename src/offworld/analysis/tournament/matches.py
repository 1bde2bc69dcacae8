"""Which matches of a tournament count, and how evenly they seated the players."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import msgspec

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.journal.records import Header
from offworld.planning.layout import episode_name
from offworld.planning.plan import Plan


class Match(NamedTuple):
    """`rows` is empty until it has begun."""

    header: Header
    rows: list[Row]

    def player_in(self, row: Row) -> str:
        """As the plan names it. A row's name also says which model answered, where that changed."""
        return self.header.seats[row.seat].player

    @property
    def is_over(self) -> bool:
        return bool(self.rows) and all(row.status != "unfinished" for row in self.rows)

    @property
    def fault(self) -> str | None:
        return next((row.fault or "no message" for row in self.rows if row.status == "fault"), None)


class Balance(msgspec.Struct, frozen=True):
    """Each player had `matches_each` matches and every seat `each_seat` times. Meetings are of two players."""

    table_size: int
    matches_each: int
    each_seat: int
    fewest_meetings: int
    most_meetings: int


def matches_by_seed(plan: Plan, rows: Sequence[Row], headers: Mapping[str, Header]) -> list[list[Match]]:
    """All that are planned. Of two journals of one match, the first stands."""
    held: dict[str, list[Row]] = {}
    for journal, seats in grouped(rows, lambda row: row.journal).items():
        held.setdefault(episode_name(headers[journal]), seats)
    return [[Match(each, held.get(episode_name(each), [])) for each in series.episodes()] for series in plan.series]


def counted_seeds(seeds: Sequence[list[Match]]) -> tuple[list[list[Match]], str | None]:
    """The seeds before the first that is not over, with the name of a player whose model changed, if that ends them.

    Short matches end first, so taking all that are finished would favour whoever does well in those.
    """
    names: dict[str, str] = {}
    for index, matches in enumerate(seeds):
        if not all(match.is_over for match in matches):
            return list(seeds[:index]), None
        for match in matches:
            for row in match.rows:
                if row.served and names.setdefault(match.player_in(row), row.player) != row.player:
                    return list(seeds[:index]), match.player_in(row)
    return list(seeds), None


def balance_of(plan: Plan, seeds: int) -> Balance:
    """Of the plan's first `seeds` seeds."""
    first = plan.series[0]
    met = Counter(
        pair
        for series in plan.series[:seeds]
        for lineup in series.lineups
        for pair in combinations(sorted(each.player for each in lineup.assignments if each.evaluated), 2)
    )
    meetings = [met[pair] * first.repeats for pair in combinations(sorted(plan.entrants), 2)]
    size, each_seat = len(first.seat_names), seeds * first.repeats
    return Balance(size, size * each_seat, each_seat, min(meetings), max(meetings))
