"""`offworld tables`, `offworld invite`, `offworld hand-over` and `offworld close`"""

from typing import Annotated

import typer

from offworld.cli import flags

TableId = Annotated[str, typer.Argument(help="The table's id, as `offworld tables` lists it.")]


def tables(out: flags.Folder, as_json: flags.Json = False) -> None:
    """List the tables, whom each waits for, and how far each guest is."""
    import json

    from offworld.cli.messages import printable
    from offworld.server.client import ask_server

    answer = ask_server(out, "/api/tables")
    if as_json:
        print(json.dumps(answer, indent=2))
        return
    for table in answer["tables"]:
        print(f"{table['table']}  {table['world']}, seed {table['seed']}")
        for seat, player in table["players"].items():
            state = "has not joined" if seat in table["absent"] else "to move" if seat in table["waiting"] else ""
            print(printable(f"  {seat}  {player}  {state}").rstrip())
    if not answer["tables"]:
        print("No table is open.")
    for table in answer["paused"]:
        players = ", ".join(f"{seat} {player}" for seat, player in table["players"].items())
        print(printable(f"{table['table']}  {table['world']}, seed {table['seed']}  paused. {table['reason']}"))
        print(printable(f"  {players}"))
    for guest in answer["guests"]:
        print(printable(f"Guest {guest['name']} {guest['standing']}"))


def invite(
    table: TableId,
    seat: Annotated[str, typer.Argument(help="An mcp seat, such as c2.")],
    out: flags.Folder,
    as_json: flags.Json = False,
) -> None:
    """Replace a seat's lost or leaked token, and write its configs again."""
    import json

    from offworld.cli.messages import printable
    from offworld.players.invitation import Invitation
    from offworld.server.client import ask_server
    from offworld.server.directions import directions
    from offworld.server.seat_files import SeatFiles

    answer = ask_server(out, "/api/invitations", {"table": table, "seat": seat})
    invitation = Invitation(**answer)
    files = SeatFiles(out).write(table, invitation)
    print(json.dumps(answer | files, indent=2, default=str) if as_json else printable(directions(invitation, files)))


def hand_over(
    table: TableId,
    seat: Annotated[str, typer.Argument(help="The abandoned seat, such as c2.")],
    out: flags.Folder,
    bot: Annotated[str | None, typer.Option(metavar="P", help="[default: the world's first demo player]")] = None,
) -> None:
    """Give an abandoned seat to a built-in player.

    The others play on, and that seat has no score.
    """
    from offworld.server.client import ask_server

    answer = ask_server(out, "/api/handovers", {"table": table, "seat": seat, "bot": bot})
    print(f"{answer['bot']} plays on in seat {seat}, which will have no score.")


def close(table: TableId, out: flags.Folder) -> None:
    """Close a table. Its tokens end, and what was played is kept, with no score."""
    from offworld.server.client import ask_server

    ask_server(out, "/api/closures", {"table": table})
    print(f"Table {table} is closed. What was played is kept, with no score.")
