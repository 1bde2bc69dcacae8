"""`offworld run`"""

from typing import Annotated

import typer

from offworld.cli import flags
from offworld.cli.play_flags import PlayFlags, with_play_flags


@with_play_flags
def run(
    play: PlayFlags,
    target: Annotated[str, typer.Argument(metavar="WORLD|EXPERIMENT.toml", help="See `offworld worlds`.")],
    player: Annotated[
        list[str] | None,
        typer.Option(
            metavar="P",
            help="A built-in player, PROVIDER:MODEL, chat:MODEL@URL, py:module:Class, cmd:COMMAND or mcp. "
            "Give it again for more players: each plays the same worlds.",
        ),
    ] = None,
    seats: flags.Seats = None,
    seeds: Annotated[
        str | None, typer.Option("--seeds", "--seed", metavar="SEEDS", help="7, 1-20 or 1,5,9.  [default: 1]")
    ] = None,
) -> None:
    """Play episodes and journal them. Running the same command again resumes."""
    from offworld.cli.orders import read_order
    from offworld.cli.playing import Serving, play_plan, rehearse_plan
    from offworld.reports.terminal import print_summary

    order = read_order(target, play, {"player": player, "seats": seats, "seeds": seeds})
    if play.dry_run:
        rehearse_plan(order.plan, order.out, order.max_cost, play.pilot)
        return
    ending = play_plan(order.plan, order.out, order.jobs, order.max_cost, Serving.of(play), scheduler=play.scheduler)
    if ending.remaining:
        raise typer.Exit(1)
    print_summary(ending.rows)
    print(f"\nMore: offworld report {order.out}")
