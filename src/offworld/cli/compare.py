"""`offworld compare`."""

import math
from pathlib import Path
from typing import Annotated

import typer

_LABEL_HELP = "The player to take as {0}. If its path holds only one player, the name to show for it."


def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="A run's folder, or one journal.")],
    b: Annotated[Path | None, typer.Argument(metavar="B", help="Another. Leave it out if A holds both.")] = None,
    label_a: Annotated[str | None, typer.Option(metavar="NAME", help=_LABEL_HELP.format("A"))] = None,
    label_b: Annotated[str | None, typer.Option(metavar="NAME", help=_LABEL_HELP.format("B"))] = None,
    gap: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Count the worlds needed for this gap, not the observed one.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Call the two equivalent if they are surely this close.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
) -> None:
    """Say whether player A is better than player B, on the worlds that both played."""
    from offworld.analysis.compare import compare_sides
    from offworld.analysis.sides import Source, sides_across, sides_within
    from offworld.core.errors import UsageError
    from offworld.reports.comparison import print_comparison
    from offworld.reports.documents import comparison_json
    from offworld.runs.layout import stored_plan
    from offworld.runs.results import read_rows, unstarted

    for flag, points in (("--gap", gap), ("--margin", margin)):
        if points is not None and not 0 < points < math.inf:
            raise UsageError(f"{flag} must be a number of points above 0, not {points:g}.")
    first = Source(str(a), read_rows(a))
    not_started = unstarted(a)
    if b is None:
        plan = stored_plan(a)
        sides = sides_within(first, label_a, label_b, order=list(plan.players) if plan else [])
    elif b.resolve() == a.resolve():
        # A shared match is known by its journal's path, which two spellings of one folder would disguise.
        sides = sides_across(first, first, label_a, label_b)
    else:
        sides = sides_across(first, Source(str(b), read_rows(b)), label_a, label_b)
        not_started += unstarted(b)
    comparison = compare_sides(*sides, gap=gap, margin=margin)
    if as_json:
        typer.echo(comparison_json(comparison, not_started))
    else:
        print_comparison(comparison, not_started)
