"""The scores of a run as one table, for a notebook or a Python prompt."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from offworld.analysis.results.summary import Summary
from offworld.analysis.wording import counted, printable
from offworld.reports.numbers import dollars, number

_HEADER = ("conditions", "player", "seeds", "score", "floor", "skill", "unscored", "dollars")


class ScoreTable(NamedTuple):
    rows: list[tuple[str, ...]]
    caption: str

    @property
    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows)
        return "\n".join([*lines, self.caption]).rstrip()

    @property
    def html(self) -> str:
        def line(row: Sequence[str], tag: str) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in row)}</tr>"

        header, *body = self.rows
        caption = f"<caption>{escape(self.caption)}</caption>" * bool(self.caption)
        cells = "".join(line(row, "td") for row in body)
        return f"<table>{caption}<thead>{line(header, 'th')}</thead><tbody>{cells}</tbody></table>"


def score_table(summaries: Sequence[Summary], unstarted: int) -> ScoreTable:
    rows = [
        (
            summary.conditions.title,
            printable(each.player),
            str(each.worlds),
            *map(number, (each.score, each.floor, each.skill)),
            str(each.unfinished + each.faulted),
            dollars(each.cost.dollars),
        )
        for summary in summaries
        for each in summary.players
    ]
    return ScoreTable([_HEADER, *rows], f"{counted(unstarted, 'planned episode')} not started." * bool(unstarted))
