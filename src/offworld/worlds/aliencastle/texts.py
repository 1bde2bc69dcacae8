"""What Alien Castle says to a player beyond Castle's own words. Any change here can move a score."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from offworld.core.tools import Tool
from offworld.exploration.texts import ANSWER_TOOL, OBSERVE_TOOL

_PAGED = {"type": "object", "properties": {"page": {"type": "integer", "description": "From 1, the default."}}}

EXAM_CLOSED = "no turn can be played"
IN_EXAM = "Refused: the match is closed in an exam. Call observe, then answer."
WAITING = "Waiting for your next turn."
TOLD = "This world's rules differ from the usual ones. The last page of `rules` says how, and overrides the others."


class Wording(NamedTuple):
    """What a player is told of the hidden rules, of what the exam asks, and of what the notebook holds."""

    rules: str
    exam: str
    notebook: str


WORDING = Wording(
    "Parts of the rulebook are wrong, in kind as well as in number. The true rules hold for every colony and never "
    "change. An observation states what is so, and its ledger what happened, but never why. Your rivals may know "
    "better.",
    "questions on what follows from a position, and a report",
    "the results, ledger and news of your past turns",
)


def tools(of_castle: Sequence[Tool], wording: Wording) -> tuple[Tool, ...]:
    notebook = Tool("notebook", f"Read {wording.notebook}. Changes nothing.", _PAGED)
    return (*(OBSERVE_TOOL if tool.name == "observe" else tool for tool in of_castle), ANSWER_TOOL, notebook)


def briefing(of_castle: str, on_rules: str, examined_on: str | None, at_times: bool) -> str:
    when = "At times, and after the last turn," if at_times else "After the last turn"
    exam = (
        f" {when} you sit a closed-book exam on the true rules: {examined_on}. It is graded apart from your score. "
        "Hand in each task with `answer`."
    )
    return f"{of_castle}\n{on_rules}{exam * bool(examined_on)} `notebook` holds your past turns."


def exam_score(percent: float) -> str:
    return f"Your score in the exam is {percent:.1f} of 100."


def corrections(changes: Mapping[str, Any]) -> str:
    lines = (f"- {change.description}" for change in changes.values())
    return "\n".join(["# The true rules", "These override the pages before. All else there is right.", *lines])
