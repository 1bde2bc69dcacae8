"""A chart as an element of a page."""

import re
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup

from offworld.reports.charts.chart import Chart, picture
from offworld.reports.charts.palette import VARIABLES

_DROPPED = ("metadata", "style")
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+")
_GEOMETRY = ("d", "x", "y", "transform")


# A server shows the charts of an unchanged report again.
@lru_cache(64)
def inline_svg(chart: Chart, scope: str) -> Markup:
    """SVG that takes its colours and font from the page. `scope` keeps its ids apart from those of other charts.

    A strict Content-Security-Policy drops `style` attributes and elements, so it has none.
    """
    root = ElementTree.fromstring(picture(chart, "svg"))
    for element in root.iter():
        element[:] = [child for child in element if _local(child.tag) not in _DROPPED]
        element.tag = _local(element.tag)
        element.attrib = _attributes(element, f"{scope}-{chart.name}-")
        element.tail = None
        if element.tag not in ("text", "tspan"):
            element.text = None
    root.attrib = {"class": "chart", "viewBox": root.attrib["viewBox"], "role": "img", "aria-label": chart.title}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: ElementTree.Element, prefix: str) -> dict[str, str]:
    attributes = {_local(name): value for name, value in element.attrib.items()}
    for declaration in attributes.pop("style", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        if value and name != "font-family":
            attributes[name] = f"var(--{VARIABLES[value]})" if value in VARIABLES else value
    if element.tag == "g":
        attributes.pop("id", None)
    for name, value in attributes.items():
        if name == "id":
            attributes[name] = prefix + value
        elif name in ("href", "clip-path"):
            attributes[name] = value.replace("#", f"#{prefix}")
        elif name in _GEOMETRY:
            attributes[name] = " ".join(_LONG_DECIMAL.sub(r"\1", value).split())
    return attributes
