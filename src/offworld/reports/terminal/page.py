"""Prose and tables on standard output. All that passes through is text, never markup, and none of it is cut off."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from offworld.analysis.wording import printable

_WIDEST = 100
_GUTTER = "  "
_NARROWEST_NAMES = 6


class Page:
    def __init__(self) -> None:
        self._console = Console()
        self.width = min(self._console.width, _WIDEST)

    def blank(self) -> None:
        self._console.print()

    def headline(self, text: str) -> None:
        """In a pipe it stays on one line, so that `head -1` quotes all of it."""
        if self._console.is_terminal:
            self.say(text, style="bold")
        else:
            self._line(printable(text))

    def say(self, text: str, *, style: str = "", bullet: str = "") -> None:
        lines = textwrap.wrap(
            printable(text),
            self.width,
            initial_indent=bullet,
            subsequent_indent=" " * len(bullet),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in lines:
            self._line(line, style)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """A name and then numbers on each row. A name with no room beside its numbers gets a line above them.

        rich's own table makes room by folding or cropping cells, and a cropped number is a wrong number.
        """
        cells = [[printable(cell) for cell in row] for row in (header, *rows)]
        _, *widths = (max(map(cell_len, column)) for column in zip(*cells, strict=True))
        room = max(self.width - sum(widths) - len(_GUTTER) * len(widths), _NARROWEST_NAMES)
        name_width = max((cell_len(name) for name, *_ in cells if cell_len(name) <= room), default=room)
        for index, (name, *numbers) in enumerate(cells):
            style = "" if index else "bold"
            if cell_len(name) > name_width:
                self._line(name, style)
                name = ""
            aligned = (_padding(cell, width) + cell for cell, width in zip(numbers, widths, strict=True))
            self._line(_GUTTER.join([name + _padding(name, name_width), *aligned]).rstrip(), style)

    def _line(self, text: str, style: str = "") -> None:
        self._console.print(Text(text, style), soft_wrap=True)


def _padding(cell: str, width: int) -> str:
    return " " * (width - cell_len(cell))
