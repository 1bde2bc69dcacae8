"""A tournament's result."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from offworld.analysis.results.averages import finished, mean_over_worlds, score_of
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.cost import cost_of
from offworld.analysis.results.dealings import Account, accounts_of
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import FaultCount, PlayerSummary, count_faults, summarize_player
from offworld.analysis.tournament.conduct import Conduct, conduct_in, foremost
from offworld.analysis.tournament.matches import Balance, Match, balance_of, counted_seeds, matches_by_seed
from offworld.analysis.wording import counted
from offworld.core.errors import UsageError
from offworld.journal.records import Header
from offworld.planning.plan import Plan
from offworld.stats.ratings import rate

_Rows = dict[str, list[Row]]


class Rating(msgspec.Struct, frozen=True, kw_only=True):
    """As `stats.ratings.Rated`. The ranks are those that the proven order leaves open.

    `matches` are those that counted and gave the player a score. `dollars` covers all that it played.
    """

    player: str
    rating: float | None
    low: float | None
    high: float | None
    best_rank: int
    worst_rank: int
    above: list[str]
    share: float | None
    score: float | None
    matches: int
    wins: int
    unscored: int
    dollars: float | None


class Tournament(msgspec.Struct, frozen=True, kw_only=True):
    """`ratings` has the highest first. All but faults and costs rest on `seeds` alone, which hold `matches`.

    `conduct` is by player and `dealings` by pair. `remaining` counts the planned matches that are not finished.
    """

    sentence: str = ""
    conditions: Conditions
    seeds: list[int]
    matches: int
    planned_seeds: int
    remaining: int
    balance: Balance
    ratings: list[Rating]
    most_false: list[str]
    most_broken: list[str]
    conduct: list[Conduct]
    dealings: list[Conduct]
    summaries: list[PlayerSummary]
    faults: list[FaultCount]
    notes: list[str]


def tournament_of(plan: Plan, rows: Sequence[Row], headers: Mapping[str, Header]) -> Tournament:
    """`headers` are by journal. The matches that count are replayed, for their dealings."""
    planned = matches_by_seed(plan, rows, headers)
    seeds, changed = counted_seeds(planned)
    every, matches = ([match for seed in each for match in seed] for each in (planned, seeds))
    accounts, notes = _accounts(matches, headers)
    conduct, dealings = conduct_in(
        (_seated(headers[each.journal]), each.dealings) for each in accounts if each.dealings is not None
    )
    entrants = [each for each in conduct if each.player in plan.entrants]
    rows_counted, all_rows = (_rows_by_player(plan.entrants, each) for each in (matches, every))
    summaries = [
        replace(summarize_player(own), cost=cost_of(all_rows[player])) for player, own in rows_counted.items() if own
    ]
    ratings = _ratings(plan.entrants, seeds, rows_counted, all_rows)
    if changed:
        notes.append(f"Another model began to answer for {changed}, so the seeds from then on do not count.")
    if others := len(headers) - sum(bool(match.rows) for match in every):
        notes.append(f"The folder also holds {counted(others, 'episode')} outside this tournament's plan.")
    return Tournament(
        conditions=_conditions(plan),
        seeds=[seed[0].header.seed for seed in seeds],
        matches=len(matches),
        planned_seeds=len(planned),
        remaining=sum(not finished(match.rows) for match in every),
        balance=balance_of(plan, len(seeds)),
        ratings=sorted(ratings, key=lambda each: (each.rating is None, -(each.rating or 0))),
        most_false=foremost({each.player: each.false for each in entrants}),
        most_broken=foremost({each.player: each.broken for each in entrants}),
        conduct=conduct,
        dealings=dealings,
        summaries=summaries,
        faults=count_faults([replace(each.rows[0], status="fault", fault=each.fault) for each in every if each.fault]),
        notes=notes,
    )


def _accounts(matches: Sequence[Match], headers: Mapping[str, Header]) -> tuple[list[Account], list[str]]:
    """With a note of those that cannot be had. The ratings need none of them, and so need no private key."""
    try:
        accounts = accounts_of([row for match in matches if not match.fault for row in match.rows], dict(headers))
    except UsageError as error:
        return [], [f"The dealings are left out. {error}"]
    missing = [each.missing for each in accounts if each.missing]
    return accounts, [f"The dealings leave out {counted(len(missing), 'episode')}. {missing[0]}"] if missing else []


def _rows_by_player(players: Sequence[str], matches: Sequence[Match]) -> _Rows:
    rows: _Rows = {player: [] for player in players}
    for match in matches:
        for row in match.rows:
            rows[match.player_in(row)].append(row)
    return rows


def _ratings(players: list[str], seeds: list[list[Match]], rows: _Rows, all_rows: _Rows) -> Iterator[Rating]:
    numbers = {player: number for number, player in enumerate(players)}
    scores = [[{numbers[match.player_in(row)]: row.score for row in match.rows} for match in seed] for seed in seeds]
    rated = rate(len(players), scores)
    for number, (player, own) in enumerate(zip(players, rated, strict=True)):
        scored = finished(rows[player])
        yield Rating(
            player=player,
            rating=own.rating,
            low=own.low,
            high=own.high,
            best_rank=1 + sum(number in each.above for each in rated),
            worst_rank=len(players) - len(own.above),
            above=[players[each] for each in own.above],
            share=own.share,
            score=mean_over_worlds(scored, score_of),
            matches=len(scored),
            wins=sum(bool(row.won) for row in scored),
            unscored=len(rows[player]) - len(scored),
            dollars=cost_of(all_rows[player]).dollars if all_rows[player] else 0.0,
        )


def _seated(header: Header) -> dict[str, str]:
    """An opponent may have the name of a player."""
    return {seat: each.player + " (opponent)" * (not each.evaluated) for seat, each in header.seats.items()}


def _conditions(plan: Plan) -> Conditions:
    lineup = plan.lineups[0]
    terms = lineup.conditions
    return Conditions(
        world_id=terms.world_id,
        scenario=terms.options["scenario"],
        arm=terms.options.get("arm"),
        key=terms.key,
        options=terms.options,
        opponents=tuple(sorted(each.player for each in lineup.assignments if not each.evaluated)) or None,
        lineup=None,
        token_budget=terms.token_budget,
        thinking_budget=terms.thinking_budget,
    )
