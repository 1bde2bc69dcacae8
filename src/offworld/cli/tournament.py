"""`offworld tournament`"""

from typing import Annotated

import typer

from offworld.cli.play_flags import PlayFlags, with_play_flags
from offworld.cli.run import show_estimate
from offworld.core.errors import UsageError


@with_play_flags
def tournament(
    play: PlayFlags,
    target: Annotated[
        str, typer.Argument(metavar="WORLD|EXPERIMENT.toml", help="A world, or a file with one [[runs]] table.")
    ],
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="P", help="A player, as `run` takes it or the file names it. Give it once for each."),
    ] = None,
    seeds: Annotated[
        str | None,
        typer.Option("--seeds", "--seed", metavar="SEEDS", help="Each has a match for each player.  [default: 1-20]"),
    ] = None,
    table_size: Annotated[
        int | None,
        typer.Option(metavar="N", min=2, help="Seats in a match.  [default: the world's usual, or all the players]"),
    ] = None,
) -> None:
    """Rate players in shared matches, and show who lied to whom. Running the same command again resumes."""
    import offworld
    from offworld.analysis.tournament.matches import balance_of
    from offworld.api.playing.estimates import estimate_job
    from offworld.api.playing.tournaments import tournament_job
    from offworld.cli.messages import say
    from offworld.cli.progress import with_progress
    from offworld.reports.documents import as_json
    from offworld.reports.terminal.tournament import balance_sentence, print_tournament

    if play.pilot:
        raise UsageError("--pilot plans a comparison of two players, and does not go with a tournament.")
    terms = play.terms()
    if play.dry_run:
        job = tournament_job(target, player, seeds, table_size, terms)
        say(balance_sentence(balance_of(job.plan, len(job.plan.series))))
        show_estimate(estimate_job(job, None), play.as_json)
        return
    terms |= {"seeds": seeds, "table_size": table_size}
    result = with_progress(lambda progress: offworld.tournament(target, player, progress=progress, **terms))
    if play.as_json:
        print(as_json(result))
    else:
        print_tournament(result)
    if result.remaining:
        raise typer.Exit(1)
