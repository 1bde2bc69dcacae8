"""Seats one of Castle's governors under generated rules."""

from msgspec.structs import replace

from offworld.core.episode import Bot
from offworld.exploration import sheets
from offworld.exploration.exam import REPORT
from offworld.worlds.aliencastle.generated.match import TalliedView
from offworld.worlds.aliencastle.generated.players.beliefs import Beliefs
from offworld.worlds.aliencastle.generated.players.industry import Industry, is_governors
from offworld.worlds.aliencastle.generated.players.prospects import Prospects, as_inferred, as_told, by_the_rulebook
from offworld.worlds.aliencastle.generated.report import write_report
from offworld.worlds.aliencastle.view import Answer, Quiz
from offworld.worlds.castle.engine.moves import Move, Orders

_OPENING = 15


class Settler:
    """The governor plans with the outputs that are expected, and what it builds is then sited to get them.

    It is the same planner whether it is told the rules, `learns` them or does neither.
    """

    def __init__(self, governor: Bot, learns: bool = False) -> None:
        self._governor = governor
        self._learns = learns
        self._beliefs: Beliefs | None = None
        self._told: Prospects | None = None

    def decide(self, view: TalliedView | Quiz) -> Move | Answer:
        if isinstance(view, Quiz):
            return Answer(self._answer(view))
        industry = Industry(view, self._prospects(view))
        move = self._governor.decide(industry.expected)
        return [self._amended(each, view, industry) if isinstance(each, Orders) else each for each in move]

    def _amended(self, orders: Orders, view: TalliedView, industry: Industry) -> Orders:
        """In the opening it decides afresh each turn, since each may bring the result of an experiment."""
        queue = orders.queue
        if view.turn <= _OPENING:
            orders = replace(orders, until=view.turn + 1)
            queue = list(filter(is_governors, view.agenda.queue)) if queue is None else queue
        return orders if queue is None else replace(orders, queue=industry.arranged(queue))

    def _prospects(self, view: TalliedView) -> Prospects:
        if view.told is not None:
            self._told = self._told or as_told(view.told, view.level, view.grid.size)
            return self._told
        if not self._learns:
            return by_the_rulebook(view.grid.size)
        self._beliefs = self._beliefs or Beliefs(view.level, view.grid)
        self._beliefs.learn(view.tallies)
        return as_inferred(self._beliefs, view.level, view.grid.size)

    def _answer(self, quiz: Quiz) -> str:
        formulas = quiz.told or (self._beliefs.formulas() if self._beliefs else {})
        if quiz.task == REPORT:
            return write_report(formulas)
        return sheets.joined({task: each.subject.answer(formulas) for task, each in quiz.questions.items()})
