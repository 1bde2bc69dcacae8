"""`offworld stdio`"""

from typing import Annotated

import typer

from offworld.cli import flags


def stdio(
    context: typer.Context,
    world: flags.World,
    out: flags.Folder,
    seed: flags.Seed = 1,
    player: Annotated[str, typer.Option(metavar="mcp:LABEL", help="The agent's name in reports.")] = "mcp",
    repeat: Annotated[int, typer.Option(metavar="N", min=1, help="Another episode on the same seed.")] = 1,
    opponents: flags.Opponents = None,
) -> None:
    """Serve one seat over MCP on standard input and output.

    Starting it again goes on from the same turn.
    """
    from offworld.api.playing.serving import serve_one_seat

    if not serve_one_seat(world, out, repeat, seeds=seed, player=player, opponents=opponents, **context.obj):
        raise typer.Exit(1)
