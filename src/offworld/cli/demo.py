"""`offworld demo`"""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the journals in this folder.")] = None,
) -> None:
    """Play every built-in world with its built-in players, then report and compare. Needs no key."""
    from tempfile import TemporaryDirectory

    from offworld.api.playing import demo as demos
    from offworld.cli.progress import with_progress
    from offworld.reports.terminal.report import print_report

    with TemporaryDirectory(prefix="offworld-") as scratch:
        results, comparisons = with_progress(lambda progress: demos.demo(out or Path(scratch), progress))
    if results.remaining:
        raise typer.Exit(1)
    print_report(results.planned)
    for comparison in comparisons:
        print(f"\n{comparison.sentence}")
    print(
        "\nNext, seat a model:\n  offworld run castle --player PROVIDER:MODEL --seeds 1-10 --out runs/first --dry-run"
    )
