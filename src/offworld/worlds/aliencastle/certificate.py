"""Checks by play that a world can be survived, and that each altered rule can be seen and matters in the exam."""

from collections.abc import Sequence

from offworld.core.episode import Bot, Branch, Certificate
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds.aliencastle.bots import BOTS
from offworld.worlds.aliencastle.catalogue.kinds import without
from offworld.worlds.aliencastle.evidence import Before, evidence_of
from offworld.worlds.aliencastle.exam.examiner import CastleExaminer
from offworld.worlds.aliencastle.exam.questions import QUESTIONS, needs_of
from offworld.worlds.aliencastle.laws import ALTERED, TARGETS, Law, Laws
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.aliencastle.tinkerer import tinker
from offworld.worlds.castle.records import DONE, MISSED
from offworld.worlds.castle.rules import Scenario
from offworld.worlds.castle.state import colony_ids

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

    match, bots = _table(laws, scenario, seed, ["steward", *rivals])
    outcome = play(match, bots).seats[_PLAYER.seat]
    people = match.state.colonies[_PLAYER.seat].folk.population
    if people < laws.rules.people.at_start or outcome.score <= outcome.floor:
        problems.append(f"A steward who knows the rules ends with {people} people and {outcome.score} points.")

    shown_on = {law.kind.id: first_showing(laws, law, scenario, seed, rivals) for law in altered}
    problems += [f"{name} showed in no play of {SHOWS_WITHIN} turns." for name, turn in shown_on.items() if not turn]

    decided = {name for task in tasks for name in needs_of(laws, task.question.subject)}
    problems += [f"{law.kind.id} decides no question." for law in altered if law.kind.id not in decided]
    for task in tasks:
        if not examiner.grade(task, str(task.question.subject.answer(laws.rules))).right:
            problems.append(f"The engine does not give the reference answer to {task.id}.")
    facts = {
        "people_at_end": people,
        "all_shown_by_turn": max(shown_on.values(), default=0),
        "right_by_the_rulebook": sum(examiner.grade(task, examiner.floor_answer(task)).right for task in tasks),
    }
    return Certificate(counts | facts, problems)


def first_showing(laws: Laws, law: Law, scenario: Scenario, seed: int, rivals: Sequence[str]) -> int:
    """The turn of a play without refusals that the true rules account for, and that they do not with this one put back.

    It is 0 if no such play is found.
    """
    put_back = without(laws.changes, law.kind.topic.id)
    for attempt in range(_MOST_PLAYS):
        match, bots = _table(laws, scenario, seed, ["idle", *rivals])
        stream = Stream(seed, "tinkering", law.kind.id, attempt)
        view = match.view(_PLAYER)
        while view.turn <= SHOWS_WITHIN and not match.is_done(_PLAYER):
            before = Before.of(view)
            for branch in tuple(match.waiting()):
                own = branch == _PLAYER
                move = tinker(view, law.kind.topic, stream) if own else bots[branch.seat].decide(match.view(branch))
                match.submit(branch, move)
            view = match.view(_PLAYER)
            if any(result.code not in (DONE, MISSED) for result in view.results):
                break
            seen = evidence_of(before, view)
            if seen and seen.surprises(put_back) and not seen.surprises(laws.rules):
                return before.position.turn
    return 0


def _table(laws: Laws, scenario: Scenario, seed: int, players: Sequence[str]) -> tuple[AlienMatch, dict[str, Bot]]:
    seats = colony_ids(len(players))
    bots = {seat: BOTS[name][1](Stream(seed, "bot", seat), ()) for seat, name in zip(seats, players, strict=True)}
    return AlienMatch(laws, scenario, seed, len(seats), informed=seats), bots
