import asyncio
import json
import re
import sys
from pathlib import Path
from time import monotonic
from types import SimpleNamespace

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.message import SessionMessage
from mcp.types import JSONRPCRequest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from offworld.server.endpoint import mcp_server
from offworld.server.handshake import early_answer
from tests.support.caller import Caller
from tests.support.command import journals, offworld, rows, succeed
from tests.support.serving import REVISIONS, official_client, open_table, say


async def play_to_the_end(client):
    text = await say(client, "observe")
    while not text.startswith("Match over"):
        waiting = text.startswith("Waiting")
        text = await (say(client, "observe") if waiting else say(client, "act", turn=int(text.split()[1]), actions=[]))
    return text


def test_both_revisions_share_a_match_and_a_turn_takes_one_call(served):
    table = open_table(served, "mcp:old,mcp:new,steward", turns=6)

    async def play(seat, revision):
        async with official_client(seat, revision) as client:
            assert client.instructions == seat.invitation["prompt"]
            before = (await client.list_tools()).tools
            ending = await play_to_the_end(client)
            assert (await client.list_tools()).tools == before
            assert await say(client, "observe") == ending

    async def match():
        await asyncio.gather(*map(play, table.seats, REVISIONS))

    asyncio.run(match())
    played = [(row["status"], row["tool_calls"]) for row in table.rows().values()]
    assert sorted(played, key=str) == [("finished", 1 + 6), ("finished", 1 + 6), ("finished", None)]
    succeed("replay", table.journal)


@pytest.mark.slow
@pytest.mark.parametrize("revision", REVISIONS)
def test_an_agent_that_is_slow_to_join_loses_nothing_and_one_slow_to_move_loses_the_turn(served, revision):
    table = open_table(served, "mcp:prompt,mcp:slow", "--deadline", 0.8, turns=2)

    async def match():
        async with (
            official_client(table.seats[0], revision) as prompt,
            official_client(table.seats[1], revision) as slow,
        ):
            await say(prompt, "observe")
            await slow.list_tools()
            await asyncio.sleep(1)
            assert table.lines("skip") == []
            first = asyncio.create_task(say(prompt, "act", turn=1, actions=[]))
            while not table.moves():  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            joined = monotonic()
            assert (await say(slow, "observe")).startswith("Turn 1 of 2")
            assert (await first).startswith("Turn 2 of 2")
            assert monotonic() - joined >= 0.8
            late = await slow.call_tool("act", {"turn": 1, "actions": [{"kind": "scout", "x": 1, "y": 1}]})
            assert late.content[0].text.startswith("Refused")
            assert "you missed the deadline" in late.content[0].text
            await asyncio.gather(play_to_the_end(prompt), play_to_the_end(slow))

    asyncio.run(match())
    first_skip = table.lines("skip")[0]
    assert (first_skip["seat"], first_skip["reason"]) == ("c2", "timeout")
    slow = table.rows()["c2"]
    assert slow["status"] == "finished"
    assert slow["axes"]["protocol"]["timed_out"] == sum(line["seat"] == "c2" for line in table.lines("skip"))
    succeed("replay", table.journal)


@pytest.mark.slow
def test_stdio_goes_on_from_the_same_turn_when_it_is_started_again(tmp_path):
    words = ["-m", "offworld", "stdio", "castle", "--turns", "3", "--player", "mcp:local", "--out", str(tmp_path)]
    command = StdioServerParameters(command=sys.executable, args=words)

    async def sittings():
        async with Client(command, mode="legacy") as client:
            assert "You lead colony c1" in client.instructions
            second_turn = await say(client, "act", turn=1, actions=[{"kind": "scout", "x": 9, "y": 9}])
        assert [row["status"] for row in rows(tmp_path)] == ["unfinished"]
        async with Client(command) as client:
            assert client.protocol_version == "2026-07-28"
            assert await say(client, "observe") == second_turn
            await play_to_the_end(client)

    asyncio.run(sittings())
    assert [(row["player"], row["status"]) for row in rows(tmp_path)] == [("mcp:local", "finished")]
    succeed("replay", tmp_path)


def opening(method, **params):
    return {"jsonrpc": "2.0", "id": "first", "method": method, "params": params}


