"""The terms of a trajectory: its level, arm, rounds, milestones and exam."""

from typing import Annotated, Literal, get_args

import msgspec

from offworld.core.errors import UsageError
from offworld.core.options import Level, Options, option
from offworld.exploration.lab import Split, Subject

ROUNDS = 4
PROBES = 12
MOST_ANSWERS = 10

Arm = Literal["explore", "none", "think", "fixed", "replay", "open-before", "open-after"]
ARMS: tuple[str, ...] = get_args(Arm)
WITH_PROBES = ("explore", "fixed", "replay", "open-after")
WITHOUT_ROUNDS = ("none", "open-before")

_PAPER_ANSWERS = 3
_PAPER_REPEATS = 3

ARM = option("What the player may do and see before the exam.", pairing="arm", side_by_side=True)
EXAM = option(
    "`final` is one exam in the player's own conversation.  [default: copies, for a player that can be copied]",
    side_by_side=True,
)
Milestones = Annotated[
    str | int | list[int] | None, option("The stages after which copies sit the exam.", metavar="0,4", pairing="free")
]
Tasks = Annotated[int | None, option("A sample of the tasks.  [default: all]", least=1)]
SplitOption = Annotated[Split, option("`train` leaves out what is reserved for testing.")]


class ExplorationOptions(Options, frozen=True, kw_only=True):
    arm: Annotated[Arm, ARM] = "explore"
    preset: Annotated[
        Literal["quick", "paper"], option("`paper` is every milestone, 3 answers, 3 repeats and one task a copy.")
    ] = "quick"
    exam: Annotated[Literal["copies", "final"] | None, EXAM] = None
    rounds: Annotated[int, option("Fewer rounds.", least=1, most=ROUNDS, pairing="arm")] = ROUNDS
    probes: Annotated[int, option("Fewer probes a round.", least=1, most=PROBES, pairing="arm")] = PROBES
    milestones: Milestones = None
    answers: Annotated[int | None, option("Answers to each task.", least=1, most=MOST_ANSWERS, pairing="free")] = None
    tasks: Tasks = None
    split: SplitOption = "all"


class LevelledOptions(ExplorationOptions, frozen=True, kw_only=True):
    level: Level = None
    budget: Annotated[
        int | None,
        option("What all probes may run.  [default: the level's]", least=1, most=10_000, pairing="arm"),
    ] = None
    sheet: Annotated[int | None, option("Fewer tasks to hand in together.", least=1)] = None


class Terms(msgspec.Struct, frozen=True, omit_defaults=True):
    """The episode's score is that of the last milestone, which follows the last round.

    `budget` is what all its probes may cost, and `sheet` the most tasks that are handed in together.
    """

    scenario: str
    arm: str
    exam: str
    rounds: int
    probes: int
    milestones: list[int]
    answers: int
    tasks: int
    split: Split
    level: int | None = None
    budget: int | None = None
    sheet: int | None = None


def resolve(options: ExplorationOptions, subject: Subject, copies: bool) -> Terms:
    paper, exam = options.preset == "paper", exam_form(options.exam, copies)
    rounds, probes = options.rounds, options.probes
    usual = list(range(rounds + 1)) if paper else [0, rounds] if subject.first_exam else [rounds]
    milestones = usual if options.milestones is None else read_milestones(options.milestones, rounds)
    answers = options.answers or (_PAPER_ANSWERS if paper else 1)
    if options.arm in WITHOUT_ROUNDS:
        rounds, probes, milestones = 0, 0, [0]
    if exam == "final":
        milestones, answers = [rounds], 1
    tasks = task_count(options.tasks, subject.tasks)
    terms = str(options.scenario), options.arm, exam, rounds, probes, milestones, answers, tasks, options.split
    if not isinstance(options, LevelledOptions):
        return Terms(*terms)
    budget = options.budget
    if budget and not subject.budget:
        raise UsageError(f"Level {subject.level} counts probes, and has no budget. Give fewer probes or rounds.")
    if subject.budget:
        budget = (budget or subject.budget.amount * rounds // ROUNDS) if rounds else None
    sheet = options.sheet or (1 if paper else subject.sheet)
    if sheet > subject.sheet:
        raise UsageError(f"sheet must be a whole number from 1 to {subject.sheet} at this level, not {sheet}.")
    return Terms(*terms, subject.level, budget, sheet)


def shares(total: int, parts: int) -> list[int]:
    """As equal as whole numbers can be. Rounds release a budget in just these parts."""
    return [(part + 1) * total // parts - part * total // parts for part in range(parts)]


def usual_repeats(options: ExplorationOptions) -> int:
    return _PAPER_REPEATS if options.preset == "paper" else 1


def exam_form(given: str | None, copies: bool) -> str:
    if given == "copies" and not copies:
        raise UsageError("An exam by copies needs players that can be copied. An outside agent sits only the final.")
    return given or ("copies" if copies else "final")


def task_count(given: int | None, most: int) -> int:
    if given and given > most:
        raise UsageError(f"tasks must be a whole number from 1 to {most}, not {given}.")
    return given or most


def read_milestones(given: str | int | list[int], rounds: int) -> list[int]:
    """Reads `4`, `0,2,4`, `0-4`, `M0,M4` or a list. The last is always there, since it gives the score."""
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
