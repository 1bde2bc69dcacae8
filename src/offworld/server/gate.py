"""What a request must pass before it reaches a seat: Host, Origin, token and rate."""

from collections.abc import Collection, Hashable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from offworld.core.errors import OffworldError
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.rate import BURST, CALLS_PER_SECOND

MAX_BODY_BYTES = 256 * 1024

_NO_TOKEN = "Send your seat's token as `Authorization: Bearer TOKEN`."
_BAD_LINK = (
    "This link leads to no seat. It may have been cut short or replaced, or its table closed. Ask whoever sent it."
)
_FOR_AN_AGENT = "This seat is an agent's, and is played over MCP."
_FOR_A_PERSON = "This seat is a person's, and is played on its page. An agent needs an mcp seat."


def refusal(status: int, message: str, **headers: str) -> Response:
    return JSONResponse({"error": message}, status, {name.replace("_", "-"): value for name, value in headers.items()})


def bearer_token(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _without_port(host: str) -> str:
    name, _, port = host.lower().rpartition(":")
    return name if port.isdigit() else host.lower()


class OriginGate:
    """Keeps a web page from reaching the server through its visitor's browser. `origins` are the server's own."""

    def __init__(self, app: ASGIApp, origins: Collection[str]) -> None:
        self._app = app
        self._origins = origins
        # Any port will do in Host, since a tunnel changes it and the name is what DNS rebinding gives away.
        self._names = {_without_port(urlsplit(origin).netloc) for origin in origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._refuse(Headers(scope=scope)) or self._app)(scope, receive, send)

    def _refuse(self, headers: Headers) -> Response | None:
        host = ",".join(headers.getlist("host")).lower()
        if _without_port(host) not in self._names:
            return refusal(421, "This server does not answer to that Host. Start it with --url set to its address.")
        if any(origin.lower() not in (*self._origins, f"http://{host}") for origin in headers.getlist("origin")):
            return refusal(403, "Requests from that Origin are refused.")
        if (length := headers.get("content-length", "")).isdigit() and int(length) > MAX_BODY_BYTES:
            return refusal(413, f"A request may have at most {MAX_BODY_BYTES:,} bytes.")
        return None


class SeatGate:
    """Finds the seat of the request's token, and leaves it in the scope as `guest`, beside its `ticket`.

    A route is for people or for agents. A model's play must not be recorded as a person's, and what a person's page
    is shown is not counted as calls.
    """

    def __init__(self, app: ASGIApp, host: TableHost, lobby: Lobby | None, for_people: bool) -> None:
        self._for_people = for_people
        self._app = app
        self._host = host
        self._lobby = lobby

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self._admit(scope) or self._app)(scope, receive, send)

    async def _admit(self, scope: Scope) -> Response | None:
        token = bearer_token(Headers(scope=scope))
        if self._for_people and (practising := self._host.practice.find(token)):
            scope["guest"] = practising
            return self._over_the_rate(practising)
        try:
            ticket = scope["ticket"] = self._host.tickets.find(token)
        except OSError as error:
            return refusal(503, f"The server cannot check tokens now: {error.strerror}.", retry_after="5")
        if ticket is None:
            return refusal(401, _BAD_LINK if self._for_people else _NO_TOKEN, www_authenticate="Bearer")
        if too_fast := self._over_the_rate(ticket):
            return too_fast
        try:
            if self._lobby and not self._host.knows(ticket):
                await self._lobby.take_up(ticket.journal)
            scope["guest"] = self._host.guest(ticket)
        except OffworldError:
            # The cause names the run's folder, which is not for a player's eyes.
            return refusal(503, "This seat's table cannot be opened. Ask the operator.", retry_after="60")
        if scope["guest"].is_human != self._for_people:
            return refusal(403, _FOR_AN_AGENT if self._for_people else _FOR_A_PERSON)
        return None

    def _over_the_rate(self, caller: Hashable) -> Response | None:
        limit = f"A seat may send {CALLS_PER_SECOND} requests a second, after a burst of {BURST}."
        return None if self._host.rate.admits(caller) else refusal(429, limit, retry_after="1")
