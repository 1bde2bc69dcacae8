"""The HTTP server behind every wire format."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self

import msgspec

from offworld.core.seat import Usage
from offworld.players.spec import PlayerSpec
from tests.support.providers.anthropic import Anthropic
from tests.support.providers.chat import Chat, OpenRouter
from tests.support.providers.checks import check_conversation
from tests.support.providers.exchange import Bill, Failure, Hold, Mishap, Policy, Raw, Rejected, Reply, Request, Step
from tests.support.providers.gemini import Gemini
from tests.support.providers.meter import Meter, input_tokens
from tests.support.providers.policies import play_castle
from tests.support.providers.responses import Responses
from tests.support.providers.wire import Event, Wire

KEY = "test-key-5f3a9c1e7b"
KEY_VARIABLE = "OFFWORLD_TEST_KEY"
TRICKLE_SECONDS = 0.1
WIRES: dict[str, Wire] = {wire.prefix: wire for wire in (Anthropic(), Responses(), Gemini(), OpenRouter(), Chat())}


class _Response(NamedTuple):
    status: int
    body: Any
    retry_after: float | None = None
    mishap: Mishap | None = None
    events: list[Event] | None = None


class Provider:
    """Only the "chat" wire takes a request with no key. `context` is the most input tokens that it accepts.

    `refuses` names fields of a request that it rejects, and `ignores` those that it takes no notice of.
    `edit` may change the events of each streamed reply.
    """

    def __init__(
        self,
        wire: str = "chat",
        policy: Policy = play_castle,
        script: Mapping[int, Step] | None = None,
        model: str | None = None,
        context: int | None = None,
        refuses: tuple[str, ...] = (),
        ignores: tuple[str, ...] = (),
        edit: Callable[[list[Event]], list[Event]] = list,
    ) -> None:
        self.wire = WIRES[wire]
        self.policy = policy
        self.script = dict(script or {})
        self.model = model or self.wire.model
        self.served = f"{self.model}-20260101"
        self.context = context
        self.refuses, self.ignores, self.edit = refuses, ignores, edit
        self.closed = threading.Event()
        self.requests: list[Request] = []
        self.ledger: list[Bill] = []
        self.rejections: list[str] = []
        self.environment = {KEY_VARIABLE: KEY, "OFFWORLD_RETRY_WAITS": "0,0,0"}
        self._meter = Meter(self.wire.bills_cache_writes)
        self._holds: list[Hold] = []
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.wire.root}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        for hold in self._holds:
            hold.release()
        self._server.shutdown()
        self._server.server_close()

    @property
    def player(self) -> str:
        return f"{self.wire.prefix}:{self.model}" + (f"@{self.url}" if self.wire.prefix == "chat" else "")

    @property
    def billed(self) -> Usage:
        return sum((bill.usage for bill in self.ledger), Usage())

    def spec(self, **fields: Any) -> PlayerSpec:
        reach = {} if self.wire.prefix == "chat" else {"base_url": self.url, "api_key_env": KEY_VARIABLE}
        return PlayerSpec(self.player, **reach | fields)

    def toml(self, name: str, **fields: Any) -> str:
        table = msgspec.to_builtins(self.spec(**fields))
        return f"[players.{name}]\n" + "".join(f"{key} = {_toml(value)}\n" for key, value in table.items())

    def respond(self, path: str, headers: dict[str, str], body: Any) -> _Response:
        body = {name: value for name, value in body.items() if name not in self.ignores}
        request = self._admit(path, headers, body)
        if isinstance(request, Failure):
            self.rejections.append(request.message)
            return self._fail(request)
        with self._lock:
            self.requests.append(request)
            request.number = len(self.requests)
        if self.context is not None and input_tokens(request) > self.context:
            return self._play(Mishap.OVERFLOW, request)
        return self._play(self.script.get(request.number) or self.policy(request), request)

    def _admit(self, path: str, headers: dict[str, str], body: Any) -> Request | Failure:
        if not path.partition("?")[0].endswith(self.wire.route):
            return Failure(404, f"No route {path}.")
        if refused := [name for name in self.refuses if body.get(name)]:
            return Failure(400, f"Unsupported parameter: '{refused[0]}'.")
        try:
            streamed = self.wire.is_streamed(path, body)
            request = replace(self.wire.read(path, headers, body), body=body, headers=headers, streamed=streamed)
            check_conversation(request, self.wire.signs_reasoning)
        except (Rejected, LookupError) as error:
            return Failure(400, repr(error))
        if request.key != KEY and not (request.key is None and self.wire.prefix == "chat"):
            return replace(self.wire.bad_key, message=self.wire.bad_key.message.format(key=request.key))
        if request.model != self.model:
            return Failure(404, f"model: {request.model}", "model_not_found")
        return request

    def _play(self, step: Step, request: Request) -> _Response:
        match step:
            case Hold():
                self._holds.append(step)
                step.reached.set()
                step.released.wait()
                return self._play(self.policy(request), request)
            case Raw():
                return _Response(step.status, step.body)
            case Failure(status=200) if request.streamed:
                return _Response(200, None, events=[self.wire.error_event(step)])
            case Failure():
                return self._fail(step)
            case Mishap.OVERFLOW:
                return self._fail(self.wire.overflow)
            case Mishap.NO_CREDIT:
                return self._fail(self.wire.no_credit)
            case Mishap():
                reply = self.policy(request)
                return self._reply(reply, Meter(self.wire.bills_cache_writes).bill(request, reply))._replace(
                    mishap=step
                )
        with self._lock:
            self.ledger.append(bill := self._meter.bill(request, step))
        return self._reply(step, bill)

    def _reply(self, reply: Reply, bill: Bill) -> _Response:
        whole = self.wire.write(reply, bill, self.served)
        events = self.edit(list(self.wire.events(whole, bill.request))) if bill.request.streamed else None
        return _Response(200, whole, events=events)

    def _fail(self, failure: Failure) -> _Response:
        return _Response(failure.status, self.wire.error(failure), failure.retry_after)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    provider: Provider


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Tests kill clients in mid-request.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["content-length"])
        sent = self.rfile.read(length)
        if len(sent) < length:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.provider.respond(self.path, headers, json.loads(sent))
        self.close_connection = response.mishap is not None
        if response.mishap is Mishap.DROP:
            return
        self.send_response(response.status)
        self.send_header("content-type", "application/json" if response.events is None else "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        if response.retry_after is not None:
            self.send_header("retry-after", str(response.retry_after))
        self.end_headers()
        for piece in self._pieces(response):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece.encode()))
        if response.mishap is not Mishap.CUT:
            self.wfile.write(b"0\r\n\r\n")

    def _pieces(self, response: _Response) -> Iterator[str]:
        provider, mishap = self.server.provider, response.mishap
        whole = json.dumps(response.body) if response.events is None else list(map(_framed, response.events))
        if mishap is Mishap.TRICKLE:
            for piece in whole:
                time.sleep(TRICKLE_SECONDS)
                yield piece
        elif mishap is not Mishap.IDLE:
            yield "".join(whole[: (len(whole) + 1) // 2] if mishap else whole)
        if mishap is Mishap.ERROR:
            yield _framed(provider.wire.error_event(Failure(200)))
        while mishap in (Mishap.STALL, Mishap.IDLE) and not provider.closed.wait(0.02):
            yield provider.wire.keep_alive

    def log_message(self, format: str, *args: Any) -> None:
        """The provider keeps its own log."""


def _framed(event: Event) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    return (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_toml(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value)
