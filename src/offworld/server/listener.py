"""Serves a folder's seats over HTTP for as long as a command needs it."""

import asyncio
import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from filelock import lock_descriptor
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.routing import Route

from offworld.core.errors import UsageError
from offworld.planning.folder import writing
from offworld.planning.layout import EPISODES, SERVER
from offworld.server.address import Address, read_address, write_address
from offworld.server.endpoint import Context, mcp_server
from offworld.server.gate import MAX_BODY_BYTES, OriginGate, SeatGate
from offworld.server.guest_links import read_links
from offworld.server.guests import Guest
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.open_files import allow_open_files
from offworld.server.operator import Operator, operator_routes
from offworld.server.pages.routes import page_routes
from offworld.server.pages.session import Session
from offworld.server.tokens import new_token

LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = ("0.0.0.0", "::", "0", "")

# Longer than a client keeps an idle connection, so that the server never closes one under a request.
_KEEP_ALIVE_SECONDS = 650

_log = logging.getLogger(__name__)


class Listening(NamedTuple):
    """With no `port` it takes the folder's last one, or else any. `url` is where agents reach it."""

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
    allow_open_files()
    with _sole_server(host.folder), _bind(host, where) as listener, host.serving():
        bound, port = listener.getsockname()[:2]
        if not (ipaddress.ip_address(bound).is_loopback or str(where.url).startswith("https:")):
            _log.warning("Tokens cross the network in the clear. Use a TLS proxy, or a tunnel.")
        if lobby:
            lobby.survey()
        own = ("::1" if ":" in bound else LOOPBACK) if where.interface in _EVERY_INTERFACE else where.interface
        address = Address(f"http://{f'[{own}]' if ':' in own else own}:{port}", port, new_token())
        origins = {address.url, *(f"http://{name}:{port}" for name in (LOOPBACK, "localhost", "[::1]"))}
        host.site = (where.url or address.url).rstrip("/").removesuffix("/mcp")
        sessions = StreamableHTTPSessionManager(
            mcp_server(_guest_of), json_response=True, stateless=True, max_request_body_size=MAX_BODY_BYTES
        )
        operator = Operator(host, lobby)
        routes = [
            Route("/mcp", SeatGate(StreamableHTTPASGIApp(sessions), host, lobby, for_people=False)),
            *operator_routes(operator, str(address.operator_token)),
            *page_routes(host, lobby, operator, Session(str(address.operator_token), port)),
        ]
        app = OriginGate(Starlette(routes=routes), origins | public)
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
        with writing(host.folder):
            write_address(host.folder, address)
        async with sessions.run():
            serving = asyncio.create_task(server.serve([listener]))
            try:
                yield address
            except Exception as error:
                # The SDK's task group would wrap it in an exception group.
                failure = error
            finally:
                # A page that waits on a practice would hold up the stop.
                host.practice.close()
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
        if where.interface in _EVERY_INTERFACE:
            raise UsageError(f"--host {where.interface!r} needs --url, the address at which agents reach this machine.")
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


def _bind(host: TableHost, where: Listening) -> socket.socket:
    if where.port is None and (last := read_address(host.folder)):
        # On the same port, open pages go on after a restart. Only the configs and links handed out must have it.
        try:
            return _listen(where.interface, last.port)
        except UsageError:
            if host.tickets.lasting() or read_links(host.folder):
                raise
    return _listen(where.interface, where.port or 0)


def _listen(interface: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    try:
        listener = socket.create_server((interface, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UsageError(f"Cannot listen on {interface}, port {port}: {cause}. Choose another --port.") from None
    # asyncio sets this only on sockets that name their protocol. Without it, each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
