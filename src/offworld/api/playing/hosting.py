"""The server that `run` starts when its plan has outside seats."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from offworld.api.playing.jobs import Job
from offworld.core.keys import VARIABLE
from offworld.planning.layout import table_id
from offworld.players.environment import SHARING, withheld_variables
from offworld.players.kinds import key_variables, kind_of
from offworld.server.directions import directions
from offworld.server.guests import LiveGuest
from offworld.server.host import TableHost
from offworld.server.listener import Listening, listening


@asynccontextmanager
async def own_server(job: Job, say: Callable[..., None]) -> AsyncIterator[TableHost]:
    """`say` takes a message, and the invitation that it is about."""
    players, serving = job.plan.players.values(), job.serving
    host = TableHost(job.out, serving.join_timeout, players)
    if any(kind_of(spec).command() for spec in players) and (
        keys := withheld_variables(key_variables(players)) - {VARIABLE}
    ):
        say(
            f"No cmd: agent gets {', '.join(sorted(keys))}, where another's key is kept. "
            f"If one needs it too, name the variable in {SHARING}."
        )

    def announce(guests: Mapping[str, LiveGuest]) -> None:
        table = next(iter(guests.values())).table
        seats = [seat for seat in guests if seat in table.absent and table.header.seats[seat].kind.is_invited]
        if invitations := [host.invite(guests[seat]) for seat in seats]:
            say(f"Table {table_id(table.path)} is open, on seed {table.header.seed}.")
        for invitation in invitations:
            say(directions(invitation, host.files.write(table_id(table.path), invitation)), invitation)

    host.on_table = announce
    async with listening(host, None, Listening(serving.port, serving.host, serving.url)):
        yield host
