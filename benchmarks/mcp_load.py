"""What `offworld serve` takes for many MCP seats at once on loopback: CPU time per seat-turn, and memory.

Usage: uv run python -m benchmarks.mcp_load [SEATS [TURNS]]

Linux only. The CPU time is all that the server process uses from the opening of the tables to their end: HTTP, MCP,
the game, the built-in opponents and the journals. The clients write HTTP by hand, so that they leave the server a core.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from offworld import load
from offworld.server.client import ask_server

HANDSHAKE, STATELESS = "2025-11-25", "2026-07-28"
SHAPES = {"4 agents a table": "mcp,mcp,mcp,mcp", "1 agent, 3 bots": "mcp,steward,trader,raider"}
WAVE_SECONDS = 600
SOURCE = re.compile(r"^- (?:food|water|wood): (\d+),(\d+)", re.MULTILINE)


class Agent:
    def __init__(self, seat: dict[str, str], revision: str) -> None:
        self.url, self.token, self.revision = urlsplit(seat["url"]), seat["token"], revision
        self.turns = 0

    async def play(self, everyone: asyncio.Barrier) -> None:
        self.reader, self.writer = await asyncio.open_connection(self.url.hostname, self.url.port)
        if self.revision == HANDSHAKE:
            client = {"name": "load", "version": "1"}
            await self.ask("initialize", protocolVersion=HANDSHAKE, capabilities={}, clientInfo=client)
        await self.ask("tools/list")
        text = await self.call("observe")
        await everyone.wait()
        while not text.startswith("Match over"):
            if text.startswith("Waiting"):
                text = await self.call("observe")
                continue
            self.turns += 1
            actions = [{"kind": "gather", "x": int(x), "y": int(y)} for x, y in SOURCE.findall(text)[:2]]
            text = await self.call("act", turn=self.turns, actions=actions)
        self.writer.close()

    async def call(self, name: str, **arguments: Any) -> str:
        result = await self.ask("tools/call", name=name, arguments=arguments)
        if result["isError"]:
            raise RuntimeError(result)
        return result["content"][0]["text"]

    async def ask(self, method: str, **params: Any) -> Any:
        headers = {
            "Host": self.url.netloc,
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": self.revision,
        }
        if self.revision == STATELESS:
            headers |= {"Mcp-Method": method} | ({"Mcp-Name": params["name"]} if "name" in params else {})
            envelope = {"protocolVersion": STATELESS, "clientCapabilities": {}}
            params["_meta"] = {f"io.modelcontextprotocol/{name}": value for name, value in envelope.items()}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.writer.write(f"POST /mcp HTTP/1.1\r\n{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        reply = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        answer = json.loads(await self.reader.readexactly(int(reply.split("content-length: ")[1].split()[0])))
        if "result" not in answer:
            raise RuntimeError(answer)
        return answer["result"]


async def play_all(agents: list[Agent]) -> None:
    """No agent moves until all are seated. Any error ends the benchmark."""
    everyone = asyncio.Barrier(len(agents))
    async with asyncio.timeout(WAVE_SECONDS):
        await asyncio.gather(*(agent.play(everyone) for agent in agents))


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, field: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def wave(folder: Path, pid: int, lineup: str, revision: str, seats: int, turns: int) -> tuple[int, float]:
    """The seat-turns played, and the server's CPU seconds."""
    before = cpu_seconds(pid)
    agents = [
        Agent(seat, revision)
        for seed in range(seats // lineup.count("mcp"))
        for seat in ask_server(
            folder, "/api/tables", {"world": "castle-v1", "seeds": seed, "seats": lineup, "turns": turns}
        )["seats"]
    ]
    asyncio.run(play_all(agents))
    while ask_server(folder, "/api/tables")["tables"]:
        time.sleep(0.1)
    # The server tidies up a second after its last table, and answers again once it has.
    time.sleep(2)
    ask_server(folder, "/api/tables")
    return sum(agent.turns for agent in agents), cpu_seconds(pid) - before


def main() -> None:
    seats = int(sys.argv[1]) if len(sys.argv) > 1 else 256
    turns = int(sys.argv[2]) if len(sys.argv) > 2 else 80
    with tempfile.TemporaryDirectory() as scratch, Path(scratch, "log").open("w+") as log:
        folder = Path(scratch, "run")
        server = subprocess.Popen([sys.executable, "-m", "offworld", "serve", "--out", folder], stderr=log)
        try:
            while "Serving" not in Path(log.name).read_text():
                if server.poll() is not None:
                    sys.exit(Path(log.name).read_text())
                time.sleep(0.05)
            ask_server(folder, "/api/tables")
            print(f"{seats} seats at once, up to {turns} turns. At the start: {megabytes(server.pid, 'VmRSS'):.0f} MB")
            for revision in (HANDSHAKE, STATELESS):
                for shape, lineup in SHAPES.items():
                    Path(f"/proc/{server.pid}/clear_refs").write_text("5")
                    played, cpu = wave(folder, server.pid, lineup, revision, seats, turns)
                    peak = megabytes(server.pid, "VmHWM")
                    after = megabytes(server.pid, "VmRSS") + megabytes(server.pid, "VmSwap")
                    print(f"{revision}, {shape}: {played:,} seat-turns, no error")
                    print(f"  {cpu / played * 1000:.2f} ms of CPU each (target 3.5; baseline 7 to 11)")
                    print(f"  {peak:.0f} MB at the peak (target 300), {after:.0f} MB once the tables are finished")
        finally:
            server.terminate()
            server.wait()
        if unfinished := sum(row.status != "finished" for row in load(folder).episodes):
            sys.exit(f"{unfinished} seats have no score")


if __name__ == "__main__":
    main()
