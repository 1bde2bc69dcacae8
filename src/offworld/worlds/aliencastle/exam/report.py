"""The rule report: for each target's topic, the choice between the rulebook and every change in the catalogue."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import ReportGrade
from offworld.exploration.reading import MAX_TEXT, Unreadable, undress
from offworld.exploration.texts import paged
from offworld.worlds.aliencastle.catalogue.kinds import Change, Changes
from offworld.worlds.aliencastle.hidden_rules import Laws

# The changes to choose from in each topic, by its id. The first is answer B, since A is the rulebook.
Choices = Mapping[str, Sequence[Change]]

MOST_CHOICES = len(ascii_uppercase) - 1

_ASKING = (
    "Report the true rules. In each topic below exactly one statement holds, and whatever it does not mention is as "
    "the rulebook says."
)
_REQUEST = _ASKING + ' Answer with one line for each topic, such as "{example}: A".'

# A topic's name begins an entry at the start of a line, cell or list item, and not within a sentence.
_ENTRY_START = r"(?:^|[\n|,;{.])[^\w\n]{0,12}(?:[0-9]{1,2}[^\w\n]{1,6})?"
# One letter that is neither a word of a sentence, as A and I can be, nor the first of several.
_LETTER = re.compile(
    r"(?:(?i:option|answer|choice)\W{1,4})?([B-HJ-Z]|[AIa-z](?! \w|['\u2019]))\b"
    r"(?!\W{0,4}(?:/|or\b|and\b|,\W{0,3}[A-Z]\b(?! \w)))"
)
_TWO_LETTERS = re.compile(r"(?!N/A)[A-Z]\W{0,4}(?:/|,|\bor\b|\band\b)\W{0,4}[A-Z]\b")


def report_pages(laws: Laws, choices: Choices) -> list[str]:
    entries = [_REQUEST.format(example=next(iter(choices)))]
    for topic in (law.kind.topic for law in laws.targets):
        statements = _statements(choices[topic.id])
        lines = (f"{letter}. {statement}" for letter, statement in zip(ascii_uppercase, statements, strict=False))
        entries.append("\n".join([f"{topic.id} ({topic.title})", *lines]))
    return ["\n\n".join(page) for page in paged(entries)]


def report_form(laws: Laws, choices: Choices) -> Form:
    def field(topic: str, title: str) -> Field:
        options = list(zip(ascii_uppercase, _statements(choices[topic]), strict=False))
        return Field("choice", title.capitalize(), f"{topic}: ", options)

    return Form([field(law.kind.topic.id, law.kind.topic.title) for law in laws.targets], _ASKING)


def write_report(choices: Choices, believed: Changes) -> str:
    return "\n".join(f"{topic}: {_letter(choices[topic], believed.get(topic))}" for topic in choices)


def check_report(choices: Choices, report: str) -> None:
    """Raises `Unreadable` if no topic has a choice, or if one has several."""
    text = undress(report[:MAX_TEXT]).text
    silent = [topic for topic in choices if _letter_given(topic, choices[topic], text) is None]
    if hedged := [topic for topic in silent if any(map(_TWO_LETTERS.match, _entries(topic, text)))]:
        raise Unreadable(f"It gives more than one letter for {', '.join(hedged)}.")
    if len(silent) == len(choices):
        raise Unreadable("It holds no line with a topic and a letter.")


def grade_report(laws: Laws, choices: Choices, report: str) -> ReportGrade:
    """A topic that is left out counts as right by the rulebook."""
    found, accused, readable = [], [], False
    report = undress(report[:MAX_TEXT]).text
    for law in laws.targets:
        topic = law.kind.topic.id
        if (letter := _letter_given(topic, choices[topic], report)) is None:
            continue
        readable = True
        if law.altered and letter == _letter(choices[topic], law.change):
            found.append(law.kind.id)
        elif not law.altered and letter != "A":
            accused.append(law.kind.id)
    return ReportGrade(tuple(found), tuple(accused), readable)


def _letter(changes: Sequence[Change], chosen: Change | None) -> str:
    return ascii_uppercase[0 if chosen is None else 1 + changes.index(chosen)]


def _letter_given(topic: str, changes: Sequence[Change], report: str) -> str | None:
    """From the last entry for the topic that names one choice, by its letter or by quoting it."""
    statements = dict(zip(ascii_uppercase, _statements(changes), strict=False))
    for said in reversed(_entries(topic, report)):
        quoted = (letter for letter, text in statements.items() if said.startswith(text.removesuffix(".")))
        if letter := max(quoted, key=lambda letter: len(statements[letter]), default=None):
            return letter
        if (found := _LETTER.match(said)) and found[1].upper() in statements:
            return found[1].upper()
    return None


def _entries(topic: str, report: str) -> list[str]:
    """What follows the topic's name, wherever that begins an entry."""
    name = re.escape(topic).replace("_", "[_ ]")
    return re.findall(rf"{_ENTRY_START}(?i:{name})(?: \([^()\n]{{2,80}}\))?\W{{1,12}}(?=([^\n]{{1,300}}))", report)


def _statements(changes: Sequence[Change]) -> list[str]:
    return ["The rulebook is right.", *(change.description for change in changes)]
