"""The charts in a served report's folded sections. Each takes a tenth of a second, so it is drawn only if asked for."""

import threading
from uuid import uuid4

from starlette.requests import Request
from starlette.responses import Response

from offworld.reports.charts.chart import Chart
from offworld.reports.charts.inline import inline_svg
from offworld.reports.html.contents import Report
from offworld.server.pages.responses import json_response

_REPORTS_KEPT = 32


class FoldedCharts:
    """A page gets the charts of the results that it shows, however its run has gone on since."""

    def __init__(self) -> None:
        self._shown: dict[str, dict[str, dict[str, Chart]]] = {}
        self._changing = threading.Lock()

    def deferred(self, report: Report) -> Report:
        """The report with an address for each chart of its sections."""
        name = uuid4().hex
        with self._changing:
            self._shown[name] = {section.scope: section.charts for section in report.sections}
            while len(self._shown) > _REPORTS_KEPT:
                del self._shown[next(iter(self._shown))]

        def addressed(scope: str, charts: dict[str, Chart]) -> dict[str, Chart]:
            return {key: chart._replace(address=f"/charts/{name}/{scope}/{key}") for key, chart in charts.items()}

        return report._replace(
            sections=[each._replace(charts=addressed(each.scope, each.charts)) for each in report.sections]
        )

    def draw(self, request: Request) -> Response:
        name, scope, key = (request.path_params[each] for each in ("report", "scope", "chart"))
        if chart := self._shown.get(name, {}).get(scope, {}).get(key):
            return json_response({"svg": str(inline_svg(chart, scope))})
        return json_response({"error": "Reload this page to see the chart."}, 404)
