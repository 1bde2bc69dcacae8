"""The templates with their filters, the stylesheet, and the self-contained page that is made of them."""

import base64
import hashlib
from functools import cache
from importlib import resources
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from offworld.analysis.results.averages import measures_in
from offworld.analysis.results.cost import Cost
from offworld.analysis.wording import counted, excerpt, printable
from offworld.core.extras import release
from offworld.reports import numbers
from offworld.reports.charts.inline import inline_svg
from offworld.reports.files import writing_report
from offworld.reports.html.contents import Report
from offworld.reports.parts import parts_table
from offworld.reports.terminal.dealings import dealings_table
from offworld.reports.terminal.scores import describe, score_interval
from offworld.reports.terminal.skill import missing_skill, skill_table

_PACKAGE = "offworld.reports.html"


@cache
def environment() -> Environment:
    """A page with templates of its own takes an `overlay` of it, with a `ChoiceLoader`."""
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "counted": counted,
        "dealings_table": dealings_table,
        "describe": describe,
        "dollars": numbers.dollars,
        "excerpt": excerpt,
        "inline_svg": inline_svg,
        "interval": numbers.interval,
        "measures_in": measures_in,
        "missing_skill": missing_skill,
        "number": numbers.number,
        "parts_table": parts_table,
        "percent": numbers.percent,
        "score_interval": score_interval,
        "skill_table": skill_table,
        "tokens": numbers.tokens,
        "verbatim": escape,
        "whole": "{:,}".format,
    }
    templates.tests["spent_nothing"] = _spent_nothing
    return templates


def stylesheet() -> str:
    return resources.files(_PACKAGE).joinpath("report.css").read_text(encoding="utf-8")


def page_of(report: Report) -> str:
    """The page's own policy lets it run no script and fetch nothing."""
    styles = stylesheet()
    return (
        environment()
        .get_template("report.html")
        .render(
            report=report,
            stylesheet=Markup(styles),
            stylesheet_hash=base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode(),
            version=release(),
        )
    )


def write_page(report: Report, path: Path) -> None:
    """Raises `UsageError` if the file cannot be written."""
    with writing_report(path, "html") as draft:
        draft.write_bytes(page_of(report).encode())


def _shown(value: object) -> object:
    """Escaping leaves control characters alone, and one of them can turn the rest of a sentence around."""
    return printable(value) if type(value) is str else value


def _spent_nothing(cost: Cost) -> bool:
    return (cost.input_tokens, cost.output_tokens, cost.dollars) == (0, 0, 0)
