"""One seat over MCP on standard input and output."""

import asyncio
from pathlib import Path

from mcp.server.stdio import stdio_server

from offworld.core.episode import Branch
from offworld.journal.records import Header
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import open_table
from offworld.server.endpoint import mcp_server
from offworld.server.guests import LiveGuest


def serve_stdio(path: Path, header: Header) -> bool:
    """Returns when the client closes its end, and says whether the episode is finished.

    The other seats are built in and the client decides when the process ends, so there is nothing to supervise.
    """
    (name,) = (name for name, assignment in header.seats.items() if assignment.kind.is_outside)
    with open_table(path, header) as table:
        table.advance()
        signal = TableSignal()
        asyncio.run(_serve(LiveGuest(table, TableSeat(table, signal, Branch(name)))))
        if signal.failure:
            raise signal.failure[1]
        return table.finished


async def _serve(guest: LiveGuest) -> None:
    server = mcp_server(lambda _context: guest)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
