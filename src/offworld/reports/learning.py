"""The milestone curve, and the best and worst of a world's trajectories."""

from collections.abc import Sequence

from offworld.analysis.summary import PlayerSummary
from offworld.reports.numbers import ABSENT, interval, number
from offworld.reports.page import Page

_BAR_CELLS = 10


def print_learning(page: Page, players: Sequence[PlayerSummary]) -> None:
    learners = [(player.player, player.learning) for player in players if player.learning]
    if not learners:
        return
    page.blank()
    page.table(
        ["player", "at", "% right", "0 to 100", "95% interval", "new rules"],
        [
            [
                "" if index else name,
                f"M{milestone}",
                number(mean.score),
                ("#" * round(mean.score * _BAR_CELLS / 100)).ljust(_BAR_CELLS, "."),
                ABSENT if mean.low is None or mean.high is None else interval(mean.low, mean.high),
                number(mean.rules_first_found),
            ]
            for name, learning in learners
            for index, (milestone, mean) in enumerate(learning.milestones.items())
        ],
    )
    page.blank()
    page.table(
        ["player", "k", "Best@k", "Mean@k", "Worst@k", "spread"],
        [[name, str(own.k), *map(number, (own.best, own.mean, own.worst, own.spread))] for name, own in learners],
    )
