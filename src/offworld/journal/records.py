"""The lines of a journal. `docs/reference/journal-format.md` describes the format."""

from typing import Any, Literal

import msgspec

from offworld.core.episode import MAIN, Effect, Outcome, ReferencePlayers, ScoreRange
from offworld.core.seat import Message, SkipReason, Usage
from offworld.players.kinds import Kind, kind_of
from offworld.players.spec import PlayerSpec

FORMAT = 1
FIRST_GRADER = 1

Status = Literal["finished", "unfinished", "fault"]
RetireReason = Literal["token_budget", "thinking_budget", "left"]


class SeatAssignment(msgspec.Struct, frozen=True):
    """Who sits in a seat. Opponents that only fill the table are not `evaluated`."""

    player: str
    spec: PlayerSpec
    evaluated: bool

    @property
    def kind(self) -> Kind:
        return kind_of(self.spec)

    def draw(self, repeat: int) -> tuple[int, str]:
        """Names a bot's stream. Opponents draw alike in every repeat. An evaluated bot draws anew, as does `name#2`."""
        return (repeat, self.player.partition("#")[2]) if self.evaluated else (1, "")


class Conditions(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that must be equal, beside the opponents, for scores to be comparable. `key` is a fingerprint.

    `one_world` says that every seed gives the same world, and `uneven` that opponents play on other terms than players.
    """

    world: str
    world_id: str
    key: str
    options: dict[str, Any]
    token_budget: int | None = None
    thinking_budget: float | None = None
    one_world: bool = False
    uneven: bool = False


class Line(msgspec.Struct, tag_field="type", omit_defaults=True, forbid_unknown_fields=True):
    pass


class Header(Line, tag="header"):
    """Says which episode this is. A plan is a sequence of headers.

    `deadline` is the seconds that an outside seat has for a turn.
    `replayed` holds the probes of the `replay` arm by round, so that the journal needs no other.
    `release` is the version of Offworld that began the journal. It is no part of what the episode is.
    """

    format: int
    conditions: Conditions
    seed: int
    repeat: int
    seats: dict[str, SeatAssignment]
    context_policy: str | None = None
    deadline: float | None = None
    replayed: list[list[str]] | None = None
    score_range: ScoreRange | None = None
    skill_scale: ReferencePlayers | None = None
    release: str | None = None

    @property
    def kinds(self) -> list[Kind]:
        return [assignment.kind for assignment in self.seats.values()]

    @property
    def is_billed(self) -> bool:
        return any(kind.is_billed for kind in self.kinds)


class SeatLine(Line, kw_only=True):
    """`ms` is the thinking time that the branch has used since its previous line."""

    seat: str
    branch: str = MAIN
    ms: int = 0


class Call(SeatLine, tag="call", kw_only=True):
    tool: str
    arguments: Any
    effect: Effect
    key: str | None = None


class Skip(SeatLine, tag="skip", kw_only=True):
    reason: SkipReason
    key: str | None = None


class Retire(SeatLine, tag="retire", kw_only=True):
    """The seat passes every remaining turn, and is scored."""

    reason: RetireReason


class Said(SeatLine, tag="message", kw_only=True):
    message: Message


class Claim(msgspec.Struct, frozen=True):
    """What an outside agent says that it has used in all. Nothing checks it."""

    input_tokens: int
    output_tokens: int


class Claimed(SeatLine, tag="claim", kw_only=True):
    claim: Claim


class Handover(SeatLine, tag="handover", kw_only=True):
    """A built-in player plays on for an abandoned seat, which then has no score."""

    bot: str


class BotMoves(Line, tag="bots"):
    moves: dict[str, Any]
    branch: str = MAIN


class Faulted(Line, tag="fault"):
    seat: str
    message: str


class Meter(msgspec.Struct, omit_defaults=True):
    """What the table measured for one seat, what its provider reported, and what it claimed.

    `unscored` counts the malformed and refused calls and the passes that fell in exams which give no score.
    """

    calls: int = 0
    malformed: int = 0
    refused_calls: int = 0
    skips: dict[str, int] = {}
    retired: RetireReason | None = None
    forfeited: int = 0
    thinking_ms: int = 0
    reminders: int = 0
    requests: int = 0
    usage: Usage = Usage()
    dollars: float = 0.0
    unpriced: int = 0
    guessed: int = 0
    served: list[str] = []
    claim: Claim | None = None
    handed_to: str | None = None
    unscored: int | msgspec.UnsetType = msgspec.UNSET

    def count(self, line: SeatLine) -> None:
        self.thinking_ms += line.ms
        match line:
            case Call(effect=effect):
                self.calls += 1
                self.malformed += effect is Effect.MALFORMED
                self.refused_calls += effect is Effect.REFUSED
            case Skip(reason=reason):
                self.skips[reason] = self.skips.get(reason, 0) + 1
            case Retire(reason=reason):
                self.retired = reason
            case Said(message=message):
                self._count_message(message)
            case Claimed(claim=claim):
                self.claim = claim
            case Handover(bot=bot):
                self.handed_to = bot

    def _count_message(self, message: Message) -> None:
        self.reminders += message.reminder
        if message.role == "response":
            self.requests += 1
            self.usage += message.usage or Usage()
            self.dollars += message.dollars or 0.0
            self.unpriced += message.dollars is None
            self.guessed += message.guessed
            if message.served and message.served not in self.served:
                self.served.append(message.served)


class Result(Line, tag="result"):
    """The last line. With the header it holds all that a report needs. `grader` is the revision that marked it."""

    scores: dict[str, int | float]
    digest: str
    outcome: Outcome
    meters: dict[str, Meter]
    grader: int = FIRST_GRADER


SeatRecord = Call | Skip | Retire | Said | Claimed | Handover
Record = Header | SeatRecord | BotMoves | Faulted | Result
