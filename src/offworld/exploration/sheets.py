"""Several tasks that are read and handed in together, which saves a request for each."""

import re
from collections.abc import Iterable, Mapping, Sequence

from offworld.exploration.lab import Task
from offworld.exploration.reading import Unreadable, gives_up, is_fence, lines_of, without_dress

_FENCE = re.compile(r"`{3,}|~{3,}")
_STRAY_STARS = re.compile(r"\A *+\*++(?!\S)")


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
    found: dict[str, list[tuple[str, list[str]]]] = {task: [] for task in ids}
    label = re.compile(
        rf"[\W_]{{0,8}}?(?P<opened>[*_`]{{0,3}})(?:task )?(?P<id>{'|'.join(map(re.escape, found))})\b"
        # A dash that touches a digit is the answer's minus sign.
        r"(?P<closed>[*_`]*+)(?: ?[:.)=]| (?=[-\u2212][0-9])| -|\s*+$)",
        re.IGNORECASE,
    )
    current: list[str] = []
    try:
        lines = lines_of(without_dress(text, label.match))
    except Unreadable:
        lines = []
    for line in lines:
        if named := label.match(line):
            found[named["id"].lower()].append(("" if named["closed"] else named["opened"], current := []))
            line = line[named.end() :]
        current.append(line)
    return {task: list(dict.fromkeys(_answer(*part) for part in parts)) for task, parts in found.items()}


def completed(text: str, ids: Iterable[str], kept: Mapping[str, str]) -> str:
    """The text of a sheet, with the kept answer to each task that it leaves out. Giving up spares those answers."""
    given = {task: [] if task in kept else [text] for task in ids} if gives_up(text) else split(text, ids)
    if all(given[task] for task in kept):
        return text
    given |= {task: [answer] for task, answer in kept.items() if not given[task]}
    return "\n".join(f"{task}: {answer}" for task, answers in given.items() for answer in answers)


def _answer(opened: str, lines: list[str]) -> str:
    """Emphasis that was `opened` before the id is the label's, wherever it closes. Any other is the answer's own."""
    text = "\n".join(lines)
    if opened and not is_fence(opened):
        closing = re.escape(opened[::-1])
        text = re.sub(rf"\A{closing}|(?<![*_`]){closing}(?![\w*`])", "", text, count=1)
    return _trimmed(_STRAY_STARS.sub("", text))


def _trimmed(text: str) -> str:
    """A fence around the whole sheet closes in its last answer, and what follows that is no part of it."""
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if is_fence(line)]
    if fences and len(_FENCE.findall(text)) % 2 and any(map(str.strip, lines[: fences[-1]])):
        lines = lines[: fences[-1]]
    return "\n".join(lines).strip()
