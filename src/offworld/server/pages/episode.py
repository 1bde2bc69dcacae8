"""The pages of one episode, live or finished. They run in threads, and read only its journal."""

from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from offworld import worlds
from offworld.analysis.results.summary import summarize_player
from offworld.analysis.wording import brief_names, without_address
from offworld.api.reading.loading import load
from offworld.core.errors import OffworldError
from offworld.core.explanation import Explains
from offworld.core.picture import Picture
from offworld.journal.file import is_being_written
from offworld.journal.playback import Playback, playback
from offworld.journal.records import Header
from offworld.reports.charts.milestones import milestones_chart
from offworld.reports.charts.palette import looks_of
from offworld.reports.terminal.dealings import account_table, entry_lines
from offworld.server.pages.catalog import Catalog
from offworld.server.pages.feed import Feed
from offworld.server.pages.progress import halt_sentence
from offworld.server.pages.responses import json_response, page
from offworld.server.pages.results import whole_number

_FEEDS_KEPT = 16


@lru_cache(8)
def _as_it_stands(path: Path, _size: int, _changed: int) -> Playback:
    """Folding a trajectory grades every answer again, and each of its milestones is a page."""
    return playback(path, None, since=inf)


def _exams(request: Request, marked: Picture | None) -> dict[str, Any]:
    """All of them by milestone, and the one that is asked for."""
    exams = {exam["milestone"]: exam for exam in (marked["exams"] if marked else ())}
    return {"exams": exams, "exam": exams.get(whole_number(request, "milestone", max(exams, default=0)))}


def _dealings(path: Path) -> dict[str, Any]:
    """The account as `report --dealings` words it, where the world keeps one."""
    account = next(iter(load(path).accounts), None)
    if account is None:
        return {"account": None}
    entries = [(each.turn, list(entry_lines(each))) for each in account.dealings or ()]
    return {"account": account, "totals": account_table(account), "entries": entries}


def _explainable(seen: Playback) -> dict[str, str]:
    """The players that the page offers to explain, by seat."""
    if not (seen.finished and isinstance(worlds.load(seen.header.conditions.world_id), Explains)):
        return {}
    return {seat: without_address(each.player) for seat, each in seen.header.seats.items() if each.evaluated}


def _seats(header: Header) -> dict[str, dict[str, object]]:
    labels = brief_names(each.player for each in header.seats.values())
    return {
        seat: {"player": each.player, "label": labels[each.player], "tested": each.evaluated}
        for seat, each in header.seats.items()
    }


class EpisodePages:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._feed = lru_cache(_FEEDS_KEPT)(Feed)

    def show(self, request: Request) -> Response:
        path = self._journal(request)
        is_playing, stat = is_being_written(path), path.stat()
        seen = _as_it_stands(path, stat.st_size, stat.st_mtime_ns)
        run = request.path_params["run"]
        values = {
            "run": run,
            "title": self._catalog.title(run),
            "name": path.stem,
            "playback": seen,
            "header": seen.header,
            "explainable": _explainable(seen),
        }
        if seen.last["kind"] != "exploration":
            by_seat = seen.last.get("examined", {})
            seat = request.query_params.get("seat") or next(iter(by_seat), "")
            examined = by_seat.get(seat)
            values |= _exams(request, examined) | _dealings(path)
            return page("watch.html", **values, seats=_seats(seen.header), seat=seat, examined=examined)
        (row,) = rows = load(path).episodes
        chart = milestones_chart([summarize_player(rows)], looks_of([row.player]))
        halt = halt_sentence(row.fault, not (is_playing or seen.finished))
        return page("trajectory.html", **values, **_exams(request, seen.last), row=row, chart=chart, halt=halt)

    def frames(self, request: Request) -> Response:
        """What is new since the given `version`, or 204."""
        try:
            feed = self._feed(self._journal(request), request.query_params.get("seat") or None)
            news = feed.since(request.query_params.get("version", ""))
        except OffworldError as error:
            return json_response({"error": str(error)}, 404)
        return json_response(news) if news else Response(status_code=204)

    def _journal(self, request: Request) -> Path:
        return self._catalog.journal(request.path_params["run"], request.path_params["episode"])
