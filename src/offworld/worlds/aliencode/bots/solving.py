"""Answers a task under rules that are believed."""

from functools import lru_cache

from offworld.exploration.lab import Question
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.predicting import Puzzle

_prelude = lru_cache(maxsize=8)(Prelude)


def solve(question: Question, believed: Rules) -> str:
    if isinstance(question.subject, Puzzle):
        return question.subject.outcome(believed).output
    return _prelude(believed).translate(question.subject.textbook)
