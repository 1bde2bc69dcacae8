"""Reads a column of numbers, whose decimal mark has to be worked out from the column as a whole."""

import math
import re
from collections.abc import Sequence

from offworld.analysis.sheets.grid import Line

_PLAIN = str.maketrans({"\N{MINUS SIGN}": "-", "\N{NO-BREAK SPACE}": " ", "\N{NARROW NO-BREAK SPACE}": " "})
_MARKS = {".": "point", ",": "comma"}
_PATTERNS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
# The decimal mark that a spreadsheet pairs with each delimiter.
_USUAL_MARK = {",": ".", ";": ",", "\t": "."}
_LARGEST = 1e15


def read_numbers(lines: Sequence[Line], column: str, delimiter: str) -> list[float | None]:
    """None for an empty cell. Raises `UsageError` for one that is no number, or that could be two."""
    filled = [(line, text) for line in lines if (text := line.cells.get(column, ""))]
    for line, text in filled:
        if text.endswith("%") != filled[0][1].endswith("%"):
            raise line.error(
                f"{column} {text!r} is on another scale than {filled[0][1]!r} above. Use % in all or none."
            )
    readings = [(line, _readings(line, column)) for line, _ in filled]
    mark = _decimal_mark(readings, column, delimiter)
    values = {line.number: own[mark] for line, own in readings}
    return [values.get(line.number) for line in lines]


def read_whole(line: Line, column: str) -> int:
    """A tool that keeps every number as a float writes 7 as 7.0."""
    text = line.cells[column]
    if not (found := re.fullmatch(r"(\d{1,20})(?:[.,]0{1,2})?", text, re.ASCII)):
        raise line.error(f"{column} {text!r} is not a plain whole number, such as 7. Correct or remove the row.")
    return int(found[1])


def _readings(line: Line, column: str) -> dict[str, float]:
    """The cell's value under each decimal mark that makes it a number."""
    text = line.cells[column].translate(_PLAIN).removesuffix("%").strip()
    readings = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", text).replace(mark, "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }
    if not readings or max(map(math.fabs, readings.values())) > _LARGEST:
        raise line.error(
            f"{column} {line.cells[column]!r} is not a usable number. Correct it, or leave the cell empty."
        )
    return readings


def _decimal_mark(readings: Sequence[tuple[Line, dict[str, float]]], column: str, delimiter: str) -> str:
    shown: dict[str, Line] = {}
    for line, own in readings:
        if len(own) == 1:
            (mark,) = own
            shown.setdefault(mark, line)
            if len(shown) > 1:
                other, earlier = next(iter(shown.items()))
                raise line.error(
                    f"{column} {line.cells[column]!r} has a decimal {_MARKS[mark]}, and {earlier.cells[column]!r} in "
                    f"row {earlier.number} a decimal {_MARKS[other]}. Use one of them throughout."
                )
    if shown:
        return next(iter(shown))
    usual = _USUAL_MARK[delimiter]
    doubtful = [(line, own) for line, own in readings if len(set(own.values())) > 1]
    # Among whole numbers, 1,234 may well be one too. Only commas between the cells rule that out for 1.234.
    trusted = delimiter == "," or len(doubtful) == len(readings)
    for line, own in doubtful:
        if not (trusted and usual in line.cells[column]):
            low, high = sorted(own.values(), key=abs)
            raise line.error(
                f"{column} {line.cells[column]!r} could be {low:g} or {high:g}. Write it with no thousands separator, "
                "and with other than three decimals."
            )
    return usual
