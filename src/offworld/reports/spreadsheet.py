"""Episodes as CSV, a row for each evaluated seat."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from offworld.analysis.results.averages import measures_in
from offworld.analysis.results.rows import Row
from offworld.analysis.sheets.rows import RANGE_COLUMNS
from offworld.analysis.wording import printable
from offworld.core.seat import Usage
from offworld.planning.seed_history import Place
from offworld.reports.files import writing_report

_NESTED = ("usage", "options", "axes", "curves", "milestones", "rules", "score_range", "place")
# Where commas are decimal marks, a spreadsheet also starts a new cell after a semicolon.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[=+\-@])""")


def write_csv(rows: Sequence[Row], path: Path) -> None:
    """Raises `UsageError` if the file cannot be written."""
    with writing_report(path, "csv") as draft:
        write_rows(rows, draft)


def write_rows(rows: Sequence[Row], draft: Path) -> None:
    columns, values = tabulated(rows)
    with draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, columns))
        writer.writerows(map(_cell, line) for line in values)


def tabulated(rows: Sequence[Row]) -> tuple[list[str], Iterator[list[object]]]:
    """The columns, and each row's values. Nested fields become columns such as `usage.reasoning`."""
    columns = [
        *(field for field in Row.__struct_fields__ if field not in _NESTED),
        *RANGE_COLUMNS,
        *(f"place.{field}" for field in Place.__struct_fields__),
        *(f"usage.{kind}" for kind in Usage.__struct_fields__),
        *dict.fromkeys(f"options.{name}" for row in rows for name in row.options),
        *sorted({f"M{milestone}" for row in rows for milestone in row.milestones or ()}),
        *(f"{axis}.{measure}" for axis, measure in measures_in(rows)),
    ]
    return columns, ([flat.get(column) for column in columns] for flat in map(_flatten, rows))


def _flatten(row: Row) -> dict[str, object]:
    return {
        **msgspec.structs.asdict(row),
        **dict(zip(RANGE_COLUMNS, row.score_range or (), strict=False)),
        **{f"place.{field}": getattr(row.place, field, None) for field in Place.__struct_fields__},
        **{f"usage.{kind}": count for kind, count in msgspec.structs.asdict(row.usage).items()},
        **{f"options.{name}": value for name, value in row.options.items()},
        **{f"M{milestone}": percent for milestone, percent in (row.milestones or {}).items()},
        **{f"{axis}.{measure}": value for axis, measures in row.axes.items() for measure, value in measures.items()},
    }


def _cell(value: object) -> object:
    """Numbers stay numbers. An apostrophe goes before text that a spreadsheet would run as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, int | float):
        return value
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return _FORMULA_START.sub(r"\1'", printable(text))
