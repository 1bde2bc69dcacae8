"""What the operator can do with tables and guests, and the routes by which the commands ask for it."""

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
from offworld.journal.records import Header
from offworld.planning.layout import table_id
from offworld.planning.spec import parse_run_spec
from offworld.planning.tables import read_table
from offworld.server.gate import MAX_BODY_BYTES, bearer_token, refusal
from offworld.server.guest_links import USUAL_SEEDS, plan_link
from offworld.server.guests import CLOSED, LiveGuest
from offworld.server.host import TableHost, journal_of
from offworld.server.lobby import Lobby, Paused
from offworld.server.reception import Reception

Action = Callable[[object], Awaitable[Any]]

_UNDER_RUN = "`run` is serving this folder, and opens its own tables. Use `serve` on another folder."


class Operator:
    """Commands and pages both act through it. There is no lobby while `run` serves the folder."""

    def __init__(self, host: TableHost, lobby: Lobby | None) -> None:
        self.host = host
        self.opens_tables = lobby is not None
        self._lobby = lobby
        self._reception = Reception(host, lobby) if lobby else None

    @property
    def lobby(self) -> Lobby:
        if not self._lobby:
            raise UsageError(_UNDER_RUN)
        return self._lobby

    @property
    def reception(self) -> Reception:
        if not self._reception:
            raise UsageError(_UNDER_RUN)
        return self._reception

    def listing(self) -> dict[str, list[dict[str, Any]]]:
        paused = self._lobby.paused if self._lobby else {}
        return {
            "tables": [_describe_live(name, guests) for name, guests in self.host.live.items()],
            "paused": [_describe_paused(name, each) for name, each in paused.items()],
            "guests": self._reception.describe_all() if self._reception else [],
        }

    async def guest_at(self, table: str, seat: str) -> LiveGuest:
        if self._lobby:
            await self._lobby.take_up_table(table)
        return self.host.playing(table, seat)

    async def take_up(self, table: str) -> None:
        await self.lobby.take_up_table(table)
        if paused := self.lobby.paused.get(self._listed(table)):
            raise Refusal(f"Table {table} cannot be taken up. {paused.reason}")

    async def close(self, table: str) -> None:
        if self._lobby:
            await self._lobby.close_table(self._listed(table), CLOSED)
        else:
            self.host.close_table(self._listed(table), CLOSED)

    def _listed(self, table: str) -> str:
        """The journal of a table that `listing` names."""
        resting = [*self._lobby.paused, *self.reception.unfinished()] if self._lobby else []
        return journal_of(table, [*self.host.live, *resting])


class TableName(msgspec.Struct, forbid_unknown_fields=True):
    table: str


class Place(TableName):
    seat: str


class Handing(Place):
    bot: str | None = None


class GuestName(msgspec.Struct, forbid_unknown_fields=True):
    name: str


class NewGuest(GuestName):
    seeds: str = USUAL_SEEDS
    worlds: dict[str, dict[str, Any]] = {}


def operator_routes(operator: Operator, token: str) -> list[Route]:
    async def open_table(body: object) -> Any:
        path, invitations = await operator.lobby.open(parse_run_spec(body, "The table"))
        return {"table": table_id(path), "journal": path.name, "seats": [asdict(each) for each in invitations]}

    async def list_tables(_body: object) -> Any:
        return operator.listing()

    async def close_table(body: object) -> Any:
        await operator.close(read_table(body, TableName, "The table").table)

    async def invite(body: object) -> Any:
        place = read_table(body, Place, "The invitation")
        return asdict(operator.host.invite_anew(await operator.guest_at(place.table, place.seat)))

    async def hand_over(body: object) -> Any:
        handing = read_table(body, Handing, "The handover")
        return {"bot": operator.host.hand_over(await operator.guest_at(handing.table, handing.seat), handing.bot)}

    async def add_guest(body: object) -> Any:
        guest = read_table(body, NewGuest, "The guest")
        url = operator.reception.add(plan_link(guest.name, guest.seeds, guest.worlds))
        return operator.reception.describe(guest.name) | {"url": url}

    async def renew_link(body: object) -> Any:
        name = read_table(body, GuestName, "The guest").name
        url = operator.reception.renew(name)
        return operator.reception.describe(name) | {"url": url}

    async def revoke_link(body: object) -> Any:
        name = read_table(body, GuestName, "The guest").name
        await operator.reception.revoke(name)
        return operator.reception.describe(name)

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
        route("POST", "/api/closures", close_table),
        route("POST", "/api/invitations", invite),
        route("POST", "/api/handovers", hand_over),
        route("POST", "/api/guests", add_guest),
        route("POST", "/api/renewals", renew_link),
        route("POST", "/api/revocations", revoke_link),
    ]


def _describe(journal: str, header: Header) -> dict[str, Any]:
    return {
        "table": table_id(Path(journal)),
        "journal": journal,
        "world": header.conditions.world,
        "seed": header.seed,
        "players": {seat: assignment.player for seat, assignment in header.seats.items()},
    }


def _describe_live(journal: str, guests: dict[str, LiveGuest]) -> dict[str, Any]:
    table = next(iter(guests.values())).table
    return _describe(journal, table.header) | {
        "outside": [seat for seat, guest in guests.items() if not guest.seat.done],
        "absent": sorted(table.absent),
        "waiting": list(dict.fromkeys(branch.seat for branch in table.episode.waiting())),
    }


def _describe_paused(journal: str, paused: Paused) -> dict[str, Any]:
    outside = [seat for seat, assignment in paused.header.seats.items() if assignment.kind.is_outside]
    return _describe(journal, paused.header) | {"outside": outside, "reason": paused.reason}
