"""Finds proofs among prose and fences, and cuts them into rows. Every pattern takes time linear in the text."""

import re
from collections.abc import Iterable
from typing import NamedTuple, cast

from offworld.worlds.alienlogic.calculus.mistakes import MAX_TEXT, Mistake

# The number, the bars, the formula and the justification; or else, last, a row that is none of a proof.
Row = tuple[str, str, str, str, str]

_MARGIN = r"[ \t>*`]*+"
_LABEL = r"[ \t*]*+:[ \t*]*+"
_HEADER = re.compile(
    rf"\n{_MARGIN}(?:proof:?[ \t]++)?(?:premises?{_LABEL}(.*+)\s*+{_MARGIN})?(?:goal|conclusion){_LABEL}(.*+)"
    r"(?=\s*+(?:(?:```\w*+|proof:?|-{3,}+)\s*+){0,3}+[ \t>]*+[0-9].*\[)",
    re.IGNORECASE,
)
_END = re.compile(rf"\n{_MARGIN}end(?:[ _]?proof)?[ \t*`.]*+$", re.IGNORECASE | re.MULTILINE)
_ROW = re.compile(
    r"^[ \t>]*+(?:([0-9]{1,9})[.):]?+([ \t|]*+)([^\[\n]*+)\[([^\]\n]*+)\][ \t]*+(?:(?:#|//|--|\().*+)?$"
    r"|(?!```|~~~|#|//|---|(?i:proof):?[ \t]*+$)(.++))",
    re.MULTILINE,
)
_LONG_BODY = 4_000
_LOOKALIKES = str.maketrans({"│": "|", "\N{NO-BREAK SPACE}": " ", "\N{ZERO WIDTH NO-BREAK SPACE}": " "})


class Script(NamedTuple):
    """One proof, before any of its formulas is read."""

    premises: str
    goal: str
    body: str

    def rows(self) -> Iterable[Row]:
        """A long proof's rows are cut as they are needed: held all at once, they crowd the processor's cache."""
        if len(self.body) <= _LONG_BODY:
            return _ROW.findall(self.body)
        return (cast(Row, found.groups("")) for found in _ROW.finditer(self.body))


def tidy(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise Mistake("TOO_LARGE", f"The text is longer than {MAX_TEXT:,} characters.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.translate(_LOOKALIKES)


def numbered_rows(text: str) -> list[re.Match[str]]:
    """Group 1 of each is its number."""
    return [found for found in _ROW.finditer(text) if found[1]]


def find_scripts(text: str) -> list[Script]:
    """A proof begins with its header. It runs to END, or without one to the last of its numbered rows."""
    # A pattern that begins with a newline is found much faster than one that begins with ^.
    text = "\n" + tidy(text)
    headers = list(_HEADER.finditer(text))
    scripts = []
    for position, found in enumerate(headers, 1):
        limit = headers[position].start() if position < len(headers) else len(text)
        end = _END.search(text, found.end(), limit)
        body = text[found.end() : end.start() if end else limit]
        if not end and (numbered := numbered_rows(body)):
            body = body[: numbered[-1].end()]
        scripts.append(Script(found[1] or "", found[2], body))
    return scripts


def only_script(text: str) -> Script:
    scripts = find_scripts(text)
    if len(scripts) > 1:
        raise Mistake("SYNTAX", f"The text holds {len(scripts):,} proofs. Send one at a time.")
    if not scripts:
        raise Mistake("SYNTAX", "Found no proof. Write PROOF, `premises:`, `goal:`, the numbered lines and END.")
    return scripts[0]
