"""Reads a rule report, forgiving markup, prose and other ways to name a function."""

import re
from contextlib import suppress
from typing import NamedTuple

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.language.salvage import statement_end
from offworld.worlds.aliencode.language.source import plain_lines
from offworld.worlds.aliencode.report.request import PREFIX
from offworld.worlds.aliencode.rules import TARGETS

_NAME = rf"(?:{PREFIX})?({'|'.join(TARGETS)})"
_HEADING = re.compile(rf"[\W\d]*+{_NAME}\b(?:\([\w, .]*\))?", re.IGNORECASE)
_FUNCTION_NAME = re.compile(_NAME, re.IGNORECASE)
_VERDICT = re.compile(r"\W*+(?:MANUAL|UNKNOWN)\b", re.IGNORECASE)
_CRAFT = re.compile(r"(?<![\w])CRAFT\s+(\w+)\s*\(")


class Report(NamedTuple):
    """`functions` maps a target to its description. `helpers` are all the functions that could be read."""

    functions: dict[str, tree.Craft]
    helpers: list[tree.Craft]
    readable: bool


def read_report(text: str) -> Report:
    """Of two entries for one target, the later counts."""
    try:
        lines = plain_lines(text)
    except AlienError:
        return Report({}, [], readable=False)
    functions: dict[str, tree.Craft] = {}
    helpers: list[tree.Craft] = []
    has_verdict = False
    # The target of the last heading, until a function is named after it.
    heading: str | None = None
    start = 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if named := _HEADING.match(line):
            heading = named[1].upper()
            if _VERDICT.match(line, named.end()):
                functions.pop(heading, None)
                heading, has_verdict = None, True
        elif heading and _VERDICT.match(line):
            functions.pop(heading, None)
            heading, has_verdict = None, True
        if (header := _CRAFT.search(line)) and (named or not any(map(str.isalpha, line[: header.start()]))):
            end = statement_end(lines, start)
            own = _FUNCTION_NAME.fullmatch(header[1])
            name = PREFIX + own[1].upper() if own else header[1]
            if function := _function([f"CRAFT {name}({line[header.end() :]}", *lines[start + 1 : end]]):
                if own:
                    functions[own[1].upper()], heading = function, None
                elif heading and not _is_helper_of(functions.get(heading), function):
                    functions[heading] = function
                helpers.append(function)
        start = end
    return Report(functions, helpers, has_verdict or bool(functions))


def _function(lines: list[str]) -> tree.Craft | None:
    with suppress(AlienError):
        function = parse_lines([line.rstrip().rstrip("`") for line in lines])[0]
        return function if isinstance(function, tree.Craft) else None
    return None


def _is_helper_of(earlier: tree.Craft | None, function: tree.Craft) -> bool:
    return earlier is not None and function.name != earlier.name and function.name in tree.words_in(earlier.body)
