"""Grades an answer to an exported task from its row alone. It needs no key, and generates no world."""

from collections.abc import Mapping
from typing import Any

import msgspec

from offworld import worlds
from offworld.core.errors import UsageError
from offworld.exploration.lab import Grade
from offworld.exploration.world import AlienWorld

_NOT_A_ROW = "The row needs the `grader` column just as `offworld export tasks` wrote it."


class Grader(msgspec.Struct, frozen=True, omit_defaults=True):
    """The `grader` column holds this as JSON text, so that rows of all worlds have one schema."""

    world: str
    world_id: str
    key: dict[str, Any]
    level: int | None = None


def grade(row: Mapping[str, Any], answer: str | None) -> float:
    """1.0 if the answer is right, and otherwise 0.0. No answer makes it raise; a damaged row raises `UsageError`."""
    return float(explain(row, answer).right)


def explain(row: Mapping[str, Any], answer: str | None) -> Grade:
    """`grade` with its `reason`, which may give the answer away. None is a reply with no text."""
    if not isinstance(answer, str | None):
        raise UsageError(f"The answer must be text, such as a message's content, not a {type(answer).__name__}.")
    try:
        grader = msgspec.json.decode(row["grader"], type=Grader)
    except (KeyError, TypeError, ValueError):
        raise UsageError(_NOT_A_ROW) from None
    known = {each.id: each for each in worlds.versions(grader.world)}
    if not (world := known.get(grader.world_id)):
        raise UsageError(
            f"The task is from {grader.world_id}, and this Offworld has {', '.join(known)}. Export it again."
        )
    subject = world.levels.get(grader.level) if isinstance(world, AlienWorld) else None
    if not (subject and subject.grade):
        raise UsageError(_NOT_A_ROW)
    try:
        # As at a table, half of a surrogate pair becomes a question mark.
        return subject.grade(grader.key, (answer or "").encode(errors="replace").decode())
    except KeyError as missing:
        raise UsageError(f"The task names {missing}, which {world.id} does not have. {_NOT_A_ROW}") from None
    except (AttributeError, SyntaxError, TypeError, ValueError) as damage:
        raise UsageError(_NOT_A_ROW) from damage
