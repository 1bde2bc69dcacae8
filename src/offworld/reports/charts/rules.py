"""Which altered rules each player found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from offworld.analysis.results.averages import finished
from offworld.analysis.results.learning import shares_found
from offworld.analysis.results.rows import Row
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import INK, MUTED, RULE, Looks, shortened
from offworld.reports.charts.parts import name_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_COLUMNS = 26
# A catalogue can hold hundreds, most of them altered in a world or two.
_MOST_RULES = 2 * _MOST_COLUMNS
_CELL_AREA = 110
_LETTER_INCHES = 0.06


def rules_chart(rows: Mapping[str, Sequence[Row]], looks: Looks) -> Chart | None:
    """`rows` holds each player's episodes."""
    shares = {player: found for player, own in rows.items() if (found := shares_found(own))}
    need: Counter[str] = Counter()
    keystones = set()
    for rule in (rule for own in rows.values() for row in finished(own) for rule in row.rules or ()):
        need[rule.id] += rule.needed_by
        if rule.keystone:
            keystones.add(rule.id)
    if not need:
        return None
    rules = [rule for rule, _ in need.most_common(_MOST_RULES)]
    columns = -(-len(rules) // -(-len(rules) // _MOST_COLUMNS))
    bands = [rules[start : start + columns] for start in range(0, len(rules), columns)]

    def draw(figure: Figure) -> None:
        for axes, band in zip(figure.subplots(len(bands), squeeze=False).flat, bands, strict=True):
            for y, (player, found) in enumerate(shares.items()):
                met = {x: found[rule] for x, rule in enumerate(band) if rule in found}
                areas = [_CELL_AREA * share for share in met.values()]
                for area, colour in ((_CELL_AREA, RULE), (areas, looks[player].colour)):
                    axes.scatter(list(met), [y] * len(met), area, colour, marker="s", linewidths=0)
            name_rows(axes, [looks[player].label for player in shares])
            axes.set_xticks(range(len(band)), map(shortened, band), rotation=90, size=6.8)
            axes.set_xlim(-0.6, _MOST_COLUMNS - 0.4)
            for label, rule in zip(axes.get_xticklabels(), band, strict=True):
                label.set(color=INK if rule in keystones else MUTED, weight="bold" if rule in keystones else "normal")

    caption = (
        "A square fills with the share of trajectories that reported the rule rightly at the end, on the seeds where "
        "it was altered. Rules that most tasks need come first, and bold ones are keystones of some seed."
    )
    if len(need) > len(rules):
        caption += f" {len(need) - len(rules):,} less needed rules are not shown."
    longest = max(len(shortened(rule)) for rule in rules)
    return Chart(
        "rules", "Rules found", caption, len(bands) * (0.2 * len(shares) + 0.25 + _LETTER_INCHES * longest), draw
    )
