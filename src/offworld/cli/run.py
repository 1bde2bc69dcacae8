"""`offworld run`"""

from typing import TYPE_CHECKING, Annotated

import typer

from offworld.cli import flags
from offworld.cli.play_flags import PlayFlags, with_play_flags

if TYPE_CHECKING:
    from offworld.api.playing.estimates import Estimate


@with_play_flags
def run(
    play: PlayFlags,
    target: Annotated[str, typer.Argument(metavar="WORLD|EXPERIMENT.toml", help="See `offworld worlds`.")],
    player: Annotated[
        list[str] | None,
        typer.Option(
            metavar="P",
            help="A built-in player, PROVIDER:MODEL, chat:MODEL@URL, py:module:Class, cmd:COMMAND or mcp. "
            "Give it again for more players: each plays the same seeds.",
        ),
    ] = None,
    seats: flags.Seats = None,
    seeds: Annotated[
        str | None, typer.Option("--seeds", "--seed", metavar="SEEDS", help="7, 1-20 or 1,5,9.  [default: 1]")
    ] = None,
) -> None:
    """Play episodes and journal them. Running the same command again resumes."""
    import offworld
    from offworld.cli.progress import with_progress
    from offworld.reports.terminal.report import print_summary

    terms = play.terms()
    terms |= {"seats": seats, "seeds": seeds}
    if play.dry_run:
        show_estimate(offworld.estimate(target, player, pilot=play.pilot, **terms), play.as_json)
        return
    results = with_progress(lambda progress: offworld.run(target, player, progress=progress, **terms))
    if play.as_json:
        print(results.to_json())
    elif not results.remaining:
        print_summary(results.planned)
        print(f"\nMore: offworld report {results.path}")
    if results.remaining:
        raise typer.Exit(1)


def show_estimate(estimate: "Estimate", as_json: bool) -> None:
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say_all
    from offworld.reports import documents
    from offworld.reports.terminal.forecast import print_detectable, print_forecast

    say_all(estimate.notes)
    if as_json:
        print(documents.as_json(estimate))
        return
    print(f"{counted(estimate.episodes, 'episode')} to play, and {estimate.finished:,} finished in {estimate.out}.")
    print_forecast(estimate.players, estimate.spent, estimate.max_cost)
    print_detectable(estimate.detectable)
