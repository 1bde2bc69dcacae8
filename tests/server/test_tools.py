"""What real clients and providers need of the tools, through the real endpoint."""

import json
import re
from time import monotonic

import pytest

from offworld.server import guests
from tests.support.caller import message, receive, text_of
from tests.support.command import succeed
from tests.support.serving import open_table, serve_thread

SCOUT = {"kind": "scout", "x": 9, "y": 9}


@pytest.fixture
def tools(served):
    return open_table(served).seats[0].ask("tools/list")["tools"]


def schemas(schema):
    yield schema
    for inner in [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]:
        yield from schemas(inner)


@pytest.mark.slow
def test_names_are_plain_and_the_list_is_small(served, tools):
    assert [tool["name"] for tool in tools] == ["rules", "observe", "act", "map", "claim_usage"]
    assert all(re.fullmatch("[a-z_]+", tool["name"]) for tool in tools)
    assert len(open_table(served).seats[0].exchange(message("tools/list")).body.encode()) <= 7000


def test_schemas_are_inline_with_one_type_for_each_field(tools):
    for schema in (each for tool in tools for each in schemas(tool["inputSchema"])):
        assert set(schema) <= {"type", "description", "properties", "required", "items", "enum"}
        assert isinstance(schema["type"], str)
    action = next(tool for tool in tools if tool["name"] == "act")["inputSchema"]["properties"]["actions"]["items"]
    assert action["required"] == ["kind"]
    assert action["properties"]["kind"]["enum"]
    assert all(field["description"] for name, field in action["properties"].items() if name != "kind")


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        {"turn": "1", "actions": json.dumps([SCOUT])},
        {"turn": 1, "actions": [json.dumps(SCOUT)]},
        {"turn": 1.0, "actions": [SCOUT | {"x": "9", "text": None, "give": None}]},
        json.dumps({"turn": 1, "actions": [SCOUT]}),
    ],
)
def test_loosely_typed_arguments_play_at_no_penalty(served, arguments):
    loose, strict = open_table(served), open_table(served)
    reply = loose.seats[0].ask("tools/call", name="act", arguments=arguments)
    assert reply["content"][0]["text"] == strict.seats[0].act(1, SCOUT)
    assert [line["effect"] for line in loose.lines("call")] == ["move"]


def test_the_text_false_is_false(served):
    (seat,) = open_table(served).seats
    answer = {"kind": "trade_respond", "offer_id": "o1"}
    first = seat.act(1, answer | {"accept": "false"})
    assert seat.act(1, answer | {"accept": False}) == first
    assert seat.act(1, answer | {"accept": True}).startswith("Refused")


@pytest.mark.slow
def test_a_long_wait_ends_by_naming_who_is_waited_for(tmp_path, monkeypatch):
    assert guests.MAX_WAIT_SECONDS < 25
    monkeypatch.setattr(guests, "MAX_WAIT_SECONDS", 0.1)
    with serve_thread(tmp_path):
        table = open_table(tmp_path, "mcp,mcp,mcp")
        first, second, third = table.seats
        assert first.act(1, SCOUT).startswith("Waiting for c2, c3.")
        assert second.act(1).startswith("Waiting for c3.")
        asked = monotonic()
        assert first.call("observe").startswith("Waiting for c3.")
        assert monotonic() - asked >= 0.1
        third.act(1)
        assert first.call("observe").startswith("Turn 2")
    # A rival's slowness adds nothing to a seat's count of calls but the one that brings the results.
    assert table.rows()["c1"]["tool_calls"] == 2


def test_the_same_act_twice_plays_once(served):
    table = open_table(served, turns=2)
    (seat,) = table.seats
    assert seat.act(1, SCOUT) == seat.act(1, SCOUT)
    assert seat.act(2) == seat.act(2)
    assert [line["effect"] for line in table.lines("call")] == ["move", "repeat", "move"]


def test_replies_and_descriptions_are_short_enough_to_arrive_whole(served, tools):
    (seat,) = open_table(served, "mcp,steward,trader,raider", turns=30).seats
    pages = int(re.match(r"Rules, page 1 of (\d+)", seat.call("rules"))[1])
    texts = [seat.call("rules", page=page) for page in range(1, pages + 1)]
    texts += [seat.play_on(until=15), seat.call("map"), seat.call("act", turn="x" * 50_000), seat.call("y" * 50_000)]
    assert all(len(text.encode()) < 10 * 1024 and text.count("\n") < 255 for text in texts)
    hello = seat.ask(
        "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "", "version": ""}
    )
    assert all(len(text.encode()) < 2000 for text in (hello["instructions"], *(each["description"] for each in tools)))


def test_a_reply_is_text_alone(served, tools):
    reply = open_table(served).seats[0].ask("tools/call", name="observe")
    assert set(reply) == {"content", "isError"}
    assert [part["type"] for part in reply["content"]] == ["text"]
    assert not any("outputSchema" in tool for tool in tools)


