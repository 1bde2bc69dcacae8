"""A duel's live view: a line for each seed, on which the evidence is seen to grow."""

import math

from offworld.analysis.compare.sequence import Step
from offworld.reports.numbers import number

_CELLS = 10


def duel_heading(a: str, b: str, strict: bool) -> str:
    claim = "has the higher mean" if strict else "wins more often"
    return f"A is {a} and B is {b}. The bar is the evidence that one {claim}. The duel ends when it is full."


def duel_line(seed: int, step: Step, alpha: float) -> str:
    wins, losses, ties = step.record
    return (
        f"seed {seed:>3}  A won {wins:>2}, B won {losses:>2}, tied {ties:>2}  "
        f"mean A - B {number(step.lead, signed=True):>7}  {evidence_bar(step.p, alpha)}"
    )


def evidence_bar(p: float, alpha: float) -> str:
    filled = _CELLS if p < alpha else min(_CELLS - 1, math.ceil(_CELLS * math.log(p) / math.log(alpha)))
    return f"[{'#' * filled:.<{_CELLS}}]"
