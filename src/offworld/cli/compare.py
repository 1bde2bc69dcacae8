"""`offworld compare`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offworld.cli import flags
from offworld.cli.collection import without_collection
from offworld.core.errors import UsageError, unknown

if TYPE_CHECKING:
    from offworld.analysis.compare import Comparison

_LABEL_HELP = "The player to take as {0}. If its path holds only one player, the name to show for it."
_ARM_HELP = "Alien worlds: the arm to take as {0}."


@without_collection()
def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="A run's folder, one journal, or a CSV file of scores.")],
    b: Annotated[Path | None, typer.Argument(metavar="B", help="Another. Leave it out if A holds both.")] = None,
    label_a: Annotated[str | None, typer.Option(metavar="NAME", help=_LABEL_HELP.format("A"))] = None,
    label_b: Annotated[str | None, typer.Option(metavar="NAME", help=_LABEL_HELP.format("B"))] = None,
    arm_a: Annotated[str | None, typer.Option(metavar="ARM", help=_ARM_HELP.format("A"))] = None,
    arm_b: Annotated[str | None, typer.Option(metavar="ARM", help=_ARM_HELP.format("B"))] = None,
    gain_over: Annotated[
        str | None, typer.Option(metavar="ARM", help="Compare what each gains over its own score in this arm.")
    ] = None,
    within: Annotated[bool, typer.Option("--within", help="Measure how much A differs from itself.")] = False,
    gap: Annotated[
        float | None, typer.Option(metavar="POINTS", help="Count the seeds needed for this gap, not the observed one.")
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="Call the two equivalent if their means are surely this close."),
    ] = None,
    strict: flags.Strict = False,
    score_range: flags.Range = None,
    as_json: flags.Json = False,
) -> None:
    """Say whether player A is better than player B, on the seeds that both played."""
    from offworld.analysis.arms import Pick, choose_sides
    from offworld.analysis.compare import compare_sides
    from offworld.analysis.sources import read_sources, unstarted_in
    from offworld.runs.layout import stored_plan

    for flag, points in (("--gap", gap), ("--margin", margin)):
        if points is not None and not 0 < points < math.inf:
            raise UsageError(f"{flag} must be a number of points above 0, not {points:g}.")
    if within:
        if any((b, label_b, arm_b, gain_over, margin, strict, score_range)):
            raise UsageError("--within is about one player. It takes one path, --label-a, --arm-a, --gap and --json.")
        _show_noise(a, label_a, arm_a, gap, as_json)
        return
    paths = [a] if b is None else [a, b]
    first, *rest = read_sources(paths, score_range)
    plan = None if rest else stored_plan(a)
    picks = Pick(label_a, arm_a), Pick(label_b, arm_b)
    sides = choose_sides(first, rest[0] if rest else None, *picks, list(plan.players) if plan else [], gain_over)
    comparison = compare_sides(*sides, gap=gap, margin=margin, strict=strict, gain_over=gain_over)
    show_comparison(comparison, as_json, unstarted_in(paths))


def show_comparison(comparison: "Comparison", as_json: bool, unstarted: int = 0) -> None:
    from offworld.reports.comparison import print_comparison
    from offworld.reports.documents import comparison_json

    if as_json:
        typer.echo(comparison_json(comparison, unstarted))
    else:
        print_comparison(comparison, unstarted)


def _show_noise(path: Path, player: str | None, arm: str | None, gap: float | None, as_json: bool) -> None:
    from offworld.analysis.arms import in_arm
    from offworld.analysis.noise import noise_of
    from offworld.analysis.sources import read_sources
    from offworld.core.redaction import player_meant
    from offworld.reports.documents import noise_json
    from offworld.reports.noise import print_noise

    rows = in_arm(read_sources([path])[0], arm).rows
    if (label := player) is not None:
        players = dict.fromkeys(row.player for row in rows)
        if (player := player_meant(label, players)) is None:
            raise unknown("player", label, players)
    noises = noise_of([row for row in rows if player in (None, row.player)], gap)
    if as_json:
        typer.echo(noise_json(noises))
    else:
        print_noise(noises)
