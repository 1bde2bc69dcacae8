"""The terms of a trajectory: its arm, rounds, milestones and exam."""

from collections.abc import Collection
from typing import Any

import msgspec

from offworld.core.episode import Options
from offworld.core.errors import UsageError, unknown
from offworld.exploration.lab import Split

ROUNDS = 4
PROBES = 12
TASKS = 70
MOST_ANSWERS = 10

ARMS = ("explore", "none", "think", "fixed", "replay", "open-before", "open-after")
PRESETS = ("quick", "paper")
EXAMS = ("copies", "final")
SPLITS = ("all", "train")

_WITHOUT_ROUNDS = ("none", "open-before")
_PAPER_ANSWERS = 3
_PAPER_REPEATS = 3


class Terms(msgspec.Struct, frozen=True):
    """The episode's score is that of the last milestone, which follows the last round."""

    scenario: str
    arm: str
    exam: str
    rounds: int
    probes: int
    milestones: list[int]
    answers: int
    tasks: int
    split: Split


def resolve(given: Options, scenarios: Collection[str], copies: bool) -> dict[str, Any]:
    for name in given:
        if name not in (*Terms.__struct_fields__, "preset"):
            raise UsageError(f"--{name} does not apply to this world. It takes --arm, --preset, --rounds and --tasks.")
    paper = choice(given, "preset", PRESETS) == "paper"
    arm = choice(given, "arm", ARMS)
    exam = choice(given, "exam", EXAMS)
    if not copies:
        if given.get("exam") == "copies":
            raise UsageError("--exam copies needs players that can be copied. An outside agent sits only the final.")
        exam = "final"
    rounds = count(given, "rounds", ROUNDS, ROUNDS)
    probes = count(given, "probes", PROBES, PROBES)
    milestones = read_milestones(given.get("milestones"), rounds, paper)
    answers = count(given, "answers", _PAPER_ANSWERS if paper else 1, MOST_ANSWERS)
    if arm in _WITHOUT_ROUNDS:
        rounds, probes, milestones = 0, 0, [0]
    if exam == "final":
        milestones, answers = [rounds], 1
    split: Split = "train" if choice(given, "split", SPLITS) == "train" else "all"
    tasks = count(given, "tasks", TASKS, TASKS)
    terms = Terms(choice(given, "scenario", scenarios), arm, exam, rounds, probes, milestones, answers, tasks, split)
    return msgspec.structs.asdict(terms)


def usual_repeats(given: Options) -> int:
    return _PAPER_REPEATS if given.get("preset") == "paper" else 1


def choice(given: Options, name: str, valid: Collection[str]) -> str:
    value = str(given.get(name, next(iter(valid))))
    if value not in valid:
        raise unknown(name, value, valid)
    return value


def count(given: Options, name: str, default: int, most: int) -> int:
    value = given.get(name, default)
    if type(value) is not int or not 1 <= value <= most:
        raise UsageError(f"{name} must be a whole number from 1 to {most}, not {value!r}.")
    return value


def read_milestones(given: object, rounds: int, every: bool) -> list[int]:
    """Reads `4`, `0,2,4`, `0-4`, `M0,M4` or a list. The last is always there, since it gives the score."""
    if given is None:
        return list(range(rounds + 1)) if every else [0, rounds]
    valid = [str(number) for number in range(rounds + 1)]
    chosen = {rounds}
    for part in given if isinstance(given, list) else str(given).split(","):
        ends = [end.strip().lstrip("Mm") for end in str(part).split("-")]
        if len(ends) > 2 or not all(end in valid for end in ends) or ends != sorted(ends):
            raise UsageError(
                f"milestones are from 0 to {rounds}, the number of rounds, such as 0,{rounds}. Got {given!r}."
            )
        chosen.update(range(int(ends[0]), int(ends[-1]) + 1))
    return sorted(chosen)
