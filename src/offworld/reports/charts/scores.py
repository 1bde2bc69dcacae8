"""Mean scores with their intervals, floors and worlds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from offworld.analysis.results.averages import score_of, unit_means
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import MUTED, Look, Looks
from offworld.reports.charts.parts import name_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_DOTS = 40
_MEAN_AND_FLOOR = "The marker is the mean, the bar its 95% interval, and the grey stroke the floor."


class _Line(NamedTuple):
    label: str
    look: Look
    player: PlayerSummary
    worlds: Sequence[float] = ()


def scores_chart(players: Sequence[PlayerSummary], rows: Mapping[str, Sequence[Row]], looks: Looks) -> Chart | None:
    """`rows` holds each player's episodes."""
    lines = [
        _Line(looks[each.player].label, looks[each.player], each, _world_scores(rows[each.player]))
        for each in players
        if each.score is not None
    ]
    sampled = any(each.worlds > _MOST_DOTS for each in players)
    dots = f"Small dots are {f'{_MOST_DOTS} seeds, evenly spaced by rank' if sampled else 'single seeds'}."
    return _chart("scores", "Scores", f"{_MEAN_AND_FLOOR} {dots}", lines)


def arms_chart(arms: Mapping[str, Sequence[PlayerSummary]], looks: Looks) -> Chart | None:
    """One world's arms side by side, player by player."""
    lines = [
        _Line(f"{looks[each.player].label} · {arm}", looks[each.player], each)
        for arm, players in arms.items()
        for each in players
        if each.score is not None
    ]
    lines.sort(key=lambda line: line.player.player)
    caption = f"{_MEAN_AND_FLOOR} Each mean is over the seeds played in that arm, and none is a verdict."
    return _chart("arms", "Arms side by side", caption, lines)


def _world_scores(rows: Sequence[Row]) -> list[float]:
    scores = sorted(unit_means(rows, score_of).values())
    if len(scores) <= _MOST_DOTS:
        return scores
    return [scores[index * (len(scores) - 1) // (_MOST_DOTS - 1)] for index in range(_MOST_DOTS)]


def _chart(name: str, title: str, caption: str, lines: Sequence[_Line]) -> Chart | None:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for y, (_, look, player, worlds) in enumerate(lines):
            axes.plot(worlds, [y + 0.24] * len(worlds), "o", color=look.colour, markersize=2.6, alpha=0.45)
            if player.floor is not None:
                axes.plot([player.floor] * 2, [y - 0.26, y + 0.26], color=MUTED, linewidth=1.2)
            if player.low is not None and player.high is not None:
                axes.plot([player.low, player.high], [y, y], color=look.colour, linewidth=2)
            axes.plot([player.score or 0], [y], marker=look.marker, color=look.colour, markersize=6.5)
        name_rows(axes, [line.label for line in lines])
        axes.grid(axis="x")
        axes.set_xlabel("score")

    return Chart(name, title, caption, 0.5 + 0.3 * len(lines), draw) if lines else None
