import json
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from offworld.server import rate
from offworld.server.address import read_address
from offworld.server.gate import MAX_BODY_BYTES
from tests.support.caller import Caller, message
from tests.support.command import journals, offworld, succeed, wait_until
from tests.support.serving import listed_tables, open_table, serve_process, serve_thread

PING = message("ping")


@pytest.fixture
def seat(served):
    return open_table(served).seats[0]


def operator_of(folder):
    address = read_address(folder)
    return Caller(address.url, address.operator_token)


@pytest.mark.slow
@pytest.mark.parametrize("header", [None, "", "Bearer", "Bearer ow_wrong", "Bearer ../address.json", "Bearer é"])
def test_a_request_needs_a_seat_token(seat, header):
    answer = seat.exchange(PING, {"Authorization": header})
    assert answer.status == 401
    assert "Bearer TOKEN" in answer.body


@pytest.mark.slow
def test_a_seat_is_no_operator_and_the_operator_has_no_seat(served, seat):
    routes = [("GET", "/api/tables"), ("POST", "/api/tables"), ("POST", "/api/handovers"), ("POST", "/api/invitations")]
    assert {seat.exchange("{}", path=path, method=method).status for method, path in routes} == {401}
    assert operator_of(served).exchange(PING).status == 401
    assert {operator_of(served).exchange(body, path="/api/tables").status for body in ("{", "[]", "{}")} == {400}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:PORT", "Origin": "http://localhost:PORT"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "rebound.example:PORT", "Origin": "http://rebound.example:PORT"}, 421),
        ({"Host": "127.0.0.1.rebound.example"}, 421),
        ({"Origin": "http://rebound.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(served, seat, headers, status):
    headers = {name: value.replace("PORT", str(urlsplit(seat.url).port)) for name, value in headers.items()}
    assert seat.exchange(PING, headers).status == status
    assert operator_of(served).exchange(None, headers, "/api/tables", "GET").status == status


def test_behind_a_proxy_the_configs_and_the_checks_use_its_address(tmp_path):
    with serve_thread(tmp_path, url="https://offworld.example"):
        (seat,) = open_table(tmp_path).seats
        assert seat.url == "https://offworld.example/mcp"
        direct = Caller(read_address(tmp_path).url, seat.token)
        assert direct.exchange(PING, {"Host": "offworld.example", "Origin": "https://offworld.example"}).status == 200


def test_no_file_holds_a_token_but_the_operators_own(served):
    table = open_table(served, turns=1)
    table.seats[0].play_on()
    texts = {}
    for path in filter(Path.is_file, served.parent.rglob("*")):
        # The server removes a seat's files as its table closes.
        with suppress(FileNotFoundError):
            texts[path] = path.read_text()
    assert not [path for path, text in texts.items() if table.seats[0].token in f"{path}{text}"]
    (holder,) = (path for path, text in texts.items() if operator_of(served).token in text)
    assert (holder.stat().st_mode & 0o777, holder.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_new_invitation_replaces_the_seats_token(served):
    table = open_table(served, "mcp,mcp")
    lost, rival = table.seats
    seat = Caller(**json.loads(succeed("invite", table.id, "c1", "--out", served, "--json").out))
    assert [each.exchange(PING).status for each in (lost, seat, rival)] == [401, 200, 200]
    assert "You are c1" in seat.call("observe")


def test_a_large_body_is_refused_before_it_is_sent(seat):
    answer = seat.exchange(None, {"Content-Length": str(10**9)})
    assert answer.status == 413
    assert f"{MAX_BODY_BYTES:,} bytes" in answer.body
    assert seat.exchange(PING.ljust(MAX_BODY_BYTES)).status == 200


def test_a_large_body_of_unstated_length_is_refused(served, seat):
    assert seat.exchange(iter([b" " * MAX_BODY_BYTES, b" "])).status == 413
    assert operator_of(served).exchange(iter([b" " * MAX_BODY_BYTES, b" "]), path="/api/tables").status == 413


def test_a_flooding_seat_is_refused_alone_and_only_for_a_while(tmp_path, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(rate, "monotonic", lambda: now[0])
    monkeypatch.setattr(rate, "BURST", 4)
    monkeypatch.setattr(rate, "CALLS_PER_SECOND", 2)
    with serve_thread(tmp_path):
        flooding, other = open_table(tmp_path, "mcp,mcp").seats
        answers = [flooding.exchange(PING) for _ in range(5)]
        assert [answer.status for answer in answers] == [200] * 4 + [429]
        assert answers[-1].headers["retry-after"] == "1"
        assert other.exchange(PING).status == 200
        now[0] += 1
        assert [flooding.exchange(PING).status for _ in range(3)] == [200, 200, 429]


@pytest.mark.slow
def test_a_table_over_the_limit_is_refused_until_another_ends(tmp_path):
    with serve_thread(tmp_path, max_tables=1):
        table = open_table(tmp_path, turns=1)
        ran = offworld("open", "castle", "--out", tmp_path)
        assert (ran.status, len(journals(tmp_path))) == (1, 1)
        assert "--max-tables" in ran.err
        table.seats[0].play_on()
        wait_until(lambda: not listed_tables(tmp_path))
        assert open_table(tmp_path).id in listed_tables(tmp_path)


@pytest.mark.slow
def test_the_soft_limit_on_files_is_raised_and_the_hard_one_refuses_clearly(tmp_path):
    folder = tmp_path / "run"
    with serve_process(folder, wrapper=["sh", "-c", 'ulimit -Sn 32; ulimit -Hn 100; exec "$@"', "sh"]):
        tables = [open_table(folder, "mcp,mcp,mcp,mcp") for _ in range(4)]
        ran = offworld("open", "castle", "--out", folder)
        assert (ran.status, "ulimit -n" in ran.err) == (1, True)
        held = [seat.start("observe") for table in tables for seat in table.seats for _ in range(2)]
        assert {connection.getresponse().status for connection in held} == {200}
        for connection in held:
            connection.close()


@pytest.mark.parametrize(
    "seats", ["steward,raider", "mcp,cmd:true", "mcp,py:tests.support.agents:Waiter", "mcp,stewart"]
)
def test_open_takes_no_commands_or_code(served, seats):
    before = journals(served)
    assert offworld("open", "castle", "--seats", seats, "--out", served).status == 2
    assert journals(served) == before


@pytest.mark.parametrize(
    ("flags", "hint"),
    [(["--host", "0.0.0.0"], "needs --url"), (["--host", ""], "needs --url"), (["--url", "a.example"], "https://")],
)
def test_serve_refuses_an_address_that_agents_could_not_use(tmp_path, flags, hint):
    ran = offworld("serve", "--out", tmp_path, *flags)
    assert (ran.status, hint in ran.err) == (2, True)


def test_a_server_takes_its_last_port_again_or_another_if_nothing_needs_that_one(tmp_path):
    def port():
        with serve_thread(tmp_path):
            return read_address(tmp_path).port

    first = port()
    assert port() == first
    with socket.create_server(("127.0.0.1", first)):
        assert port() != first


def test_a_taken_folder_a_taken_port_and_a_missing_server_are_named(served, tmp_path):
    assert "Another server" in offworld("serve", "--out", served).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in offworld("serve", "--out", tmp_path, "--port", taken.getsockname()[1]).err
    ran = offworld("open", "castle", "--out", tmp_path)
    assert (ran.status, "offworld serve --out" in ran.err) == (2, True)
