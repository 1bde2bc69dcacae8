"""A task's rules and private inputs as JSON values, so that it can be graded without generating its world."""

from ast import literal_eval
from typing import Any

from offworld.exploration.lab import Grade, Question
from offworld.worlds.aliencode.mutations.catalogue import Catalogue
from offworld.worlds.aliencode.rules import Change, Rules
from offworld.worlds.aliencode.tasks.bounds import Bounds
from offworld.worlds.aliencode.tasks.grading import Case, grade_function
from offworld.worlds.aliencode.tasks.predicting import Predicting, Puzzle
from offworld.worlds.aliencode.tasks.writing import Writing


def write_key(rules: Rules, item: Writing | Predicting) -> dict[str, Any]:
    """Values are Python literals, since JSON cannot tell a tuple from a list."""
    changes = {change.target: change.description for change in rules.changes}
    if isinstance(item, Predicting):
        return {"changes": changes, "puzzle": repr(tuple(item.puzzle))}
    bound = {"bounds": repr(tuple(item.bounds)), "rivals": item.described_rivals} if item.bounds else {}
    return {"changes": changes, "cases": repr([tuple(case) for case in item.cases]), **bound}


def grade_by_key(catalogue: Catalogue, key: dict[str, Any], answer: str) -> Grade:
    rules = Rules(tuple(_change(catalogue, target, description) for target, description in key["changes"].items()))
    if "puzzle" in key:
        puzzle = Puzzle(*literal_eval(key["puzzle"]))
        return Predicting(Question("", puzzle), puzzle).grade(answer, rules)
    rivals = {
        operation: tuple(_change(catalogue, operation, each) if each else None for each in descriptions)
        for operation, descriptions in key.get("rivals", {}).items()
    }
    bounds = Bounds(*literal_eval(key["bounds"])) if "bounds" in key else None
    return grade_function(answer, [Case(*case) for case in literal_eval(key["cases"])], rules, bounds, rivals)


def _change(catalogue: Catalogue, target: str, description: str) -> Change:
    return {change.description: change for change in catalogue.changes[target]}[description]
