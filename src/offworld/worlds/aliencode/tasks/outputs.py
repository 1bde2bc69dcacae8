"""Reads what an answer says that a program prints."""

import re

from offworld.exploration.reading import (
    SEVERAL,
    Unreadable,
    explains,
    hedges,
    lines_of,
    names_a_value,
    split_at_fences,
    undress,
    unfenced,
)

Words = tuple[tuple[str, ...], ...]

_WORD = re.compile(r"[^\s\[\](),]+|\S")
# No task prints a capital followed by small letters, apart from these three words.
_SENTENCE = re.compile(r"[\s(#]*+(?!True|False|None)(?:[A-Z][a-z']++|I |or\b)")
_OTHER_WORLD = re.compile(r"\bmanual\b.{0,40}\bwould\b|\bwould\b.{0,40}\bmanual\b", re.IGNORECASE)


def words_of(lines: list[str]) -> Words:
    """Spacing, backticks and the style of quotes make no difference."""
    return tuple(words for line in lines if (words := tuple(_WORD.findall(line.replace('"', "'").replace("`", "")))))


def as_it_stands(answer: str) -> Words:
    return words_of(lines_of(unfenced(answer)))


def read_output(answer: str) -> Words:
    """Raises `Unreadable`."""
    if (output := undress(answer).only(_output_in)) is None:
        raise Unreadable("It holds no output.")
    return output


def is_plain_output(answer: str) -> bool:
    """Raises `Unreadable`."""
    return read_output(answer) == as_it_stands(answer) and "`" not in unfenced(answer)


def _output_in(text: str) -> Words | None:
    """The last fenced block is the output, since earlier ones quote the program or trace it."""
    lines = text.split("\n")
    blocks, prose = split_at_fences(lines)
    if not blocks:
        return words_of(_without_prose([line for line in lines if line.strip()])) or None
    output = words_of(blocks[-1])
    lead_in, closing = ("\n".join(each).strip() for each in prose[-2:])
    rival = len(blocks) > 1 and words_of(blocks[-2]) != output and "EMIT" not in "".join(blocks[-2])
    offers_both = rival and (not lead_in or hedges(f"{lead_in.splitlines()[-1]} `") or _OTHER_WORLD.search(lead_in))
    if offers_both or hedges(closing):
        raise Unreadable(SEVERAL)
    return output or None


def _without_prose(lines: list[str]) -> list[str]:
    """Words that lead up to the output end in a colon. A sentence beside it may name no value, unless as a reason."""
    for at, line in enumerate(lines):
        if at and explains(line) and not _SENTENCE.match(lines[at - 1]) and not lines[at - 1].endswith(":"):
            if hedges("\n".join(lines[at:])) or _leads_on(lines[at + 1 :]):
                break
            lines = lines[:at]
            break
    start = max((at + 1 for at, line in enumerate(lines) if _leads_on([line])), default=0)
    if start > 1 and hedges(f"{lines[start - 1]} `"):
        raise Unreadable(SEVERAL)
    lines = lines[start:]
    kept = [at for at, line in enumerate(lines) if not _SENTENCE.match(line)]
    sentences = "\n".join(line for line in lines if _SENTENCE.match(line))
    if kept and hedges(sentences):
        raise Unreadable(SEVERAL)
    if names_a_value(sentences) or (kept and kept[-1] - kept[0] >= len(kept)) or any(map(_mixes_in_prose, lines)):
        raise Unreadable("Its output cannot be told from its prose. Give the output alone.")
    return [lines[at] for at in kept]


def _leads_on(lines: list[str]) -> bool:
    return any(line.rstrip("*` \t").endswith(":") for line in lines)


def _mixes_in_prose(line: str) -> bool:
    return not _SENTENCE.match(line) and bool(re.search(r"[ (](?:or|because|maybe) ", line))
