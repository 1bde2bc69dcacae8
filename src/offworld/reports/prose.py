"""Sentences and tables that are written once, for a terminal and for a web page alike."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol


class Writer(Protocol):
    """A table has a name and then numbers on each row. `style` is `bold` or `dim`."""

    def blank(self) -> None: ...

    def headline(self, text: str) -> None: ...

    def say(self, text: str, *, style: str = "", bullet: str = "") -> None: ...

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None: ...


class Block(NamedTuple):
    """A list has its items as `rows` of one cell, and a table has its header as the first."""

    kind: Literal["headline", "paragraph", "list", "table"]
    text: str = ""
    style: str = ""
    rows: Sequence[Sequence[str]] = ()


class Prose:
    """Keeps what is written, for a template to lay out."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []

    def blank(self) -> None:
        """A page's stylesheet sets its spacing."""

    def headline(self, text: str) -> None:
        self.blocks.append(Block("headline", text))

    def say(self, text: str, *, style: str = "", bullet: str = "") -> None:
        if not bullet:
            self.blocks.append(Block("paragraph", text, style))
            return
        earlier = self.blocks.pop().rows if self.blocks and self.blocks[-1].kind == "list" else ()
        self.blocks.append(Block("list", rows=[*earlier, [text]]))

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.blocks.append(Block("table", rows=[header, *rows]))
