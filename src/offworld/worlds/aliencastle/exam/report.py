"""The rule report: for each target's topic, the choice between the rulebook and every change in the catalogue."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from offworld.exploration.lab import ReportGrade
from offworld.exploration.texts import paged
from offworld.worlds.aliencastle.catalogue.kinds import Change, Changes
from offworld.worlds.aliencastle.laws import Laws

# The changes to choose from in each topic, by its id. The first is answer B, since A is the rulebook.
Choices = Mapping[str, Sequence[Change]]

MOST_CHOICES = len(ascii_uppercase) - 1

_REQUEST = (
    "Report the true rules. In each topic below exactly one statement holds, and whatever it does not mention is as "
    'the rulebook says. Answer with one line for each topic, such as "{example}: A".'
)


def report_pages(laws: Laws, choices: Choices) -> list[str]:
    entries = [_REQUEST.format(example=next(iter(choices)))]
    for topic in (law.kind.topic for law in laws.targets):
        statements = ["The rulebook is right.", *(change.description for change in choices[topic.id])]
        lines = (f"{letter}. {statement}" for letter, statement in zip(ascii_uppercase, statements, strict=False))
        entries.append("\n".join([f"{topic.id} ({topic.title})", *lines]))
    return ["\n\n".join(page) for page in paged(entries)]


def write_report(choices: Choices, believed: Changes) -> str:
    return "\n".join(f"{topic}: {_letter(choices[topic], believed.get(topic))}" for topic in choices)


def grade_report(laws: Laws, choices: Choices, report: str) -> ReportGrade:
    """A topic that is left out counts as right by the rulebook."""
    found, accused, readable = [], [], False
    for law in laws.targets:
        topic = law.kind.topic.id
        if (letter := _letter_given(topic, report)) is None:
            continue
        readable = True
        if law.altered and letter == _letter(choices[topic], law.change):
            found.append(law.kind.id)
        elif not law.altered and letter != "A":
            accused.append(law.kind.id)
    return ReportGrade(tuple(found), tuple(accused), readable)


def _letter(changes: Sequence[Change], chosen: Change | None) -> str:
    return ascii_uppercase[0 if chosen is None else 1 + changes.index(chosen)]


def _letter_given(topic: str, report: str) -> str | None:
    """The last that follows the topic's name. A small letter counts only if no word follows it, unlike the article."""
    name = re.escape(topic).replace("_", "[_ ]")
    letters = re.findall(rf"\b(?i:{name})(?: \([^()\n]{{2,80}}\))?\W{{1,12}}([A-Z]\b(?!\w)|[a-z]\b(?! ?\w))", report)
    return letters[-1].upper() if letters else None
