"""The measures of every axis, with a column for each player."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from offworld.analysis.results.summary import PlayerSummary
from offworld.reports.numbers import number
from offworld.reports.terminal.page import Page

_LONGEST_HEADING = 16


def print_axes(page: Page, summaries: Sequence[PlayerSummary]) -> None:
    players = [player for player in summaries if player.axes]
    names = _worth_showing(players)
    if not names:
        return
    labels = ["mean per episode", *measure_labels(names)]
    columns = []
    legend: list[str] = []
    for player in players:
        heading = player.player
        if cell_len(heading) > _LONGEST_HEADING:
            heading = f"[{len(legend) + 1}]"
            legend.append(f"{heading} {player.player}")
        columns.append([heading, *(number(player.axes.get(axis, {}).get(measure)) for axis, measure in names)])
    for batch in _batches(columns, page.width - max(map(cell_len, labels))):
        header, *rows = zip(labels, *batch, strict=True)
        page.blank()
        page.table(header, rows)
    for line in legend:
        page.say(line)


def measure_labels(names: Sequence[tuple[str, str]]) -> list[str]:
    """Each (axis, measure) as two aligned columns, with the axis named only where it begins."""
    width = max(len(axis) for axis, _ in names)
    return [
        f"{'' if index and axis == names[index - 1][0] else axis:{width}}  {measure}".replace("_", " ")
        for index, (axis, measure) in enumerate(names)
    ]


def _worth_showing(players: Sequence[PlayerSummary]) -> list[tuple[str, str]]:
    """The first measure of each axis, which is the most telling, and every other that is not zero for all.

    A measure that is missing stays, and shows as missing.
    """
    axes: dict[str, dict[str, bool]] = {}
    for player in players:
        for axis, measures in player.axes.items():
            shown = axes.setdefault(axis, {})
            for index, (measure, mean) in enumerate(measures.items()):
                shown[measure] = shown.get(measure) or mean != 0 or not index
    return [(axis, measure) for axis, measures in axes.items() for measure, shown in measures.items() if shown]


def _batches(columns: Sequence[list[str]], room: int) -> Iterator[list[list[str]]]:
    """As many columns at a time as there is room for."""
    batch: list[list[str]] = []
    for column in columns:
        if batch and sum(max(map(cell_len, each)) + 2 for each in (*batch, column)) > room:
            yield batch
            batch = []
        batch.append(column)
    yield batch
