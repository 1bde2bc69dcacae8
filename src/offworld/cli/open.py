"""`offworld open`"""

from typing import Annotated

import typer

from offworld.cli import flags


def open_table(
    context: typer.Context,
    world: flags.World,
    out: flags.Folder,
    seed: flags.Seed = 1,
    seats: flags.Seats = None,
    player: Annotated[
        str | None, typer.Option(metavar="mcp:LABEL", help="One outside seat against the opponents.  [default: mcp]")
    ] = None,
    opponents: flags.Opponents = None,
    deadline: flags.Deadline = None,
    thinking_budget: flags.ThinkingBudget = None,
    as_json: flags.Json = False,
) -> None:
    """Open a table on the server that serves a folder."""
    import json

    from offworld import worlds
    from offworld.cli.messages import printable
    from offworld.planning.spec import with_files
    from offworld.players.invitation import Invitation
    from offworld.server.client import ask_server
    from offworld.server.directions import directions
    from offworld.server.seat_files import SeatFiles

    entry = {
        "world": world,
        "seeds": seed,
        "seats": seats,
        "player": player or (None if seats else "mcp"),
        "opponents": opponents,
        **with_files(worlds.load(world), context.obj),
        "deadline": deadline,
        "thinking_budget": thinking_budget,
    }
    opened = ask_server(out, "/api/tables", flags.given(**entry))
    invitations = [Invitation(**seat) for seat in opened["seats"]]
    saved = [SeatFiles(out).write(opened["table"], each) for each in invitations]
    if as_json:
        opened["seats"] = [seat | files for seat, files in zip(opened["seats"], saved, strict=True)]
        print(json.dumps(opened, indent=2, default=str))
        return
    print(f"Table {opened['table']} is open.")
    if seats and "," not in seats:
        print(
            "Nobody else sits at it. To meet the world's opponents, name the player with --player instead of --seats."
        )
    for invitation, files in zip(invitations, saved, strict=True):
        print(printable(f"\n{directions(invitation, files)}"))
