"""Reads code that stands among prose with no fence around it."""

from contextlib import suppress

from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.language.source import indent_of, program_lines
from offworld.worlds.aliencode.language.vocabulary import RESERVED_WORDS


def statement_end(lines: list[str], start: int) -> int:
    """Where the statement that begins at `start` ends, going by indentation alone."""
    indent = indent_of(lines[start])
    for end in range(start + 1, len(lines)):
        text = lines[end].lstrip()
        continues = not text or text.startswith((")", "LEST ", "DEFAULT")) or text[0] == "#"
        if not continues and indent_of(lines[end]) <= indent:
            return end
    return len(lines)


def parse_forgivingly(text: str, function: str) -> tree.Block:
    """If the whole does not parse, keeps the statements that do, provided that the last try at `function` is one."""
    lines = program_lines(text)
    try:
        return parse_lines(lines)
    except AlienError as error:
        program: tree.Block = []
        found = False
        start = 0
        while start < len(lines):
            words = lines[start].replace("(", " ").split(maxsplit=2)
            end = statement_end(lines, start) if words and words[0] in RESERVED_WORDS else start + 1
            is_wanted = words[:2] == ["CRAFT", function]
            found &= not is_wanted
            with suppress(AlienError):
                program += parse_lines(lines[start:end], first_number=start + 1)
                found |= is_wanted
            start = end
        if not found:
            raise error
        return program
