"""The options of a match."""

from typing import Annotated, Literal, NamedTuple

import msgspec

from offworld.core.options import Level
from offworld.exploration import protocol
from offworld.exploration.lab import Split
from offworld.worlds.castle.options import MatchOptions

START, MIDDLE, END = range(3)


class AlienCastleOptions(MatchOptions, frozen=True, kw_only=True):
    arm: Annotated[Literal["explore", "open-before"], protocol.ARM] = "explore"
    exam: Annotated[Literal["copies", "final", "none"] | None, protocol.EXAM] = None
    milestones: protocol.Milestones = None
    tasks: protocol.Tasks = None
    split: protocol.SplitOption = "all"


class LevelledOptions(AlienCastleOptions, frozen=True, kw_only=True):
    level: Level = None


class ExamPlan(NamedTuple):
    """A version's exam has so many `questions`, and by default copies sit it at these `milestones`.

    The rest is as in `exploration.lab.Subject`.
    """

    questions: int
    milestones: tuple[int, ...]
    sheet: int = 1
    report_last: bool = False
    tells_score: bool = False


class Terms(msgspec.Struct, frozen=True):
    arm: str
    exam: str
    milestones: list[int]
    tasks: int
    split: Split


def resolve(options: AlienCastleOptions, plan: ExamPlan, copies: bool) -> Terms:
    """All but Castle's own options."""
    exam = protocol.exam_form(options.exam, copies)
    chosen = list(plan.milestones) if options.milestones is None else protocol.read_milestones(options.milestones, END)
    milestones = {"copies": chosen, "final": [END], "none": []}[exam]
    return Terms(options.arm, exam, milestones, protocol.task_count(options.tasks, plan.questions), options.split)
