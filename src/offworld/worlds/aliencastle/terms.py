"""The options of a match."""

from typing import Any

import msgspec

from offworld.core.episode import Options
from offworld.core.errors import UsageError
from offworld.exploration.lab import Split
from offworld.exploration.protocol import SPLITS, choice, count, read_milestones
from offworld.worlds.aliencastle.exam.questions import QUESTIONS

ARMS = ("explore", "open-before")
EXAMS = ("copies", "final", "none")
CASTLE_OPTIONS = ("scenario", "turns")
START, MIDDLE, END = range(3)


class Terms(msgspec.Struct, frozen=True):
    arm: str
    exam: str
    milestones: list[int]
    tasks: int
    split: Split


def resolve(given: Options, copies: bool) -> dict[str, Any]:
    """All but Castle's own options."""
    taken = (*CASTLE_OPTIONS, *Terms.__struct_fields__)
    for name in given:
        if name not in taken:
            raise UsageError(f"--{name} does not apply to this world. It takes --{', --'.join(taken)}.")
    exam = choice(given, "exam", EXAMS if copies or "exam" in given else EXAMS[1:])
    if exam == "copies" and not copies:
        raise UsageError("--exam copies needs players that can be copied. An outside agent sits only the final.")
    milestones = read_milestones(given.get("milestones"), END, every=True)
    terms = Terms(
        choice(given, "arm", ARMS),
        exam,
        {"copies": milestones, "final": [END], "none": []}[exam],
        count(given, "tasks", QUESTIONS, QUESTIONS),
        "train" if choice(given, "split", SPLITS) == "train" else "all",
    )
    return msgspec.structs.asdict(terms)
