"""`offworld stdio`"""

from typing import Annotated

import typer

from offworld.cli import flags


def stdio(
    world: flags.World,
    out: flags.Folder,
    seed: flags.Seed = 1,
    player: Annotated[str, typer.Option(metavar="mcp:LABEL", help="The agent's name in reports.")] = "mcp",
    repeat: Annotated[int, typer.Option(metavar="N", min=1, help="Another episode on the same world.")] = 1,
    opponents: flags.Opponents = None,
    scenario: flags.Scenario = None,
    turns: flags.Turns = None,
    rules: flags.Rules = None,
    arm: flags.Arm = None,
    tasks: flags.Tasks = None,
    rounds: flags.Rounds = None,
    probes: flags.Probes = None,
    split: flags.Split = None,
) -> None:
    """Serve one seat over MCP on standard input and output.

    Starting it again goes on from the same turn.
    """
    from msgspec.structs import replace

    from offworld.core.errors import UsageError
    from offworld.core.keys import current_key
    from offworld.runs.folder import writing
    from offworld.runs.layout import episode_path
    from offworld.runs.planning import Entry, make_plan
    from offworld.runs.toml_files import read_changes
    from offworld.server.stdio import serve_stdio
    from offworld.server.tokens import Tickets

    options = flags.given(
        scenario=scenario, turns=turns, arm=arm, tasks=tasks, rounds=rounds, probes=probes, split=split
    )
    entry = Entry(world, seed, player, opponents=opponents, deadline=0, rules=read_changes(rules), **options)
    header = replace(next(make_plan([entry], {}, current_key()).episodes()), repeat=repeat)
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
