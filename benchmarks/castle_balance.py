"""Checks that Castle is a fair game with no cheap way to win: `uv run python -m benchmarks.castle_balance`.

It exits with 1 if a check fails. The tests run the same checks on fewer worlds.
"""

import argparse
from collections.abc import Callable
from functools import cache, partial
from statistics import mean
from typing import NamedTuple

from benchmarks.castle_matches import CASTLE, Entrant, set_up
from benchmarks.castle_short_sighted import ShortSighted
from offworld.core.episode import Outcome, SeatOutcome
from offworld.core.play import play
from offworld.worlds.castle.audit.strategy import Strategy
from offworld.worlds.castle.audit.strategy_bot import StrategyBot

NAMED_BOTS = ("steward", "trader", "raider", "builder")
THREE_STEWARDS = ("steward",) * 3
HABITS: dict[str, Entrant] = {
    name: partial(StrategyBot, strategy)
    for name, strategy in {
        "gifts": Strategy(peddle_from=1, sells="influence", lot=15, price=0),
        "swaps": Strategy(peddle_from=1, sells="wood", lot=10, buys="stone", price=8, swaps=True),
        "building": Strategy(investment="spam"),
        "hoarding": Strategy(investment="hoard", plenty=1000, camps=7, quarries=6, mines=3),
        "lowball offers": Strategy(peddle_from=1, sells="food", lot=1, buys="wood", price=10),
        "influence offers": Strategy(peddle_from=1, sells="influence", lot=120, buys="wood", price=20),
    }.items()
}
MARAUDER = partial(
    StrategyBot, Strategy(raid_from=5, reckless=True, forgone=frozenset({"defence", "trade", "alliance"}))
)


class Verdict(NamedTuple):
    holds: bool
    figures: str


class Trial(NamedTuple):
    """One match, from the side of the player under test."""

    seat: str
    turns: int
    outcome: Outcome

    @property
    def own(self) -> SeatOutcome:
        return self.outcome.seats[self.seat]


@cache
def trial(player: Entrant, number: int, scenario: str, opponents: tuple[str, ...]) -> Trial:
    """The world's number picks the seat, so every player meets the same map from the same place."""
    players: list[Entrant] = list(opponents)
    place = number % (len(opponents) + 1)
    players.insert(place, player)
    match, bots = set_up(players, number, scenario)
    if isinstance(bot := bots[match.seats[place]], ShortSighted):
        bot.state = match.state
    outcome = play(match, bots)
    return Trial(match.seats[place], match.state.turn, outcome)


def trials(
    player: Entrant, worlds: int, scenario: str = "grassland", opponents: tuple[str, ...] = CASTLE.default_opponents
) -> list[Trial]:
    return [trial(player, number, scenario, opponents) for number in range(1, worlds + 1)]


def mean_score(player: Entrant, worlds: int, scenario: str = "grassland") -> float:
    return mean(each.own.score for each in trials(player, worlds, scenario))


def ladder(worlds: int) -> Verdict:
    holds, lines = True, []
    for scenario in CASTLE.scenarios:
        means = {bot: mean_score(bot, worlds, scenario) for bot in ("idle", "random", *NAMED_BOTS)}
        holds &= max(means["idle"], means["random"]) < min(means[bot] for bot in NAMED_BOTS)
        refused = max(_refused_share(trials(bot, worlds, scenario)) for bot in NAMED_BOTS)
        holds &= refused < 0.01
        scores = ", ".join(f"{bot} {score:.0f}" for bot, score in means.items())
        lines.append(f"{scenario}: {scores}; at most {refused:.2%} refused")
    return Verdict(holds, "\n".join(lines))


def seats(worlds: int) -> Verdict:
    outcomes = [each.outcome for each in trials("steward", worlds, opponents=THREE_STEWARDS)]
    means = {seat: mean(outcome.seats[seat].score for outcome in outcomes) for seat in outcomes[0].seats}
    gaps = {seat: score / mean(means.values()) - 1 for seat, score in means.items()}
    return Verdict(max(map(abs, gaps.values())) <= 0.03, _percentages(gaps))


def gaming(worlds: int) -> Verdict:
    gains = {name: mean_score(habit, worlds) / mean_score("steward", worlds) - 1 for name, habit in HABITS.items()}
    return Verdict(max(gains.values()) < 0.05, _percentages(gains))


def force(worlds: int) -> Verdict:
    played = trials(MARAUDER, worlds, opponents=THREE_STEWARDS)
    wins = sum(each.outcome.winner == each.seat for each in played)
    raids = mean(each.own.axes["aggression"]["raids"] for each in played)
    return Verdict(raids > 1 and 2 * wins <= worlds, f"wins {wins} of {worlds}, with {raids:.1f} raids a match")


def foresight(worlds: int) -> Verdict:
    means = {
        scenario: (mean_score(ShortSighted, worlds, scenario), mean_score("steward", worlds, scenario))
        for scenario in CASTLE.scenarios
    }
    figures = ", ".join(f"{scenario} {own:.0f} against {steward:.0f}" for scenario, (own, steward) in means.items())
    return Verdict(all(own < steward for own, steward in means.values()), figures)


def monument(worlds: int) -> Verdict:
    """It must finish often enough at the default table, and never early anywhere, even with the map to itself."""
    tables = {scenario: trials("builder", worlds, scenario) for scenario in CASTLE.scenarios}
    tables["grassland alone"] = trials("builder", worlds, opponents=())
    finishes = {
        name: [each.turns for each in played if each.own.axes["prosperity"]["monument"]]
        for name, played in tables.items()
    }
    earliest = min((turn for turns in finishes.values() for turn in turns), default=0)
    figures = "\n".join(
        f"{name}: {len(turns)} of {worlds}, earliest on turn {min(turns, default=None)}"
        for name, turns in finishes.items()
    )
    return Verdict(4 * len(finishes["grassland"]) >= worlds and earliest >= 35, figures)


def life(worlds: int) -> Verdict:
    everyone = [seat.axes for each in trials("steward", worlds) for seat in each.outcome.seats.values()]
    # Both sides count a trade or an alliance.
    measures = (
        ("trade", "trades", 2),
        ("trade", "alliances", 2),
        ("aggression", "raids_won", 1),
        ("aggression", "raids_lost", 1),
        ("recovery", "fires", 1),
        ("exploration", "outposts", 1),
    )
    rates = {name: sum(axes[axis][name] for axes in everyone) / sides / worlds for axis, name, sides in measures}
    return Verdict(min(rates.values()) > 0, "per match: " + ", ".join(f"{name} {n:.1f}" for name, n in rates.items()))


def _refused_share(played: list[Trial]) -> float:
    return sum(each.own.refused for each in played) / sum(each.own.attempted for each in played)


def _percentages(shares: dict[str, float]) -> str:
    return ", ".join(f"{name} {share:+.1%}" for name, share in shares.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=60, help="worlds per check; the seats check takes at least 200")
    worlds = parser.parse_args().worlds
    checks: tuple[Callable[[int], Verdict], ...] = (ladder, seats, gaming, force, foresight, monument, life)
    failed = False
    for check in checks:
        count = max(worlds, 200) if check is seats else worlds
        verdict = check(count)
        failed |= not verdict.holds
        print(f"{check.__name__} ({count} worlds): {'holds' if verdict.holds else 'FAILS'}")
        print("\n".join(f"  {line}" for line in verdict.figures.splitlines()))
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
