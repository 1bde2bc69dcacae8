"""The operator's routes: open a table, list the tables, invite an agent anew, hand a seat to a bot."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from offworld.core.errors import OffworldError, Refusal, UsageError
from offworld.planning.layout import table_id
from offworld.planning.spec import parse_run_spec
from offworld.planning.tables import read_table
from offworld.server.gate import MAX_BODY_BYTES, bearer_token, refusal
from offworld.server.guests import LiveGuest
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby

Action = Callable[[object], Awaitable[Any]]


class Place(msgspec.Struct, forbid_unknown_fields=True):
    table: str
    seat: str


class Handing(Place):
    bot: str | None = None


def operator_routes(host: TableHost, lobby: Lobby | None, token: str) -> list[Route]:
    async def open_table(body: object) -> Any:
        if lobby is None:
            raise UsageError("`run` is serving this folder, and opens its own tables. Use `serve` on another folder.")
        path, invitations = await lobby.open(parse_run_spec(body, "The table"))
        return {"table": table_id(path), "journal": path.name, "seats": [asdict(each) for each in invitations]}

    async def list_tables(_body: object) -> Any:
        return {"tables": [describe_table(Path(name), guests) for name, guests in host.live.items()]}

    async def guest_at(place: Place) -> LiveGuest:
        if lobby:
            await lobby.take_up_table(place.table)
        return host.playing(place.table, place.seat)

    async def invite(body: object) -> Any:
        return asdict(host.invite_anew(await guest_at(read_table(body, Place, "The invitation"))))

    async def hand_over(body: object) -> Any:
        handing = read_table(body, Handing, "The handover")
        return {"bot": host.hand_over(await guest_at(handing), handing.bot)}

    def route(method: str, path: str, action: Action) -> Route:
        async def respond(request: Request) -> Response:
            if not secrets.compare_digest(bearer_token(request.headers).encode(), token.encode()):
                return refusal(401, "This needs the operator's token.", www_authenticate="Bearer")
            try:
                body = msgspec.json.decode(await request.body()) if method == "POST" else None
            except (ValueError, RecursionError, ClientDisconnect):
                return refusal(400, "The body is not JSON.")
            try:
                return JSONResponse(await action(body))
            except OffworldError as error:
                status = 400 if isinstance(error, UsageError) else 429 if isinstance(error, Refusal) else 500
                return refusal(status, str(error))

        return Route(path, respond, methods=[method], max_body_size=MAX_BODY_BYTES)

    return [
        route("POST", "/api/tables", open_table),
        route("GET", "/api/tables", list_tables),
        route("POST", "/api/invitations", invite),
        route("POST", "/api/handovers", hand_over),
    ]


def describe_table(journal: Path, guests: dict[str, LiveGuest]) -> dict[str, Any]:
    table = next(iter(guests.values())).table
    return {
        "table": table_id(journal),
        "world": table.header.conditions.world,
        "seed": table.header.seed,
        "players": {seat: assignment.player for seat, assignment in table.header.seats.items()},
        "absent": sorted(table.absent),
        "waiting": list(dict.fromkeys(branch.seat for branch in table.episode.waiting())),
    }
