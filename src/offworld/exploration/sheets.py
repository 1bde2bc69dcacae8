"""Several tasks that are read and handed in together, which saves a request for each."""

import re
from collections.abc import Iterable, Mapping, Sequence

from offworld.exploration.lab import Task
from offworld.exploration.reading import Unreadable, is_fence, lines_of, without_dress


def sheets_of(tasks: Sequence[Task], most: int) -> dict[str, Sequence[Task]]:
    """Sheets of nearly equal length. With one task to a sheet, each goes by the task's own id."""
    if most == 1:
        return {task.id: [task] for task in tasks}
    count = -(-len(tasks) // most)
    ends = [len(tasks) * number // count for number in range(count + 1)]
    return {f"s{number}": tasks[ends[number - 1] : ends[number]] for number in range(1, count + 1)}


def entries(tasks: Sequence[Task]) -> list[str]:
    opening = (
        f"Answer all of {', '.join(task.id for task in tasks)} in one text. Begin each answer on a new line with its "
        f'id and a colon, as in "{tasks[0].id}: ...". Write "{tasks[0].id}: pass" to give a task up.'
    )
    return [opening, *(f"{task.id}: {task.question.statement}" for task in tasks)]


def joined(answers: Mapping[str, str]) -> str:
    return "\n".join(f"{task}:{chr(10) if chr(10) in text else ' '}{text}" for task, text in answers.items())


def split(text: str, ids: Iterable[str]) -> dict[str, list[str]]:
    """What follows each line that begins with a task's id. A task may be given more than once, or not at all."""
    found: dict[str, list[list[str]]] = {task: [] for task in ids}
    label = re.compile(rf"[\W_]{{0,8}}(?:task )?({'|'.join(map(re.escape, found))})\b[*_`]*+(?: ?[:.)=]| -|$)", re.I)
    current: list[str] = []
    try:
        lines = lines_of(without_dress(text))
    except Unreadable:
        lines = []
    for line in lines:
        if named := label.match(line.rstrip()):
            found[named[1].lower()].append(current := [])
            line = line[named.end() :].lstrip("* ")
        current.append(line)
    return {task: list(dict.fromkeys(map(_trimmed, parts))) for task, parts in found.items()}


def _trimmed(lines: list[str]) -> str:
    """A fence around the whole sheet closes in its last answer, and what follows that is no part of it."""
    fences = [number for number, line in enumerate(lines) if is_fence(line)]
    if len(fences) % 2 and any(map(str.strip, lines[: fences[-1]])):
        lines = lines[: fences[-1]]
    return "\n".join(lines).strip()
