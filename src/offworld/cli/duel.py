"""`offworld duel`"""

from typing import Annotated

import typer

from offworld.cli import flags
from offworld.cli.compare import show_comparison
from offworld.cli.play_flags import PlayFlags, with_play_flags
from offworld.cli.run import show_estimate


@with_play_flags
def duel(
    play: PlayFlags,
    target: Annotated[
        str, typer.Argument(metavar="WORLD|EXPERIMENT.toml", help="A world, or a file with one [[runs]] table.")
    ],
    a: Annotated[str, typer.Argument(metavar="A", help="A player, as `run --player` takes it or the file names it.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The other.")],
    max_worlds: Annotated[
        int | None,
        typer.Option(metavar="N", min=2, help="End undecided after N seeds.  [default: 100, or all of --seeds]"),
    ] = None,
    seeds: Annotated[
        str | None,
        typer.Option("--seeds", "--seed", metavar="SEEDS", help="The seeds, in order.  [default: from 1 up]"),
    ] = None,
    strict: flags.Strict = False,
    margin: flags.Margin = None,
    fail_if: flags.FailIf = None,
) -> None:
    """Play two players on the same seeds until the verdict is in. Running the same command again resumes."""
    import offworld
    from offworld.api.playing.duels import duel_job
    from offworld.api.playing.estimates import estimate_job
    from offworld.cli.messages import say
    from offworld.cli.progress import with_progress

    terms = play.terms()
    if play.dry_run:
        job = duel_job(target, a, b, seeds, max_worlds, strict, terms)
        show_estimate(estimate_job(job, play.pilot), play.as_json)
        return
    terms |= {"seeds": seeds, "max_worlds": max_worlds, "strict": strict, "margin": margin, "fail_if": fail_if}
    result = with_progress(lambda progress: offworld.duel(target, a, b, progress=progress, **terms))
    show_comparison(result, play.as_json)
    if not result.ended:
        raise typer.Exit(1)
    if result.verdict == "undecided":
        say("The limit of seeds is reached. A higher --max-worlds plays on, and the verdict stays valid.")
