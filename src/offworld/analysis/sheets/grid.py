"""Finds the header in a CSV file, and gives the rows under it as text."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from offworld.core.errors import UsageError

_DELIMITERS = ",;\t"
_REQUIRED = {"seed", "score"}


class Line(NamedTuple):
    """`number` counts the file's rows from 1, as a spreadsheet does. `cells` are by their column's lower-case name."""

    path: Path
    number: int
    cells: dict[str, str]

    def error(self, cause: str) -> UsageError:
        return UsageError(f"{self.path}, row {self.number}: {cause}")


class Grid(NamedTuple):
    delimiter: str
    lines: list[Line]


def read_grid(path: Path) -> Grid:
    """Whatever stands above the header is a title. Blank rows and repeats of the header are passed over."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    for delimiter in _DELIMITERS:
        records = enumerate(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1)
        header = None
        # Under the wrong delimiter a quote may never close.
        with suppress(csv.Error):
            named = ((number, _names(cells)) for number, cells in records)
            header = next(((number, names) for number, names in named if _REQUIRED.issubset(names)), None)
        if header:
            try:
                lines = list(_lines(path, *header, records))
            except csv.Error as error:
                raise UsageError(f"Cannot read {path} as CSV: {error}. Look for a quote that is not closed.") from None
            if not lines:
                raise UsageError(f"{path} has a header and no scores under it.")
            return Grid(delimiter, lines)
    raise UsageError(
        f"{path} has no row that names the columns seed and score. Give a CSV file with them, or a run's folder."
    )


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _lines(path: Path, start: int, names: list[str], records: Iterator[tuple[int, list[str]]]) -> Iterator[Line]:
    for name in filter(None, names):
        if names.count(name) > 1:
            raise Line(path, start, {}).error(f"two columns are named {name!r}. Rename or remove one.")
    width = max(index for index, name in enumerate(names, 1) if name)
    for number, record in records:
        cells = [cell.strip() for cell in record]
        if not any(cells) or _names(cells[:width]) == names[:width]:
            continue
        line = Line(path, number, dict(zip(names, cells + [""] * len(names), strict=False)))
        if any(cells[width:]):
            raise line.error(
                f"{cells[-1] or cells[width]!r} lies beyond the header's last column. If it is the end of a number "
                "with a decimal comma, save the file with semicolons."
            )
        if any("\n" in line.cells.get(name, "") for name in ("player", "world", "seat")):
            raise line.error("a name runs over several lines. Look for a quote that is not closed.")
        yield line
