"""`offworld report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from offworld.cli.collection import without_collection

if TYPE_CHECKING:
    from offworld.reports.html.contents import Report
    from offworld.runs.results import Run

ChartFormat = Literal["svg", "png"]


@without_collection()
def report(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A run's folder, or one journal.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the summaries and every episode as JSON.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a row for each episode to this file.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one self-contained page to send to a colleague.")
    ] = None,
    charts: Annotated[Path | None, typer.Option(metavar="DIR", help="Also save each chart in this folder.")] = None,
    chart_format: Annotated[ChartFormat | None, typer.Option(help="The format of --charts.  [default: svg]")] = None,
    skill: Annotated[
        bool, typer.Option("--skill", help="First play the reference episodes that the scores lack for their skill.")
    ] = False,
    unredacted: Annotated[
        bool, typer.Option("--unredacted", help="Keep paths, secrets and private rules in --json and --csv.")
    ] = False,
) -> None:
    """Show each player's score with its interval, its cost and its axes."""
    from offworld.core.errors import UsageError
    from offworld.reports.documents import report_json
    from offworld.reports.redaction import json_rows, sheet_rows
    from offworld.reports.spreadsheet import write_csv
    from offworld.reports.terminal import print_report
    from offworld.runs.results import noted, read_run

    if chart_format and charts is None:
        raise UsageError("--chart-format is the format of saved charts. Add --charts DIR.")
    if skill:
        _add_references(path)
    run = noted(read_run(path))
    rows, not_started = run.rows, run.unstarted
    if csv is not None:
        write_csv(rows if unredacted else sheet_rows(rows), csv)
        typer.echo(f"Wrote {csv}", err=True)
    if html is not None or charts is not None:
        _share(_contents(run), html, charts, chart_format or "svg")
    if as_json:
        typer.echo(report_json(rows if unredacted else json_rows(rows), not_started))
    else:
        print_report(rows, not_started)


def _add_references(path: Path) -> None:
    from offworld.cli.references import play_references
    from offworld.runs.inventory import take_inventory
    from offworld.runs.layout import journal_paths
    from offworld.runs.results import missing_references

    if play_references(missing_references(path, take_inventory(journal_paths(path)).summaries)):
        raise typer.Exit(1)


def _contents(run: "Run") -> "Report":
    from offworld.reports.html.contents import report_of

    return report_of(run.rows, list(run.headers.values()), run.unstarted, list(run.plan.players) if run.plan else [])


def _share(contents: "Report", html: Path | None, charts: Path | None, kind: ChartFormat) -> None:
    from offworld.analysis.wording import counted
    from offworld.reports.charts.files import save_charts
    from offworld.reports.html.render import write_page

    if html is not None:
        write_page(contents, html)
        typer.echo(f"Wrote {html}", err=True)
    if charts is not None:
        saved = save_charts(contents.charts(), charts, kind)
        typer.echo(f"Wrote {counted(len(saved), 'chart')} to {charts}", err=True)
