"""`offworld report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from offworld.core.collection import without_collection

if TYPE_CHECKING:
    from offworld.api.reading.loading import Results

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
    dealings: Annotated[
        bool, typer.Option("--dealings", help="List each trade, pact, statement and raid in place of the scores.")
    ] = False,
    unredacted: Annotated[
        bool, typer.Option("--unredacted", help="Keep paths, secrets and private rules in --json and --csv.")
    ] = False,
) -> None:
    """Show each player's score with its interval, its cost and its axes."""
    import offworld
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say, say_all
    from offworld.core.errors import UsageError
    from offworld.reports.terminal.report import print_report

    if chart_format and charts is None:
        raise UsageError("--chart-format is the format of saved charts. Add --charts DIR.")
    if path.suffix.lower() == ".csv":
        raise UsageError(f"{path} is no journal. `offworld compare` and `offworld rank` read scores from CSV.")
    if skill:
        _add_skill(path)
    results = offworld.load(path)
    say_all(results.notes)
    if csv is not None:
        results.write_csv(csv, redacted=not unredacted)
        say(f"Wrote {csv}")
    if html is not None:
        results.write_html(html)
        say(f"Wrote {html}")
    if charts is not None:
        say(f"Wrote {counted(len(results.write_charts(charts, chart_format or 'svg')), 'chart')} to {charts}")
    if dealings:
        _print_dealings(results, as_json, unredacted)
    elif as_json:
        typer.echo(results.to_json(redacted=not unredacted))
    elif results.tournament:
        from offworld.reports.terminal.tournament import print_tournament

        print_tournament(results.tournament, in_full=True)
    else:
        print_report(results.episodes, results.unstarted)


def _print_dealings(results: "Results", as_json: bool, unredacted: bool) -> None:
    from offworld.core.errors import UsageError
    from offworld.reports.terminal.dealings import print_accounts

    if not results.accounts:
        raise UsageError(f"{results.path} holds no episode of a world with dealings, such as castle.")
    if as_json:
        typer.echo(results.accounts_json(redacted=not unredacted))
    else:
        print_accounts(results.accounts)
    if any(account.missing for account in results.accounts):
        raise typer.Exit(1)


def _add_skill(path: Path) -> None:
    from offworld.api.playing.play import add_skill
    from offworld.cli.progress import with_progress

    if with_progress(lambda progress: add_skill(path, progress)):
        raise typer.Exit(1)
