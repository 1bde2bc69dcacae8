"""Who may reach which page. Only the files that hold no data are open to all."""

import inspect
from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, request_response
from starlette.staticfiles import StaticFiles

from offworld.core.errors import OffworldError, UsageError
from offworld.reports.html.render import stylesheet
from offworld.server.gate import MAX_BODY_BYTES, SeatGate
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.operator import Operator
from offworld.server.pages.catalog import Catalog
from offworld.server.pages.episode import EpisodePages
from offworld.server.pages.explanation import Explanations
from offworld.server.pages.guest import GuestPages
from offworld.server.pages.responses import json_response, notice, page
from offworld.server.pages.results import ResultPages
from offworld.server.pages.seat import SeatPages
from offworld.server.pages.session import Session
from offworld.server.pages.tables import TablePages
from offworld.server.pages.verdicts import VerdictPages


def page_routes(host: TableHost, lobby: Lobby | None, desk: Operator, session: Session) -> list[BaseRoute]:
    def signed_out() -> Response:
        return notice(
            401, "Sign in", "Open the link that `offworld serve` printed. It changes each time the server starts."
        )

    async def sign_in(request: Request) -> Response:
        return session.begin(request, secure=host.site.startswith("https:")) or signed_out()

    async def contact(request: Request) -> Response:
        return json_response({"signed_in": session.holds(request)})

    def operator(path: str, handler: Callable[[Request], Any], method: str = "GET") -> Route:
        async def respond(request: Request) -> Response:
            if not session.holds(request):
                return signed_out()
            # A browser names the origin of every post, and `OriginGate` has refused all but this server's own.
            if method == "POST" and "origin" not in request.headers:
                return notice(403, "Refused", "A form must be sent from this server's own page.")
            try:
                is_async = inspect.iscoroutinefunction(handler)
                response: Response = await (handler(request) if is_async else run_in_threadpool(handler, request))
            except OffworldError as error:
                return notice(404 if isinstance(error, UsageError) else 500, "This cannot be shown", str(error))
            return response

        return Route(path, respond, methods=[method], max_body_size=MAX_BODY_BYTES)

    def seated(path: str, handler: Callable[[Request], Any], method: str) -> Route:
        gate = SeatGate(request_response(handler), host, lobby, for_people=True)
        return Route(path, gate, methods=[method], max_body_size=MAX_BODY_BYTES)

    catalog = Catalog(host.folder)
    seat = SeatPages(host)
    results, episodes, tables = ResultPages(catalog), EpisodePages(catalog), TablePages(desk)
    guest, verdicts = GuestPages(desk), VerdictPages(catalog)
    return [
        Route("/static/report.css", lambda _request: Response(stylesheet(), media_type="text/css")),
        Mount("/static", StaticFiles(packages=[(__package__, "static")])),
        Route("/sign-in", sign_in),
        Route("/contact", contact),
        Route("/play", lambda _request: page("play.html")),
        seated("/seat/state", seat.state, "GET"),
        seated("/seat/call", seat.call, "POST"),
        seated("/seat/drafts", seat.keep_drafts, "POST"),
        seated("/seat/practice", seat.practise_first, "POST"),
        operator("/practice", seat.practise, "POST"),
        Route("/guest", lambda _request: page("guest.html")),
        Route("/guest/progress", guest.progress),
        Route("/guest/play", guest.play, methods=["POST"]),
        Route("/guest/practice", guest.practise, methods=["POST"]),
        operator("/", results.runs),
        operator("/compare", verdicts.compare),
        operator("/leaderboard", verdicts.leaderboard),
        operator("/runs/{run}", results.episodes),
        operator("/runs/{run}/report", results.report),
        operator("/runs/{run}/report.{kind}", results.export),
        operator("/charts/{report}/{scope}/{chart}", results.charts.draw),
        operator("/runs/{run}/episodes/{episode}", episodes.show),
        operator("/runs/{run}/episodes/{episode}/frames", episodes.frames),
        operator("/runs/{run}/episodes/{episode}/explanation", Explanations(catalog).show),
        *(operator(*route) for route in tables.routes()),
    ]
