"""`offworld stdio`"""

from pathlib import Path
from typing import Annotated

import typer

from offworld.cli import flags


def stdio(
    context: typer.Context,
    world: flags.World,
    out: flags.Folder,
    seed: flags.Seed = 1,
    player: Annotated[str, typer.Option(metavar="mcp:LABEL", help="The agent's name in reports.")] = "mcp",
    repeat: Annotated[int, typer.Option(metavar="N", min=1, help="Another episode on the same world.")] = 1,
    opponents: flags.Opponents = None,
) -> None:
    """Serve one seat over MCP on standard input and output.

    Starting it again goes on from the same turn.
    """
    from msgspec.structs import replace

    from offworld.core.errors import UsageError
    from offworld.core.keys import current_key
    from offworld.runs.folder import writing
    from offworld.runs.layout import episode_path
    from offworld.runs.planning import make_plan
    from offworld.runs.spec import parse_run_spec
    from offworld.server.stdio import serve_stdio
    from offworld.server.tokens import Tickets

    table = {"world": world, "seeds": seed, "player": player, "opponents": opponents, "deadline": 0} | context.obj
    plan = make_plan([parse_run_spec(table, "The flags", Path())], {}, current_key(), out)
    header = replace(next(plan.episodes()), repeat=repeat)
    if any(
        each.spec.kind != ("invited" if each.evaluated else "bot") or each.spec.is_human
        for each in header.seats.values()
    ):
        raise UsageError("stdio seats mcp or mcp:LABEL against built-in players. For other tables, use `offworld run`.")
    path = episode_path(out, header)
    with writing(out):
        path.parent.mkdir(parents=True, exist_ok=True)
    Tickets(out).revoke_orphans()
    if not serve_stdio(path, header):
        raise typer.Exit(1)
