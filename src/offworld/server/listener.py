"""Serves a folder's seats over HTTP for as long as a command needs it."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from filelock import lock_descriptor
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.applications import Starlette
from starlette.routing import Route

from offworld.core.errors import UsageError
from offworld.runs.folder import writing
from offworld.runs.layout import EPISODES, SERVER
from offworld.server.address import Address, read_address, write_address
from offworld.server.endpoint import Context, mcp_server
from offworld.server.gate import MAX_BODY_BYTES, OriginGate, SeatGate
from offworld.server.guests import Guest
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.operator import operator_routes
from offworld.server.tokens import new_token

LOOPBACK = "127.0.0.1"

# Longer than a client keeps an idle connection, so that the server never closes one under a request.
_KEEP_ALIVE_SECONDS = 650


class Listening(NamedTuple):
    """With no `port` it takes the folder's last one, or else any. `url` is where agents reach it, if not directly."""

    port: int | None
    interface: str
    url: str | None


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The command decides what Ctrl-C means."""
        yield


@asynccontextmanager
async def listening(host: TableHost, lobby: Lobby | None, where: Listening) -> AsyncIterator[Address]:
    public = _public_origin(where)
    with _sole_server(host.folder), _bind(host.folder, where) as listener:
        port = listener.getsockname()[1]
        own = LOOPBACK if where.interface in ("0.0.0.0", "::") else where.interface
        address = Address(f"http://{f'[{own}]' if ':' in own else own}:{port}", port, new_token())
        origins = {address.url, *(f"http://{name}:{port}" for name in (LOOPBACK, "localhost", "[::1]"))}
        host.url = f"{(where.url or address.url).rstrip('/').removesuffix('/mcp')}/mcp"
        sessions = StreamableHTTPSessionManager(mcp_server(_guest_of), json_response=True, stateless=True)
        routes = [
            Route("/mcp", SeatGate(StreamableHTTPASGIApp(sessions), host, lobby)),
            *operator_routes(host, lobby, str(address.operator_token)),
        ]
        app = OriginGate(RequestBodyLimitMiddleware(Starlette(routes=routes), MAX_BODY_BYTES), origins | public)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=2,
        )
        server = _Server(config)
        failure: Exception | None = None
        async with sessions.run():
            serving = asyncio.create_task(server.serve([listener]))
            write_address(host.folder, address)
            try:
                yield address
            except Exception as error:
                # The SDK's task group would wrap it in an exception group.
                failure = error
            finally:
                server.should_exit = True
                await serving
                with suppress(OSError):
                    write_address(host.folder, Address(address.url, port, None))
        if failure:
            raise failure


def _guest_of(context: Context) -> Guest:
    assert context.request
    guest: Guest = context.request.scope["guest"]
    return guest


def _public_origin(where: Listening) -> set[str]:
    if where.url is None:
        if where.interface in ("0.0.0.0", "::"):
            raise UsageError(f"--host {where.interface} needs --url, the address at which agents reach this machine.")
        return set()
    with suppress(ValueError):
        url = urlsplit(where.url)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and "@" not in url.netloc:
            return {f"{url.scheme}://{url.netloc}".lower()}
    raise UsageError(f"--url {where.url!r} must be an address such as https://offworld.example.org.")


@contextmanager
def _sole_server(folder: Path) -> Iterator[None]:
    with writing(folder):
        (folder / EPISODES).mkdir(parents=True, exist_ok=True)
        (folder / SERVER).mkdir(mode=0o700, exist_ok=True)
        lock = (folder / SERVER / "lock").open("ab")
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            raise UsageError(f"Another server is serving {folder}. Stop it, or use another --out folder.")
        yield


def _bind(folder: Path, where: Listening) -> socket.socket:
    last = read_address(folder)
    port = where.port if where.port is not None else last.port if last else 0
    family = socket.AF_INET6 if ":" in where.interface else socket.AF_INET
    try:
        listener = socket.create_server((where.interface, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UsageError(f"Cannot listen on {where.interface}, port {port}: {cause}. Choose another --port.") from None
    # asyncio sets this only on sockets that name their protocol. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
