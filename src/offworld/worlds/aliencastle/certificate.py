"""Checks by play that a world can be survived, and that each altered rule can be seen and matters in the exam."""

from collections.abc import Sequence

from offworld.core.episode import Branch, Certificate
from offworld.core.streams import Stream
from offworld.worlds.aliencastle.bots import BOTS
from offworld.worlds.aliencastle.bots.random_play import random_move
from offworld.worlds.aliencastle.catalogue.kinds import Topic
from offworld.worlds.aliencastle.catalogue.production import FARM
from offworld.worlds.aliencastle.evidence import Before, evidence_of
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.exam.questions import QUESTIONS
from offworld.worlds.aliencastle.hidden_rules import ALTERED, TARGETS, Law, Laws
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.castle.engine.records import DONE, MISSED
from offworld.worlds.castle.engine.state import colony_ids
from offworld.worlds.castle.rules import Scenario

SHOWS_WITHIN = 30

_MOST_PLAYS = 200
_PLAYER = Branch("c1")


def certify(examiner: CastleExaminer, scenario: Scenario, seed: int, rivals: Sequence[str]) -> Certificate:
    laws, tasks = examiner.laws, examiner.tasks
    altered = [law for law in laws.targets if law.altered]
    counts = {"targets": len(laws.targets), "altered": len(altered), "questions": len(tasks)}
    wanted = {"targets": TARGETS, "altered": ALTERED, "questions": QUESTIONS}
    problems = [
        f"It has {counts[name]} {name}, not {count}." for name, count in wanted.items() if counts[name] != count
    ]

    if not (people := survivors(laws, scenario, seed, rivals)):
        problems.append("No play was found that ends with as many people as began.")

    shown_on = {law.kind.id: first_showing(laws, law, scenario, seed, rivals) for law in altered}
    problems += [f"{name} showed in no play of {SHOWS_WITHIN} turns." for name, turn in shown_on.items() if not turn]

    decided = {name for task in tasks for name in task.needs}
    problems += [f"{law.kind.id} decides no question." for law in altered if law.kind.id not in decided]
    facts = {
        "people_at_end": people,
        "all_shown_by_turn": max(shown_on.values(), default=0),
        "right_by_the_rulebook": sum(examiner.grade(task, examiner.floor_answer(task)).right for task in tasks),
    }
    return Certificate(counts | facts, problems)


def survivors(laws: Laws, scenario: Scenario, seed: int, rivals: Sequence[str]) -> int:
    """The people left by the first play found that ends with as many as began, and above the floor. 0 if none is."""
    for attempt in range(_MOST_PLAYS):
        stream = Stream(seed, "surviving", attempt)
        table = _Table(laws, scenario, seed, rivals)
        while not table.match.is_done(_PLAYER):
            table.play_turn(FARM if attempt and stream.chance(10) else None, stream)
        people, outcome = table.view.folk.population, table.match.outcome().seats[_PLAYER.seat]
        if people >= laws.rules.people.at_start and outcome.score > outcome.floor:
            return people
    return 0


def first_showing(laws: Laws, law: Law, scenario: Scenario, seed: int, rivals: Sequence[str]) -> int:
    """A turn of a play without refusals that the true rules account for, and fail to with this one put back.

    It is 0 if no such play is found.
    """
    put_back = laws.without(law.kind.topic.id)
    for attempt in range(_MOST_PLAYS):
        stream = Stream(seed, "tinkering", law.kind.id, attempt)
        table = _Table(laws, scenario, seed, rivals)
        # Some rules show only in a colony that grows, which takes a steward.
        percent_tinkered = 25 if attempt % 2 else 100
        while table.view.turn <= SHOWS_WITHIN and not table.match.is_done(_PLAYER):
            before = Before.of(table.view)
            table.play_turn(law.kind.topic if stream.chance(percent_tinkered) else None, stream)
            if any(result.code not in (DONE, MISSED) for result in table.view.results):
                break
            seen = evidence_of(before, table.view)
            if seen and seen.surprises(put_back) and not seen.surprises(laws.rules):
                return before.position.turn
    return 0


class _Table:
    """A steward and its rivals, who all know the rules."""

    def __init__(self, laws: Laws, scenario: Scenario, seed: int, rivals: Sequence[str]) -> None:
        players = dict(zip(colony_ids(1 + len(rivals)), ["steward", *rivals], strict=True))
        self._bots = {
            seat: BOTS[name][1](Stream(seed, "bot", seat), laws.rulebook, ()) for seat, name in players.items()
        }
        self.match = AlienMatch(laws, scenario, seed, len(players), informed=players)
        self.view = self.match.view(_PLAYER)

    def play_turn(self, tinkered: Topic | None, stream: Stream) -> None:
        match = self.match
        for branch in tuple(match.waiting()):
            if tinkered and branch == _PLAYER:
                match.submit(branch, random_move(self.view, tinkered, stream))
            else:
                match.submit(branch, self._bots[branch.seat].decide(match.view(branch)))
        self.view = match.view(_PLAYER)
