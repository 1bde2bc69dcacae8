"""Takes a tool call in an older protocol revision straight to the SDK's dispatch.

For those revisions the SDK builds a transport, its streams and three tasks for each request, which costs more than the
turn itself. It serves 2026-07-28 through `serve_one`, and so does this. All other requests go the SDK's own way.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import anyio
from mcp import types
from mcp.server.connection import Connection
from mcp.server.lowlevel import Server
from mcp.server.runner import serve_one
from mcp.server.streamable_http import check_accept_headers
from mcp.shared.dispatcher import CallOptions
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.message import ServerMessageMetadata
from mcp.shared.transport_context import TransportContext
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send


@dataclass
class _Exchange:
    """The SDK's `DispatchContext` for a request whose reply is all that the server can send."""

    request_id: types.RequestId
    message_metadata: ServerMessageMetadata
    transport: TransportContext = field(default=TransportContext(kind="streamable-http", can_send_request=False))
    cancel_requested: anyio.Event = field(default_factory=anyio.Event)
    can_send_request: bool = False

    async def send_raw_request(
        self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None
    ) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, method: str, params: Mapping[str, Any] | None, opts: CallOptions | None = None) -> None:
        raise NoBackChannelError(method)

    async def progress(self, progress: float, total: float | None = None, message: str | None = None) -> None:
        raise NoBackChannelError("notifications/progress")


class DirectCalls:
    def __init__(self, server: Server[Any], transport: ASGIApp) -> None:
        self._server = server
        self._transport = transport

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if not _is_plain_post(request):
            await self._transport(scope, receive, send)
            return
        try:
            body = await request.body()
        except ClientDisconnect:
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await (await self._answer(request, body) or self._transport)(scope, receive_again, send)

    async def _answer(self, request: Request, body: bytes) -> Response | None:
        """None, with nothing played, for all but a valid tool call."""
        try:
            call = types.JSONRPCRequest.model_validate_json(body)
            if call.method != "tools/call":
                return None
            result = await serve_one(
                self._server,
                _Exchange(call.id, ServerMessageMetadata(request_context=request)),
                call.method,
                call.params,
                connection=Connection.from_envelope(request.headers["mcp-protocol-version"], None, None),
                lifespan_state={},
            )
        except ValidationError:
            return None
        reply = types.JSONRPCResponse(jsonrpc="2.0", id=call.id, result=result)
        return Response(reply.model_dump_json(), media_type="application/json")


def _is_plain_post(request: Request) -> bool:
    """A stated length has been held to the limit already."""
    headers = request.headers
    return (
        request.method == "POST"
        and headers.get("mcp-protocol-version") in HANDSHAKE_PROTOCOL_VERSIONS
        and headers.get("content-type") == "application/json"
        and "content-length" in headers
        and "transfer-encoding" not in headers
        and all(check_accept_headers(request))
    )
