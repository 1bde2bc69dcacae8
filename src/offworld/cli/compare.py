"""`offworld compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offworld.cli import flags
from offworld.cli.notices import note_tournaments
from offworld.core.collection import without_collection
from offworld.core.errors import UsageError

if TYPE_CHECKING:
    from offworld.analysis.compare.verdict import Comparison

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
    margin: flags.Margin = None,
    fail_if: flags.FailIf = None,
    strict: flags.Strict = False,
    score_range: flags.Range = None,
    as_json: flags.Json = False,
) -> None:
    """Say whether player A is better than player B, on the seeds that both played."""
    import offworld
    from offworld.reports.documents import noise_json
    from offworld.reports.terminal.noise import print_noise

    if not within:
        note_tournaments([a, b])
        sides = {"label_a": label_a, "label_b": label_b, "arm_a": arm_a, "arm_b": arm_b, "gain_over": gain_over}
        stated = flags.parse_range(score_range)
        comparison = offworld.compare(
            a, b, **sides, gap=gap, margin=margin, strict=strict, score_range=stated, fail_if=fail_if
        )
        show_comparison(comparison, as_json)
        return
    if any((b, label_b, arm_b, gain_over, margin, strict, score_range, fail_if)):
        raise UsageError("--within is about one player. It takes one path, --label-a, --arm-a, --gap and --json.")
    noises = offworld.noise(a, player=label_a, arm=arm_a, gap=gap)
    if as_json:
        typer.echo(noise_json(noises))
    else:
        print_noise(noises)


def show_comparison(comparison: "Comparison", as_json: bool) -> None:
    """Exits with 1 if its gate has failed."""
    from offworld.reports import documents
    from offworld.reports.terminal.comparison import print_comparison

    if as_json:
        typer.echo(documents.as_json(comparison))
    else:
        print_comparison(comparison)
    if comparison.gate and not comparison.gate.passed:
        raise typer.Exit(1)
