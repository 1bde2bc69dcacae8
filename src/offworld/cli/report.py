"""`offworld report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A run's folder, or one journal.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the summaries and every episode as JSON.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a row for each episode to this file.")
    ] = None,
) -> None:
    """Show each player's score with its interval, its cost and its axes."""
    from offworld.reports.documents import report_json
    from offworld.reports.spreadsheet import write_csv
    from offworld.reports.terminal import print_report
    from offworld.runs.results import read_rows, unstarted

    rows = read_rows(path)
    if csv is not None:
        write_csv(rows, csv)
        typer.echo(f"Wrote {csv}", err=True)
    if as_json:
        typer.echo(report_json(rows, unstarted(path)))
    else:
        print_report(rows, unstarted(path))
