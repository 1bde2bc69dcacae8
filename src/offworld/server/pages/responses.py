"""Pages and JSON as responses that a browser neither stores, frames nor runs foreign code in."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.responses import Response

from offworld.analysis.wording import brief_names
from offworld.reports.html.render import environment

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@cache
def _templates() -> Environment:
    shared = environment()
    assert shared.loader
    templates = shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))
    templates.filters = shared.filters | {"stem": lambda path: Path(path).stem, "brief": brief_names}
    return templates


def page(template: str, status: int = 200, /, **values: Any) -> Response:
    return Response(_templates().get_template(template).render(values), status, _HEADERS, "text/html")


def notice(status: int, title: str, text: str) -> Response:
    return page("notice.html", status, title=title, text=text)


def download(content: bytes, name: str) -> Response:
    headers = _HEADERS | {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}"}
    return Response(content, 200, headers, "application/octet-stream")


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, _HEADERS, "application/json")
