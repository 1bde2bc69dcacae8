"""The parts that a report and a comparison share: the conditions, and the score table."""

from collections.abc import Sequence

from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.summary import PlayerSummary
from offworld.core.streams import PUBLIC
from offworld.reports.numbers import ABSENT, interval, number, percent
from offworld.reports.prose import Writer


def describe(conditions: Conditions) -> str:
    facts = conditions.facts()
    if conditions.key == PUBLIC:
        del facts["key"]
    world = facts.pop("world")
    return f"{world}: " + "; ".join(f"{name} {value}" for name, value in facts.items()) if facts else world


def print_scores(page: Writer, players: Sequence[tuple[str, PlayerSummary]]) -> None:
    """`players` holds each summary with the name to show it under."""
    page.table(
        ["player", "seeds", "score", "95% interval", "floor", "failures", "matches won"],
        [
            [
                name,
                f"{player.worlds:,}",
                number(player.score),
                score_interval(player),
                number(player.floor),
                percent(player.failure_rate),
                ABSENT if player.wins is None else f"{player.wins}/{player.finished}",
            ]
            for name, player in players
        ],
    )


def score_interval(player: PlayerSummary) -> str:
    if player.low is not None and player.high is not None:
        return interval(player.low, player.high)
    return "not enough data" if player.worlds < 2 else "no spread"
