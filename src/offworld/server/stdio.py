"""One seat over MCP on standard input and output."""

import asyncio
import sys
from itertools import chain
from pathlib import Path

import msgspec

from offworld.core.collection import without_collection
from offworld.core.episode import Branch
from offworld.journal.records import Header
from offworld.runner.seat import TableSeat, TableSignal
from offworld.runner.table import open_table
from offworld.server.guests import LiveGuest
from offworld.server.handshake import early_answer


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
    first = sys.stdin.buffer.readline()
    if answer := early_answer(first, guest.prompt):
        sys.stdout.buffer.write(msgspec.json.encode(answer) + b"\n")
        sys.stdout.flush()
    with without_collection():
        from offworld.server.endpoint import serve_lines

    # The SDK needs the first request too, since that settles the revision.
    lines = (line.decode(errors="replace") for line in chain(filter(None, [first]), sys.stdin.buffer))
    await serve_lines(guest, lines, answered=answer["id"] if answer else None)
