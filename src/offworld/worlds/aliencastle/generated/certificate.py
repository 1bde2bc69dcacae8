"""What must hold of a seed before it is played. It rests on no map and no player, so it is cheap and never drifts."""

from itertools import combinations

from offworld.core.episode import Certificate
from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.questions import Puzzle, draw_puzzles
from offworld.worlds.aliencastle.generated.report import write_report
from offworld.worlds.aliencastle.generated.rules import Rule, by_cell, draw_formulas, laws_of
from offworld.worlds.aliencastle.generated.topics import OF_SITES, QUESTIONS, SIDE, TOPICS
from offworld.worlds.castle.basics.grid import grid_of
from offworld.worlds.castle.rules.variety import draw_rules

FEWEST_TELLING_TASKS = 2
_MOST_RIGHT_BY_THE_RULEBOOK = QUESTIONS // 5
_FEWEST_RICH_CELLS = 6
# No headquarters is nearer to the edge of a map.
_MARGIN = 2


def generate(level: Level, seed: int, split: Split) -> FormulaExaminer:
    """The first rules that pass. They depend on neither the scenario nor the arm, and levels share none."""
    rulebook, puzzles = draw_rules(level.rules, seed), draw_puzzles(level, Stream(seed, "questions", level.number))
    stream = Stream(seed, "formulas", level.number)
    while True:
        examiner = FormulaExaminer(level, laws_of(rulebook, draw_formulas(level, stream, split)), puzzles)
        if not certify(examiner).problems:
            return examiner


def certify(examiner: FormulaExaminer) -> Certificate:
    formulas, tasks = examiner.laws.changes, examiner.tasks
    counts = {"targets": len(examiner.targets), "altered": len(formulas), "questions": len(tasks)}
    wanted = {"targets": len(TOPICS), "altered": len(TOPICS) - examiner.level.sound, "questions": QUESTIONS}
    problems = [f"It has {counts[name]} {name}, not {each}." for name, each in wanted.items() if counts[name] != each]

    puzzles: list[Puzzle] = [task.question.subject for task in tasks]
    for name, rule in formulas.items():
        telling = sum(len(set(map(rule.value, each.cases))) > 1 for each in puzzles if each.topic == name)
        if telling < FEWEST_TELLING_TASKS:
            problems.append(f"Only {telling} of the questions on {name} have cases on both sides of its condition.")
    problems += [
        f"The answer to {task.id} is not what the rules give."
        for task, puzzle in zip(tasks, puzzles, strict=True)
        if not examiner.grade(task, puzzle.answer(formulas)).right
    ]
    trusting = sum(examiner.grade(task, examiner.floor_answer(task)).right for task in tasks)
    if trusting > _MOST_RIGHT_BY_THE_RULEBOOK:
        problems.append(f"The rulebook answers {trusting} questions rightly.")
    if set(examiner.grade_report(write_report(formulas)).found) != set(formulas):
        problems.append("A report of the true rules does not find them all.")

    of_sites = [formulas[topic.id] for topic in OF_SITES if topic.id in formulas]
    fewest = {rule.topic: _fewest_rich_cells(rule, examiner.laws.rulebook.reach) for rule in of_sites}
    problems += [
        f"Some headquarters has only {cells} rich cells for {name} in reach."
        for name, cells in fewest.items()
        if cells < _FEWEST_RICH_CELLS
    ]
    problems += [
        f"The rules on {one.topic} and {other.topic} have one form."
        for one, other in combinations(formulas.values(), 2)
        if one.condition._replace(bound=0) == other.condition._replace(bound=0) and len(one.condition.terms) > 1
    ]
    facts = {"right_by_the_rulebook": trusting, "fewest_rich_cells": min(fewest.values(), default=0)}
    return Certificate(counts | facts, problems)


def _fewest_rich_cells(rule: Rule, reach: int) -> int:
    rich = sum(1 << cell for cell, value in enumerate(by_cell(rule, SIDE)) if value > 0)
    inland, discs = range(_MARGIN, SIDE - _MARGIN), grid_of(SIDE).discs[reach]
    return min((rich & discs[y * SIDE + x]).bit_count() for y in inland for x in inland)
