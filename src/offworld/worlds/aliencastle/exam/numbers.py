"""Reads the one number that an answer gives."""

import re

from offworld.exploration.reading import SEVERAL, Unreadable, explains, hedges, undress

NO_NUMBER = "the answer does not end in one number"

# A digit within a name, such as s2, is no number.
_NUMBER = re.compile(r"(?<![\w.])-?[0-9]++(?:\.[0-9]++)?")
_LONGEST_NUMBER = 20
_LONGEST_LINE = 1_000
_TERM = r"\(*+-?[0-9]++(?:\.[0-9]++)?\)*+(?: (?!or\b|x\b)[a-z]++)?"
_SIGN = r"(?:[-+*/x\u00d7\u00f7\u00b7]|\\times|\\cdot)"
_SUM = rf"{_TERM}(?: ?{_SIGN} ?{_TERM}){{1,20}}+"
# A sum beside its result is working. A range or a pair such as 41-42, which has no result, is not.
_WORKING = re.compile(
    rf"(?<![\w.(]){_SUM} ?= ?(?=\(*+-?[0-9])|(?<=[0-9]) (?:= {_SUM}(?! ?=)|(?=\([0-9]++ [-+*x] ){_SUM}(?<=\)))"
)
_NO_CANDIDATE = re.compile(r"\b(?:turn|not) [0-9]++(?![.,]?[0-9])", re.IGNORECASE)
_ALONE = re.compile(r"(?:Output:)?[\W_]*?-?[0-9]++(?:\.[0-9]++)?(?: [a-z]++)?[\W_]*+")


def read_number(text: str) -> str:
    """As it was written. Raises `Unreadable`, so that a list of guesses scores nothing."""
    answer = undress(text)
    written: dict[float, str] = {}

    def parse(part: str) -> float | None:
        if (number := _number_in(part, labelled=part is not answer.text)) is None:
            return None
        written[float(number)] = number
        return float(number)

    if (value := answer.only(parse)) is None:
        raise Unreadable("It holds no number.")
    return written[value]


def _number_in(text: str, labelled: bool) -> str | None:
    """The number on the last line that has any, unless one that stands alone opens the text and reasons follow."""
    lines = [_without_working(line) for line in text.split("\n") if line.strip()]
    counted = [at for at, line in enumerate(lines) if _NUMBER.search(line)]
    if not counted:
        return None
    alone = [at for at in counted if len(lines[at]) < _LONGEST_LINE and _ALONE.fullmatch(lines[at])]
    rest = "\n".join(lines[1:])
    opens = alone[:1] == [0] and (explains(rest) or (labelled and not hedges(rest)))
    chosen = 0 if opens else counted[-1]
    numbers = {number for at in (*alone, chosen) for number in _NUMBER.findall(lines[at])}
    if max(map(len, numbers)) > _LONGEST_NUMBER:
        raise Unreadable("Its number is too long.")
    if not opens and len(counted) > 1 and hedges("\n".join(lines[counted[-2] + 1 :])):
        numbers.update(_NUMBER.findall(lines[counted[-2]]))
    if len(set(map(float, numbers))) > 1:
        raise Unreadable(SEVERAL)
    return str(_NUMBER.findall(lines[chosen])[-1])


def _without_working(line: str) -> str:
    return _NO_CANDIDATE.sub("", _WORKING.sub(" ", line) if len(line) < _LONGEST_LINE else line)
