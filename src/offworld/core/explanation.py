"""Why a seat did no better in a finished episode. It is for the operator: it holds the truth."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

import msgspec

from offworld.core.streams import Stream


class Moment(msgspec.Struct, frozen=True, kw_only=True):
    """`cost` is the mean lead in score of `better` over `played`, in `futures` pairs of continuations.

    `low` and `high` are the ends of its interval. `source` names the built-in player that proposed the better move,
    and is None if that is the played one with a part changed. `call` has the tool's arguments that make it.
    """

    turn: int
    cost: float
    low: float
    high: float
    futures: int
    played: str
    better: str
    source: str | None
    call: dict[str, Any] | None


class IdleProbe(msgspec.Struct, frozen=True, kw_only=True):
    """A probe that ruled nothing out. `number` counts within its round, and `units` is what it cost of a budget."""

    round: int
    number: int
    units: int | None
    probe: str


class MissedRule(msgspec.Struct, frozen=True, kw_only=True):
    """A rule that the evidence had settled, and that the last report missed or, if it is not `altered`, accused.

    It was `settled_by` a probe or a turn. Of the last exam's `answers` that needed it, some were `wrong`.
    """

    rule: str
    altered: bool
    truth: str
    settled_by: str
    answers: int
    wrong: int


class Findings(msgspec.Struct, frozen=True, kw_only=True):
    """Each count is of what was looked at, and is None for a list that the world does not make.

    `mistaken_rules` counts all that the report got wrong, settled or not. `method` says what the findings mean.
    """

    moments: list[Moment] = []
    decisions: int | None = None
    idle_probes: list[IdleProbe] = []
    probes: int | None = None
    missed_rules: list[MissedRule] = []
    mistaken_rules: int | None = None
    method: str


class SeatedBot(NamedTuple):
    """A built-in player, with a new copy of the stream that it played by."""

    name: str
    stream: Stream


@runtime_checkable
class Explains(Protocol):
    """A world that can say where a seat went wrong."""

    def explain(self, episode: Any, seat: str, bots: Mapping[str, SeatedBot]) -> Findings:
        """For one of its own episodes that is over, which it leaves as it is. `bots` are by seat.

        Raises `UsageError` if there is nothing to judge the seat by.
        """
