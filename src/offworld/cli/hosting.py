"""The server that `run` starts when its plan has outside seats."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

from offworld.cli.invitations import directions, save
from offworld.cli.messages import say
from offworld.runs.layout import table_id
from offworld.server.guests import LiveGuest
from offworld.server.host import TableHost
from offworld.server.listener import Listening, listening


@asynccontextmanager
async def own_server(folder: Path, join_timeout: float, where: Listening) -> AsyncIterator[TableHost]:
    host = TableHost(folder, join_timeout)

    def announce(guests: Mapping[str, LiveGuest]) -> None:
        table = next(iter(guests.values())).table
        seats = [seat for seat in guests if seat in table.absent and table.header.seats[seat].spec.kind == "invited"]
        if invitations := [host.invite(guests[seat]) for seat in seats]:
            say(f"Table {table_id(table.path)} is open, on seed {table.header.seed}.")
        for invitation, files in zip(invitations, save(invitations), strict=True):
            say(directions(invitation, files))

    host.on_table = announce
    async with listening(host, None, where):
        yield host
