"""`offworld duel`"""

from typing import Annotated

import typer

from offworld.cli import flags
from offworld.cli.compare import show_comparison
from offworld.cli.play_flags import PlayFlags, with_play_flags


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
    as_json: flags.Json = False,
) -> None:
    """Play two players on the same seeds until the verdict is in. Running the same command again resumes."""
    from offworld.analysis.compare import NothingToPair, compare_sides
    from offworld.cli.duelling import DuelBlocked, DuelUmpire, read_duel
    from offworld.cli.messages import say
    from offworld.cli.playing import Serving, play_plan, rehearse_plan

    order = read_duel(target, play, (a, b), seeds, max_worlds, strict)
    if play.dry_run:
        rehearse_plan(order.plan, order.out, order.max_cost, play.pilot)
        return
    umpire = DuelUmpire(order.plan, order.out)
    try:
        ending = play_plan(order.plan, order.out, order.jobs, order.max_cost, Serving.of(play), umpire, play.scheduler)
        ended = not ending.remaining
    except DuelBlocked as blocked:
        say(str(blocked))
        ended = False
    try:
        show_comparison(compare_sides(*umpire.sides()), as_json)
    except NothingToPair:
        say("Both players have yet to finish the first seed, so there is nothing to compare.")
        raise typer.Exit(1) from None
    if not ended:
        raise typer.Exit(1)
    if not umpire.decided:
        say("The limit of seeds is reached. A higher --max-worlds plays on, and the verdict stays valid.")
