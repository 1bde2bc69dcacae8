"""The reply of the `map` tool."""

from collections.abc import Mapping

from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.observation import structure_lines
from offworld.worlds.castle.text.pages import listed

_LEGEND = (
    "? unexplored, ~ river, + free and in reach, . free, f food, w wood, s stone, o ore, "
    "H your headquarters, # your structure, a digit a structure of that colony"
)

_LETTERS = {
    "farm": "F", "well": "W", "lumber_camp": "L", "quarry": "Q", "mine": "M", "workshop": "T", "market": "K",
    "house": "U", "warehouse": "S",
}  # fmt: skip


def known_map(view: View) -> list[str]:
    size, chart, sites = view.scenario.size, view.chart, view.sites
    lines = [
        f"Map of {view.id}, {size} by {size}; x runs across and y down.",
        _LEGEND + ", x a rival's home land" * bool(view.rules.home_range),
    ]
    letters = {}
    if view.rules.neighbours:
        letters = {each.cell: _LETTERS.get(each.kind, "#") for each in view.estate.structures.values()}
        lines.append(f"Yours: {', '.join(f'{letter} {kind}' for kind, letter in _LETTERS.items())}")
    lines.append("   " + " ".join(f"{x:>2}" for x in range(size)))
    for y in range(size):
        lines.append(f"{y:>2}  " + "  ".join(_symbol(view, sites, letters, y * size + x) for x in range(size)))
    lines.append("Below, (tN) marks what is out of sight and was last seen on turn N.")
    for resource, cells in chart.deposits.items():
        deposits = [f"{view.grid.name(cell)}={chart.amounts[cell]}{_age(view, cell)}" for cell in cells_in(cells)]
        lines += listed(resource, deposits, " ")
    for rival in view.rivals:
        structures = [
            f"{seen.kind} {view.grid.name(cell)}{f' {seen.state}' * (seen.state != 'standing')}{_age(view, cell)}"
            for cell, seen in sorted(chart.structures.items())
            if seen.owner == rival
        ]
        lines += listed(rival, structures)
    return [*lines, *structure_lines(view)] if view.rules.queueing else lines


def _symbol(view: View, sites: int, letters: Mapping[int, str], cell: int) -> str:
    chart = view.chart
    if view.estate.cells >> cell & 1:
        return "H" if cell == view.home else letters.get(cell, "#")
    if not chart.known >> cell & 1:
        return "?"
    if cell in chart.structures:
        return chart.structures[cell].owner[-1]
    if resource := chart.resource_at(cell):
        return "~" if resource == "water" else resource[0]
    if chart.taken >> cell & 1:
        return "x"
    return "+" if sites >> cell & 1 else "."


def _age(view: View, cell: int) -> str:
    turn = view.chart.last_seen(cell)
    return "" if turn is None else f"(t{turn})"
