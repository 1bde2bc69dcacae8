"""The exam's questions. They are drawn without a look at the rules, so that they can tell nothing of them."""

import re
from typing import Any, NamedTuple

import numpy as np

from offworld.core.streams import Stream
from offworld.exploration.forms import Field, Form
from offworld.exploration.reading import SEVERAL, Unreadable, undress
from offworld.worlds.aliencastle.generated.forms import Forms
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.rules import Formulas, added
from offworld.worlds.aliencastle.generated.topics import CASES, QUESTIONS_ON, TOPICS

_CANDIDATES = 40
_NUMBER = re.compile(r"(?<![\w.])[-+]?[0-9]++(?:\.[0-9]++)?")
_LONGEST_NUMBER = 20


class Puzzle(NamedTuple):
    topic: str
    cases: tuple[Any, ...]

    def answer(self, formulas: Formulas) -> str:
        return " ".join(str(added(formulas, self.topic, case)) for case in self.cases)

    @property
    def statement(self) -> str:
        topic = TOPICS[self.topic]
        cases = " ".join(f"({', '.join(map(str, case))})" for case in self.cases)
        return (
            f"What does the rule on {topic.id} add to {topic.what} when ({', '.join(topic.names)}) is {cases}? "
            f"Answer with {CASES} whole numbers, in order."
        )

    @property
    def form(self) -> Form:
        topic = TOPICS[self.topic]
        cases = (
            ", ".join(f"{name} {value}" for name, value in zip(topic.names, case, strict=True)) for case in self.cases
        )
        statement = f"What does the rule on {topic.id} add to {topic.what} in each of these cases?"
        return Form([Field("number", case) for case in cases], statement.replace("_", " "), joint=" ", whole=True)


def draw_puzzles(level: Level, stream: Stream) -> list[Puzzle]:
    topics = stream.shuffled(name for name, count in QUESTIONS_ON.items() for _ in range(count))
    return [Puzzle(name, _telling_cases(name, level.odds[name].forms, stream)) for name in topics]


def _telling_cases(topic: str, forms: Forms, stream: Stream) -> tuple[Any, ...]:
    """Of a few sets, the one on which the conditions disagree most, so that no answer is likely beforehand."""
    cases = [TOPICS[topic].draw_case(stream) for _ in range(_CANDIDATES * CASES)]
    patterns = 2 ** np.arange(CASES) @ forms.truth(cases).reshape(_CANDIDATES, CASES, -1)
    likeliest = [np.bincount(each, forms.weights).max() for each in patterns]
    best = likeliest.index(min(likeliest))
    return tuple(cases[best * CASES : (best + 1) * CASES])


def read_numbers(text: str) -> tuple[float, ...]:
    """Raises `Unreadable`, so that a list of guesses scores nothing."""
    if (numbers := undress(text).only(_numbers_in)) is None:
        raise Unreadable(f"It must hold {CASES} numbers, on a line of their own.")
    return numbers


def _numbers_in(text: str) -> tuple[float, ...] | None:
    """Those of the whole text, or else those that end a line. Working may stand before them or on other lines."""
    for parts in ([text], [re.split("[:=]|->", line)[-1] for line in text.split("\n")]):
        lists = (numbers for part in parts if len(numbers := _NUMBER.findall(part)) == CASES)
        found = {tuple(map(float, numbers)) for numbers in lists if max(map(len, numbers)) <= _LONGEST_NUMBER}
        if len(found) > 1:
            raise Unreadable(SEVERAL)
        if found:
            return found.pop()
    return None
