"""The HTTP server behind every wire format."""

import json
import threading
from collections.abc import Mapping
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
from tests.support.providers.exchange import Bill, Failure, Hold, Mishap, Policy, Raw, Rejected, Request, Step
from tests.support.providers.gemini import Gemini
from tests.support.providers.meter import Meter, input_tokens
from tests.support.providers.policies import play_castle
from tests.support.providers.responses import Responses
from tests.support.providers.wire import Events, Wire

KEY = "test-key-5f3a9c1e7b"
KEY_VARIABLE = "OFFWORLD_TEST_KEY"
WIRES: dict[str, Wire] = {wire.prefix: wire for wire in (Anthropic(), Responses(), Gemini(), OpenRouter(), Chat())}


class _Response(NamedTuple):
    status: int
    body: Any
    retry_after: float | None = None
    mishap: Mishap | None = None


class Provider:
    """Only the "chat" wire takes a request with no key. `context` is the most input tokens that it accepts."""

    def __init__(
        self,
        wire: str = "chat",
        policy: Policy = play_castle,
        script: Mapping[int, Step] | None = None,
        model: str | None = None,
        context: int | None = None,
    ) -> None:
        self.wire = WIRES[wire]
        self.policy = policy
        self.script = dict(script or {})
        self.model = model or self.wire.model
        self.served = f"{self.model}-20260101"
        self.context = context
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
        request = self._admit(path, headers, body)
        if isinstance(request, Failure):
            self.rejections.append(request.message)
            return self._fail(request, body)
        with self._lock:
            self.requests.append(request)
            request.number = len(self.requests)
        if self.context is not None and input_tokens(request) > self.context:
            return self._play(Mishap.OVERFLOW, request)
        return self._play(self.script.get(request.number) or self.policy(request), request)

    def _admit(self, path: str, headers: dict[str, str], body: Any) -> Request | Failure:
        if not path.partition("?")[0].endswith(self.wire.route):
            return Failure(404, f"No route {path}.")
        try:
            request = replace(self.wire.read(path, headers, body), body=body, headers=headers)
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
            case Failure():
                return self._fail(step, request.body)
            case Mishap.OVERFLOW:
                return self._fail(self.wire.overflow, request.body)
            case Mishap.NO_CREDIT:
                return self._fail(self.wire.no_credit, request.body)
            case Mishap():
                reply = self.policy(request)
                unbilled = Meter(self.wire.bills_cache_writes).bill(request, reply)
                return _Response(200, self.wire.write(reply, unbilled, self.served), mishap=step)
        with self._lock:
            self.ledger.append(bill := self._meter.bill(request, step))
        return _Response(200, self.wire.write(step, bill, self.served))

    def _fail(self, failure: Failure, body: Any) -> _Response:
        return _Response(failure.status, self.wire.error(failure, body), failure.retry_after)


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
        streamed = isinstance(response.body, Events)
        pieces = [f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in response.body] if streamed else None
        whole = pieces or json.dumps(response.body)
        content = "".join(whole[: len(whole) // 2] if response.mishap else whole).encode()
        self.send_response(response.status)
        self.send_header("content-type", "text/event-stream" if streamed else "application/json")
        self.send_header("content-length", str(len(content) * (2 if response.mishap is Mishap.CUT else 1)))
        if response.retry_after is not None:
            self.send_header("retry-after", str(response.retry_after))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """The provider keeps its own log."""


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {_toml(inner)}" for key, inner in value.items()) + " }"
    return json.dumps(value)
