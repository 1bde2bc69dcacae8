"""The pages of runs: their list, a run's episodes and its report. They run in threads."""

from collections.abc import Callable
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.requests import Request
from starlette.responses import Response

from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.rows import Row
from offworld.api.reading.loading import Results
from offworld.core.collection import without_collection
from offworld.core.errors import UsageError
from offworld.server.pages.catalog import Catalog
from offworld.server.pages.folded_charts import FoldedCharts
from offworld.server.pages.responses import download, page

_ROWS_A_PAGE = 100
# A page that keeps itself up to date sends this header, with the version that it shows.
_SHOWN = "offworld-shown"
_EXPORTS: dict[str, Callable[[Results, Path], object]] = {
    "html": Results.write_html,
    "csv": Results.write_csv,
    "json": lambda results, path: path.write_text(results.to_json(), encoding="utf-8"),
}


class ResultPages:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.charts = FoldedCharts()

    def runs(self, request: Request) -> Response:
        return page("runs.html", runs=self._catalog.listings(patient=_SHOWN in request.headers))

    def episodes(self, request: Request) -> Response:
        """204 for a page that is up to date."""
        run, player = request.path_params["run"], request.query_params.get("player", "")
        listing = self._catalog.listing(run)
        playing = listing.progress.playing() if listing.progress else []
        version = f"{listing.read_at}-{hash(tuple(playing))}"
        if request.headers.get(_SHOWN) == version:
            return Response(status_code=204)
        contents = self._catalog.contents(run)
        rows = [row for row in contents.episodes if player in ("", row.player)]
        pages = max(1, ceil(len(rows) / _ROWS_A_PAGE))
        number = min(pages, max(1, whole_number(request, "page")))
        return page(
            "episodes.html",
            **self._heading(run),
            version=version,
            progress=listing.progress,
            playing=playing,
            rows=_distinguished(rows[(number - 1) * _ROWS_A_PAGE : number * _ROWS_A_PAGE], contents.episodes),
            players=sorted({*contents.order, *(row.player for row in contents.episodes)}),
            player=player,
            number=number,
            pages=pages,
            notes=contents.notes,
        )

    @without_collection()
    def report(self, request: Request) -> Response:
        run = request.path_params["run"]
        results = self._reported(run)
        values = {"report": self.charts.deferred(results.report), "problems": results.notes, "exports": list(_EXPORTS)}
        return page("run_report.html", **self._heading(run), **values)

    def export(self, request: Request) -> Response:
        """The file that `offworld report` writes, redacted as it is."""
        run, kind = request.path_params["run"], request.path_params["kind"]
        if kind not in _EXPORTS:
            raise UsageError(f"A report is exported as one of {', '.join(_EXPORTS)}.")
        with TemporaryDirectory() as scratch:
            path = Path(scratch, f"report.{kind}")
            _EXPORTS[kind](self._reported(run), path)
            return download(path.read_bytes(), f"{self._catalog.title(run)}.{kind}")

    def _reported(self, run: str) -> Results:
        results = self._catalog.contents(run)
        if not results.episodes:
            raise UsageError(" ".join(["This run holds no episodes that can be read.", *results.notes[:1]]))
        return results

    def _heading(self, run: str) -> dict[str, str]:
        return {"run": run, "title": self._catalog.title(run)}


def _distinguished(shown: list[Row], run: list[Row]) -> list[tuple[Row, str]]:
    """Each row with those of its conditions that are not the same in all the run's rows of its world."""
    variants = {(row.world, Conditions.of(row, None)) for row in run}
    shared: dict[str, set[tuple[str, str]]] = {}
    for world, conditions in variants:
        facts = set(conditions.facts().items())
        shared[world] = shared.get(world, facts) & facts

    def distinction(row: Row) -> str:
        facts = Conditions.of(row, None).facts().items()
        return "; ".join(" ".join(fact) for fact in facts if fact not in shared[row.world])

    return [(row, distinction(row)) for row in shown]


def whole_number(request: Request, name: str, default: int = 0) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default
