"""Reads the predictions of a rule report, and leaves the player's own account of the rules alone."""

import re

ACCEPTED = "accepted"
REFUSED = "refused"

_LIST_NUMBER = re.compile(r"^\s*+[0-9]{1,3}[.)]\s")
_WORD = re.compile(r"[0-9]{1,3} ?[ab]\b|line [0-9]+|[^\W_]+")
_LABEL = re.compile(r"([0-9]{1,3}) ?([ab])")
_CODE = re.compile(r"k[0-9]{3}")
_FILLER = re.compile(r"line [0-9]+|with|code|and|is|are|both|proof|pair|label")


def predictions(report: str) -> dict[str, str]:
    """Each label's code, `REFUSED` or `ACCEPTED`. A later word corrects an earlier, but never takes its code away."""
    said: dict[str, str] = {}
    for line in report.lower().splitlines():
        for name, fate in _opening_predictions(_WORD.findall(_LIST_NUMBER.sub("", line))):
            if fate != REFUSED or said.get(name, ACCEPTED) == ACCEPTED:
                said[name] = fate
    return said


def _opening_predictions(words: list[str]) -> list[tuple[str, str]]:
    """Labels and then their fate, as often as the line goes on so. The first word of prose ends them."""
    found: list[tuple[str, str]] = []
    labels: list[str] = []
    judged = False
    for word in words:
        if label := _LABEL.fullmatch(word):
            if judged:
                labels, judged = [], False
            labels.append(f"{int(label[1])}{label[2]}")
        elif fate := _fate(word):
            if not labels:
                break
            found += [] if judged and fate == REFUSED else [(name, fate) for name in labels]
            judged = True
            if fate != REFUSED:
                labels = []
        elif not _FILLER.fullmatch(word):
            break
    return found


def _fate(word: str) -> str | None:
    if _CODE.fullmatch(word):
        return word.upper()
    return ACCEPTED if word.startswith("accept") else REFUSED if word.startswith(("refus", "reject")) else None
