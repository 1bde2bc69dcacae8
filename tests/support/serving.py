"""Servers for tests, and the operator's commands against them."""

import asyncio
import json
import subprocess
import sys
import threading
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from offworld.server.host import TableHost
from offworld.server.listener import LOOPBACK, Listening, listening
from offworld.server.lobby import Lobby
from tests.support.caller import Caller
from tests.support.command import lines, rows, succeed, wait_until

# Each revision, and the official client's mode that speaks it.
REVISIONS = {"2025-11-25": "legacy", "2026-07-28": "auto"}


class OpenTable(NamedTuple):
    id: str
    journal: Path
    seats: list[Caller]

    def lines(self, kind):
        return [line for line in lines(self.journal) if line["type"] == kind]

    def rows(self):
        return {row["seat"]: row for row in rows(self.journal)}

    def submit(self, seat, turn, *actions):
        """Returns, with the open connection, once the journal has the move."""
        before = len(self.moves())
        connection = seat.start("act", turn=turn, actions=actions)
        wait_until(lambda: len(self.moves()) > before)
        return connection

    def moves(self):
        return [line for line in self.lines("call") if line["effect"] == "move"]


def open_table(folder, seats="mcp,steward", *flags, turns=3):
    opened = json.loads(
        succeed("open", "castle", "--seats", seats, "--turns", turns, *flags, "--out", folder, "--json").out
    )
    journal = folder / "episodes" / opened["journal"]
    return OpenTable(opened["table"], journal, [Caller(**seat) for seat in opened["seats"]])


def listed_tables(folder):
    return {table["table"]: table for table in json.loads(succeed("tables", "--out", folder, "--json").out)["tables"]}


@contextmanager
def serve_process(folder, *flags, wrapper=()):
    """`offworld serve`, with its output in `serve.log` beside the folder."""
    log = folder.with_name("serve.log")
    with log.open("w") as output:
        command = [*wrapper, sys.executable, "-m", "offworld", "serve", "--out", folder, *flags]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_until(lambda: "Serving" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def serve_thread(folder, join_timeout=900, max_tables=512, url=None):
    """The server in this process, where a test can patch its limits."""
    ready, stop = threading.Event(), threading.Event()
    host = TableHost(folder, join_timeout)

    async def serve():
        lobby = Lobby(host, max_tables, None)
        async with listening(host, lobby, Listening(None, LOOPBACK, url)):
            await lobby.take_up_all()
            ready.set()
            await asyncio.to_thread(stop.wait)
            await lobby.close()

    thread = threading.Thread(target=lambda: asyncio.run(serve()))
    thread.start()
    try:
        wait_until(lambda: ready.is_set() or not thread.is_alive())
        assert ready.is_set()
        yield host
    finally:
        stop.set()
        thread.join()


@asynccontextmanager
async def official_client(seat, revision):
    """It connects by the config file that is generated for Claude Code."""
    config = json.loads(await asyncio.to_thread(Path(seat.invitation["mcp_config"]).read_text))
    server = config["mcpServers"]["offworld"]
    async with (
        httpx2.AsyncClient(headers=server["headers"], trust_env=False, timeout=90) as http,
        Client(streamable_http_client(server["url"], http_client=http), mode=REVISIONS[revision]) as client,
    ):
        assert client.protocol_version == revision
        yield client


async def say(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result
    return result.content[0].text