def hello(version, **changes):
    fields = {"protocolVersion": version, "capabilities": {"roots": {}}, "clientInfo": {"name": "a", "version": "1"}}
    return opening("initialize", **fields | changes)


def discover(version):
    meta = {"protocolVersion": version, "clientCapabilities": {}}
    return opening("server/discover", _meta={f"io.modelcontextprotocol/{name}": each for name, each in meta.items()})


def sdk_answer(request):
    async def ask():
        server = mcp_server(lambda _context: SimpleNamespace(prompt="Play."))
        (send, incoming), (outgoing, receive) = (anyio.create_memory_object_stream(1) for _ in range(2))
        async with anyio.create_task_group() as tasks, send, receive:
            tasks.start_soon(server.run, incoming, outgoing, server.create_initialization_options())
            await send.send(SessionMessage(JSONRPCRequest(**request)))
            return (await receive.receive()).message.model_dump(mode="json", by_alias=True, exclude_unset=True)

    return asyncio.run(ask())


@pytest.mark.parametrize("sent", [*map(hello, HANDSHAKE_PROTOCOL_VERSIONS), *map(discover, MODERN_PROTOCOL_VERSIONS)])
def test_stdios_early_answer_is_the_sdks_own(sent):
    assert early_answer(json.dumps(sent).encode(), "Play.") == sdk_answer(sent)


def test_stdio_leaves_any_other_first_line_to_the_sdk():
    others = [hello("2099-01-01"), hello("2025-11-25", clientInfo=None), discover("2025-11-25"), opening("ping"), []]
    for line in (b"", b"\xff\n", *(json.dumps(each).encode() for each in others)):
        assert early_answer(line, "Play.") is None


def test_stdio_seats_no_other_kind_of_player(tmp_path):
    ran = offworld("stdio", "castle", "--opponents", "mcp", "--out", tmp_path)
    assert (ran.status, ran.out, journals(tmp_path)) == (2, "", [])


def test_each_seat_gets_private_configs_and_a_prompt(served):
    first, second = open_table(served, "mcp,mcp", "--deadline", 45).seats
    files = {name: Path(first.invitation[name]) for name in ("mcp_config", "opencode_config", "prompt_file")}
    server = {"url": first.url, "headers": {"Authorization": f"Bearer {first.token}"}}
    assert json.loads(files["mcp_config"].read_text()) == {"mcpServers": {"offworld": {"type": "http", **server}}}
    opencode = json.loads(files["opencode_config"].read_text())
    assert opencode["mcp"] == {"offworld": {"type": "remote", "oauth": False, **server}}
    assert "45 seconds" in files["prompt_file"].read_text()
    for path in files.values():
        assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
        assert served not in path.parents
        assert path.parent != Path(second.invitation["mcp_config"]).parent


def test_open_prints_commands_and_no_token(served):
    printed = succeed("open", "castle", "--out", served).out
    assert "--mcp-config" in printed
    assert "OPENCODE_CONFIG=" in printed
    assert "ow_" not in printed.replace("offworld-", "")


@pytest.mark.slow
def test_an_agent_plays_alien_castle_and_sits_the_final_exam(served):
    flags = "--turns", 3, "--tasks", 2, "--out", served, "--json"
    (seat,) = json.loads(succeed("open", "aliencastle-v1", *flags).out)["seats"]
    references = {
        task["id"]: task["reference"] for task in json.loads(succeed("show", "aliencastle-v1", "--json").out)["tasks"]
    }

    async def play():
        async with official_client(Caller(**seat), next(iter(REVISIONS))) as client:
            text = await say(client, "observe")
            while text.startswith("Turn"):
                text = await say(client, "act", turn=int(text.split()[1]), actions=[])
            while task := re.search(r'answer\(task="(\w+)"', text):
                hedged = await client.call_tool("answer", {"task": task[1], "text": "1 or 2"})
                assert hedged.is_error and hedged.content[0].text.startswith("Not handed in")
                text = await say(client, "answer", task=task[1], text=references.get(task[1], ""))
            assert text.startswith("Match over after turn 3")

    asyncio.run(play())
    (row,) = (row for row in rows(served) if row["world"] == "aliencastle")
    assert (row["status"], row["milestones"], row["options"]["exam"]) == ("finished", {"2": 100}, "final")
