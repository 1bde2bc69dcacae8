"""Finds the program in what a player sent."""

import re

from offworld.exploration.reading import is_fence, lines_of, split_at_fences
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.limits import SOURCE_CHARACTERS
from offworld.worlds.aliencode.language.vocabulary import RESERVED_WORDS

_CODE = re.compile(rf"\s*(?:(?:{'|'.join(sorted(RESERVED_WORDS))})\b|[a-z_]\w*\()")


def plain_lines(text: str) -> list[str]:
    """The lines, whatever their endings, without a byte order mark."""
    if len(text) > SOURCE_CHARACTERS:
        raise AlienError(1, f"the text is longer than {SOURCE_CHARACTERS:,} characters")
    return lines_of(text)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def program_lines(text: str) -> list[str]:
    """With fences, the program is every block that holds code, in order, and prose and sample output are dropped."""
    lines = plain_lines(text)
    if "```" not in text and "~~~" not in text:
        return lines
    blocks = [block for block in split_at_fences(lines)[0] if any(map(str.strip, block))]
    if not blocks:
        return [line for line in lines if not is_fence(line)]
    code = [block for block in blocks if any(map(_CODE.match, block))] or blocks
    return [line for block in code for line in dedented(block)]


def dedented(lines: list[str]) -> list[str]:
    margin = min((indent_of(line) for line in lines if line.strip() and line.lstrip()[0] != "#"), default=0)
    return [" " * (indent_of(line) - margin) + line.lstrip() for line in lines]
