"""Reads a rule report, forgiving markup, prose and other ways to name a function."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from offworld.exploration.reading import Unreadable, undress
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.language.salvage import statement_end
from offworld.worlds.aliencode.language.source import plain_lines
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.report.request import PREFIX
from offworld.worlds.aliencode.rules import TARGETS

_NAME = rf"({PREFIX})?({'|'.join(TARGETS)})"
_HEADING = re.compile(rf"[\W\d]*+{_NAME}\b(?:\([\w, .]*\))?", re.IGNORECASE)
_FUNCTION_NAME = re.compile(_NAME, re.IGNORECASE)
_VERDICT = re.compile(r"\W*+(MANUAL|UNKNOWN)\b", re.IGNORECASE)
_MARKUP_AND_REMARK = re.compile(r"[^\w(#]*+(?:[(#].*)?")
_SENTENCE_GOES_ON = re.compile(r"[ '\u2019]++\w")
_CRAFT = re.compile(r"(?<![\w])CRAFT\s+(\w+)\s*\(")


class Report(NamedTuple):
    """`functions` maps a target to its description. `helpers` are all the functions that could be read.

    `broken` are the targets whose only function could not be read.
    """

    functions: dict[str, tree.Craft]
    helpers: list[tree.Craft]
    readable: bool
    broken: tuple[str, ...] = ()


class _Heading(NamedTuple):
    """A firm one is the name in capitals with no prose, which cannot be a passing remark."""

    target: str
    line: int
    firm: bool


class _Definition(NamedTuple):
    """`declared` is the target, if the function's name leaves no doubt of it."""

    function: tree.Craft
    declared: str | None
    heading: _Heading | None


class _Verdict(NamedTuple):
    """Only a bare one takes a function back, since a note such as "manual says..." begins in the same way."""

    target: str
    bare: bool


class _Broken(NamedTuple):
    target: str


def read_report(text: str) -> Report:
    """Of two entries for one target the later counts, except that a guess never displaces a declared one."""
    try:
        items = list(_items(plain_lines(undress(text, keep_literals=True).text)))
    except (AlienError, Unreadable):
        return Report({}, [], readable=False)
    definitions = [item for item in items if isinstance(item, _Definition)]
    guesser = _Guesser(definitions)
    declared: dict[str, tree.Craft] = {}
    guessed: dict[str, tree.Craft] = {}
    broken: dict[str, None] = {}
    for item in items:
        if isinstance(item, _Broken):
            broken[item.target] = None
        elif isinstance(item, _Verdict):
            if item.bare:
                declared.pop(item.target, None)
                guessed.pop(item.target, None)
        elif item.declared:
            declared[item.declared] = item.function
        elif target := guesser.target_of(item):
            guessed[target] = item.function
    functions = guessed | declared
    has_verdict = any(isinstance(item, _Verdict) for item in items)
    lost = tuple(target for target in broken if target not in functions)
    return Report(functions, [each.function for each in definitions], has_verdict or bool(functions), lost)


class _Guesser:
    """Tells an entry under a name of the player's own from a helper."""

    def __init__(self, definitions: list[_Definition]) -> None:
        self._follows_the_form = any(each.declared for each in definitions)
        self._callers: dict[str, list[_Definition]] = {}
        for each in definitions:
            for word in tree.words_in(each.function.body) - {each.function.name, *each.function.parameters}:
                self._callers.setdefault(word, []).append(each)

    def target_of(self, definition: _Definition) -> str | None:
        function, _, heading = definition
        callers = self._callers.get(function.name, [])
        if heading and heading.firm:
            # One entry may build on another.
            is_helper = any(caller.declared or caller.heading == heading for caller in callers)
            return None if is_helper else heading.target
        if callers or self._follows_the_form:
            return None
        if own := _FUNCTION_NAME.fullmatch(function.name):
            return own[2].upper()
        return heading.target if heading else None


def _items(lines: list[str]) -> Iterator[_Definition | _Verdict | _Broken]:
    heading: _Heading | None = None
    start = 0
    while start < len(lines):
        line, end = lines[start], start + 1
        header = _CRAFT.search(line)
        prose = line[: header.start()] if header else line
        if named := _HEADING.match(prose):
            prose = prose[named.end() :]
            is_capital = named[2].isupper()
            # Many targets are also plain words, with which a sentence or a comment may begin.
            if is_capital or named[1] or _VERDICT.match(prose) or not _SENTENCE_GOES_ON.match(prose):
                heading = _Heading(named[2].upper(), start, is_capital and not _has_letters(prose))
        if heading and (verdict := _VERDICT.match(prose)):
            rest = prose[verdict.end() :]
            yield _Verdict(heading.target, bare=bool(_MARKUP_AND_REMARK.fullmatch(rest)))
            if verdict[1].isupper() or not _SENTENCE_GOES_ON.match(rest):
                heading = None
        if header and (named or not _has_letters(line[: header.start()])):
            end = _function_end(lines, start)
            own = _FUNCTION_NAME.fullmatch(header[1])
            declared = own[2].upper() if own and (own[1] or own[2].isupper()) else None
            # An operation's name cannot be defined. Any other is kept, for the functions that call it.
            name = PREFIX + header[1] if header[1] in SIGNATURES else header[1]
            if function := _function([f"CRAFT {name}({line[header.end() :]}", *lines[start + 1 : end]]):
                yield _Definition(function, declared, heading)
            elif declared:
                yield _Broken(declared)
            if declared:
                heading = None
        start = end


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _function_end(lines: list[str], start: int) -> int:
    """Leaves out comments at the margin after the body, which may be Markdown headings."""
    end = statement_end(lines, start)
    while end > start + 1 and (lines[end - 1].startswith("#") or not lines[end - 1].strip()):
        end -= 1
    return end


def _function(lines: list[str]) -> tree.Craft | None:
    with suppress(AlienError):
        function = parse_lines([line.rstrip().rstrip("`") for line in lines])[0]
        return function if isinstance(function, tree.Craft) else None
    return None
