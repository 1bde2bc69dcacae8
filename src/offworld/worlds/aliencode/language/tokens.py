"""Splits a program into logical lines of tokens, and reads and writes literals."""

import re
from typing import Any, NamedTuple

from offworld.worlds.aliencode.language.errors import AlienError, quoted
from offworld.worlds.aliencode.language.limits import INTEGER_BITS
from offworld.worlds.aliencode.language.source import indent_of

TOKEN = re.compile(
    r"""[A-Za-z_][A-Za-z0-9_]*|[(),:]|-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"""
    r"""|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\#.*|["'].*|\S"""
)
END = ""

_STRING = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'""")
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
_INTEGER_DIGITS = INTEGER_BITS * 3 // 10
# Leaves room for a rule that scales floats.
_LARGEST_FLOAT = 1e300


class Line(NamedTuple):
    """A statement's tokens, ending in `END`. It takes in the lines below while a bracket is open."""

    number: int
    indent: int
    tokens: list[str]


def logical_lines(lines: list[str], first_number: int) -> list[Line]:
    found: list[Line] = []
    open_brackets = 0
    for number, text in enumerate(lines, first_number):
        tokens = TOKEN.findall(text)
        if tokens and tokens[-1][0] == "#":
            tokens.pop()
        if not tokens:
            continue
        if open_brackets > 0:
            found[-1].tokens[-1:] = (*tokens, END)
        else:
            found.append(Line(number, indent_of(text), [*tokens, END]))
        open_brackets += tokens.count("(") - tokens.count(")")
    return found


def literal_value(token: str, line: int) -> Any:
    """None if the token is no literal."""
    first = token[:1]
    if "0" <= first <= "9" or (first in "-." and len(token) > 1):
        if token.lstrip("-").isdigit():
            if len(token) <= _INTEGER_DIGITS:
                return int(token)
        elif abs(float(token)) < _LARGEST_FLOAT:
            return float(token)
        raise AlienError(line, "a number is too large")
    if first == '"' or first == "'":
        return _string_value(token, line)
    return True if token == "YES" else False if token == "NO" else None


def _string_value(token: str, line: int) -> str:
    if not _STRING.fullmatch(token):
        raise AlienError(line, "a string is not closed")
    if odd := _UNPRINTABLE.search(token):
        raise AlienError(line, f"a string cannot hold {quoted(odd[0])}")
    if "\\" not in token:
        return token[1:-1]
    try:
        return _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], token[1:-1])
    except KeyError:
        raise AlienError(line, "a backslash must be followed by n, t, a quote or a backslash") from None


def literal_text(value: Any) -> str:
    if isinstance(value, bool):
        return "YES" if value else "NO"
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    return repr(value)
