"""Finds the program in what a player sent."""

import re

from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.limits import SOURCE_CHARACTERS
from offworld.worlds.aliencode.language.vocabulary import RESERVED_WORDS

_OPENING = re.compile(r"\s*(?:```|~~~)|[^`#]*```[\w+-]*\s*$")
_CLOSING = re.compile(r"\s*(?:```|~~~)")
_CODE = re.compile(rf"\s*(?:(?:{'|'.join(sorted(RESERVED_WORDS))})\b|[a-z_]\w*\()")
_ON_ONE_LINE = re.compile(r"```([^`]+)```")


def plain_lines(text: str) -> list[str]:
    """The lines, whatever their endings, without a byte order mark."""
    if len(text) > SOURCE_CHARACTERS:
        raise AlienError(1, f"the text is longer than {SOURCE_CHARACTERS:,} characters")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def fenced_blocks(lines: list[str]) -> list[list[str]]:
    """A fence that is never closed runs to the end."""
    blocks: list[list[str]] = []
    inside = False
    for line in lines:
        if inside:
            if _CLOSING.match(line):
                inside = False
            else:
                inside = not line.rstrip().endswith("```") or "#" in line
                blocks[-1].append(line if inside else line.rstrip().rstrip("`"))
        elif whole := _ON_ONE_LINE.fullmatch(line.strip()):
            blocks.append([whole[1]])
        elif _OPENING.match(line):
            blocks.append([])
            inside = True
    return blocks


def program_lines(text: str) -> list[str]:
    """With fences, the program is every block that holds code, in order, and prose and sample output are dropped."""
    lines = plain_lines(text)
    if "```" not in text and "~~~" not in text:
        return lines
    blocks = [block for block in fenced_blocks(lines) if any(map(str.strip, block))]
    if not blocks:
        return [line for line in lines if not _CLOSING.match(line)]
    code = [block for block in blocks if any(map(_CODE.match, block))] or blocks
    return [line for block in code for line in dedented(block)]


def dedented(lines: list[str]) -> list[str]:
    margin = min((indent_of(line) for line in lines if line.strip() and line.lstrip()[0] != "#"), default=0)
    return [" " * (indent_of(line) - margin) + line.lstrip() for line in lines]
