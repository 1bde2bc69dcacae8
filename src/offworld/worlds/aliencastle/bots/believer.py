"""Seats one of Castle's bots in a world with quirks."""

from collections.abc import Callable

from offworld.core.episode import Bot
from offworld.core.streams import Stream
from offworld.exploration.exam import REPORT
from offworld.worlds.aliencastle.bots import adapting
from offworld.worlds.aliencastle.catalogue.kinds import Changes, rules_with
from offworld.worlds.aliencastle.exam.report import write_report
from offworld.worlds.aliencastle.view import AlienView, Answer, Quiz
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.rules import Rules


class Believer:
    """Plays and answers as if its rulebook were true."""

    def __init__(self, stream: Stream, rulebook: Rules, make: Callable[[Stream], Bot]) -> None:
        self._bot = make(stream)
        self._rulebook = rulebook

    def decide(self, view: AlienView | Quiz) -> Move | Answer:
        if isinstance(view, Quiz):
            return answer(view, self._rulebook, view.told or {})
        return adapting.decide(self._bot, view)


def answer(quiz: Quiz, rulebook: Rules, believed: Changes) -> Answer:
    subject = quiz.questions[quiz.task].subject
    if quiz.task == REPORT:
        return Answer(write_report(subject, believed))
    return Answer(str(subject.answer(rules_with(rulebook, believed.values()))))
