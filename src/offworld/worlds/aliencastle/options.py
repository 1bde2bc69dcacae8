"""The options of a match."""

from typing import Annotated, Literal

import msgspec

from offworld.exploration import protocol
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.exam.questions import QUESTIONS
from offworld.worlds.castle.options import MatchOptions

START, MIDDLE, END = range(3)


class AlienCastleOptions(MatchOptions, frozen=True, kw_only=True):
    arm: Annotated[Literal["explore", "open-before"], protocol.ARM] = "explore"
    exam: Annotated[Literal["copies", "final", "none"] | None, protocol.EXAM] = None
    milestones: protocol.Milestones = None
    tasks: protocol.Tasks = None
    split: protocol.SplitOption = "all"


class Terms(msgspec.Struct, frozen=True):
    arm: str
    exam: str
    milestones: list[int]
    tasks: int
    split: Split


def resolve(options: AlienCastleOptions, copies: bool) -> Terms:
    """All but Castle's own options."""
    exam = protocol.exam_form(options.exam, copies)
    chosen = [START, MIDDLE, END] if options.milestones is None else protocol.read_milestones(options.milestones, END)
    milestones = {"copies": chosen, "final": [END], "none": []}[exam]
    return Terms(options.arm, exam, milestones, protocol.task_count(options.tasks, QUESTIONS), options.split)
