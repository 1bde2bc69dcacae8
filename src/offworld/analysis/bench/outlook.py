"""What the rest of a bench's budget buys, and the gap that this can detect."""

import math
from statistics import stdev
from typing import Literal

import msgspec

from offworld.analysis.bench.course import Course, Levels
from offworld.analysis.bench.prices import Prices
from offworld.runner.estimate import Forecast, forecast
from offworld.stats.power import smallest_gap, smallest_win_chance
from offworld.stats.verdict import Rule

# Of one pair's difference in skill, if both vary as the strong model of docs/levels.md does.
USUAL_SD = 30.0
_PAIRS_FOR_SD = 12


class Outlook(msgspec.Struct, frozen=True, kw_only=True):
    """docs/bench.md has every field. `rounds` and `pairs` include those that are played already."""

    suite: str
    players: list[str]
    levels: Levels
    rounds_played: int
    rounds: int
    pairs: int
    limited_by: Literal["budget", "rounds"]
    rounds_needed: int
    max_cost_needed: float
    gap: float | None
    win_chance: float | None
    sd: float
    sd_is_measured: bool
    dollars_per_round: float
    unpriced: list[str]
    bills: int
    spent: float
    max_cost: float | None
    one_round: list[Forecast]

    @property
    def can_end(self) -> bool:
        """Whether the limits leave enough rounds for any verdict."""
        return self.rounds - self.rounds_played >= self.rounds_needed


def outlook_of(course: Course, prices: Prices, spent: float, max_cost: float | None, max_rounds: int) -> Outlook:
    episodes, played = course.episodes(), len(course.rounds)
    affordable = played + prices.rounds_for(math.inf if max_cost is None else max_cost - spent, episodes)
    rounds = max(played, int(min(affordable, max_rounds)))
    pairs, rule = rounds * len(course.levels), Rule(anytime=True)
    sd = _measured_sd(course)
    one_round = forecast(episodes, prices.estimator)
    can_judge = course.is_contest and rounds - played >= course.rounds_needed
    return Outlook(
        suite=course.suite.name,
        players=course.players,
        levels=course.levels,
        rounds_played=played,
        rounds=rounds,
        pairs=pairs,
        limited_by="budget" if affordable < max_rounds else "rounds",
        rounds_needed=course.rounds_needed,
        max_cost_needed=spent + prices.to_buy(course.rounds_needed, episodes),
        gap=smallest_gap(pairs, sd or USUAL_SD, rule) if can_judge else None,
        win_chance=smallest_win_chance(pairs, rule) if can_judge else None,
        sd=sd or USUAL_SD,
        sd_is_measured=bool(sd),
        dollars_per_round=sum(prices.of(episodes)),
        unpriced=[each.player for each in one_round if each.dollars is None],
        bills=prices.bills(episodes),
        spent=spent,
        max_cost=max_cost,
        one_round=one_round,
    )


def _measured_sd(course: Course) -> float | None:
    skills = {(row.world, row.seed, row.player): row.skill for row in course.rows if row.skill is not None}
    a, b = course.players[0], course.players[-1]
    pairs = [(world, seed) for world, seed, player in skills if player == a and (world, seed, b) in skills]
    gaps = [skills[*pair, a] - skills[*pair, b] for pair in pairs]
    return stdev(gaps) if len(gaps) >= _PAIRS_FOR_SD else None