@pytest.mark.slow
def test_a_malformed_call_names_the_valid_values_is_counted_and_keeps_the_turn(served):
    table = open_table(served, turns=1)
    (seat,) = table.seats
    mistakes = [
        ("act", {"turn": 1, "actions": [{"kind": "dig"}]}, "actions[0].kind must be one of: wait, gather"),
        ("act", {"turn": 1, "actions": [{"kind": "build", "x": 1, "y": 1}]}, "actions[0].structure is missing"),
        ("act", [1, 2], "must be an object with the fields: turn, actions"),
        ("play", {}, "Valid tools: rules, observe, act"),
    ]
    for name, arguments, hint in mistakes:
        reply = seat.ask("tools/call", name=name, arguments=arguments)
        assert reply["isError"]
        assert hint in reply["content"][0]["text"]
    assert seat.act(1).startswith("Match over")
    assert table.rows()["c1"]["axes"]["protocol"]["malformed"] == len(mistakes)
    succeed("replay", table.journal)


def test_the_example_in_the_prompt_is_a_well_formed_call(served):
    (seat,) = open_table(served, "mcp,idle", turns=12).seats
    example = re.search(r"act\((turn=.*?)\)\. ", seat.invitation["prompt"])[1]
    arguments = json.loads("{" + re.sub(r"(\w+)=", r'"\1": ', example) + "}")
    assert seat.call("act", **arguments).startswith(f"Turn {arguments['until']} of")


@pytest.mark.slow
@pytest.mark.parametrize("body", ["", "{", "[]", "[" * 50_000, b"\xff", message("tools/call"), message("unknown")])
@pytest.mark.parametrize("revision", ["2025-11-25", "2026-07-28", "1999"])
def test_a_broken_request_gets_an_error_and_changes_nothing(served, body, revision):
    table = open_table(served)
    answer = table.seats[0].exchange(body, {"MCP-Protocol-Version": revision})
    assert answer.status < 500
    assert "error" in json.loads(answer.body)
    assert table.lines("call") == []


def test_concurrent_calls_on_one_seat_play_one_move(served):
    table = open_table(served, "mcp,mcp")
    first, second = table.seats
    waiting = [table.submit(first, 1, SCOUT), first.start("act", turn=1, actions=[SCOUT]), first.start("observe")]
    assert first.act(1, {"kind": "wait"}).startswith("Refused: you already played turn 1")
    assert first.call("map")
    second.act(1)
    (text,) = {first.settled(text_of(connection)) for connection in waiting}
    assert text.startswith("Turn 2")
    assert [line["seat"] for line in table.moves()] == ["c1", "c2"]


def test_a_move_stands_when_its_call_is_cancelled_and_its_connection_drops(served):
    table, undisturbed = open_table(served, "mcp,mcp"), open_table(served, "mcp,mcp")
    first, second = table.seats
    connection = table.submit(first, 1, SCOUT)
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    assert receive(first.send(json.dumps(cancel))).status == 202
    connection.close()
    second.act(1)
    expected = undisturbed.submit(undisturbed.seats[0], 1, SCOUT)
    undisturbed.seats[1].act(1)
    assert first.call("observe") == text_of(expected)


def test_claimed_tokens_are_kept_apart_from_measured_ones(served):
    table = open_table(served, "mcp:claims,mcp:silent", turns=1)
    claims, silent = table.seats
    assert claims.call("claim_usage", input_tokens=-1, output_tokens=1).startswith("Malformed")
    assert claims.call("claim_usage", input_tokens=5).startswith("Malformed")
    assert claims.call("claim_usage", input_tokens=5, output_tokens=1) == "Recorded."
    assert claims.call("claim_usage", input_tokens="12000", output_tokens=340) == "Recorded."
    last = table.submit(claims, 1)
    silent.act(1)
    text_of(last)
    assert "not recorded" in claims.call("claim_usage", input_tokens=1, output_tokens=1)

    fields = ("input_tokens", "output_tokens", "claimed_input_tokens", "claimed_output_tokens", "tool_calls")
    assert {seat: [row[name] for name in fields] for seat, row in table.rows().items()} == {
        "c1": [None, None, 12000, 340, 1],
        "c2": [None, None, None, None, 1],
    }
    report = [line.split() for line in succeed("report", table.journal).out.splitlines()]
    assert ["mcp:claims", "unknown", "unknown", "unknown"] in report
    assert [line for line in report if line[-1:] == ["1/1"] and len(line) == 4] == [
        ["mcp:claims", "12,000", "340", "1/1"]
    ]


def test_an_agent_that_never_called_has_not_spent_zero_tokens(served):
    report = succeed("report", open_table(served).journal).out
    assert ["mcp", "unknown", "unknown", "unknown"] in [line.split() for line in report.splitlines()]
