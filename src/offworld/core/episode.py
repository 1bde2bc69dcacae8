"""What a world provides: episodes, bots and outcomes."""

import enum
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

import msgspec

from offworld.core.options import Option, Options, fields_of
from offworld.core.streams import Stream
from offworld.core.tools import Tool

MAIN = "main"
TURN = "turn"
ANSWER = "answer"
OPPONENT_SEATS = "opponent_seats"

OptionValues = Mapping[str, Any]
Axes = dict[str, dict[str, int | float | None]]
ScoreRange = tuple[float, float]
ReferencePlayers = tuple[str, str]
Ability = Literal["planning", "discovery"]


class Branch(NamedTuple):
    """One line of play by one seat.

    A closed-book copy names its parent, and how many moves the parent had made when it forked.
    """

    seat: str
    name: str = MAIN
    parent: str | None = None
    forked_at: int = 0


class Effect(enum.StrEnum):
    """What a tool call did. Only a move changes the episode, though an answer that is refused uses up a try."""

    MOVE = "move"
    READ = "read"
    REPEAT = "repeat"
    MALFORMED = "malformed"
    REFUSED = "refused"


class Reply(NamedTuple):
    """The answer to a tool call.

    `text` is None when the answer is the branch's next observation, which may have to wait for other seats.
    """

    effect: Effect
    text: str | None = None


class RuleFound(msgspec.Struct, frozen=True):
    """An altered rule. `found` is about the last milestone, and `first_found` names the first that had it right."""

    id: str
    needed_by: int
    keystone: bool
    found: bool
    first_found: int | None


class Learning(msgspec.Struct, frozen=True):
    """The percent right at each milestone, and in each set of answers to the last."""

    milestones: dict[str, float]
    answer_sets: list[float]
    rules: list[RuleFound]


class Failures(msgspec.Struct, frozen=True):
    """Of the actions `attempted` for the score, those that `failed` by the player's own fault."""

    attempted: int
    failed: int


class SeatOutcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """`floor` is what the seat scores on this world with no skill at all.

    `attempted` counts the actions that the world judged, and `refused` those of them that broke a rule.
    Where not all of those belong in the failure rate, `failures` stands in for both.
    `axes` holds the world's own measures as {axis: {measure: number}}, with None for one that it cannot give.
    `curves` holds what it tracks over time, as lists of equal length. The one named `TURN` says when each was read.
    """

    score: int | float
    floor: int | float
    attempted: int
    refused: int
    axes: Axes
    learning: Learning | None = None
    curves: dict[str, list[int]] = {}
    failures: Failures | msgspec.UnsetType = msgspec.UNSET


class Outcome(msgspec.Struct, frozen=True):
    """`winner` is None in a tie or where there is no rival. `ending` says in one word why play stopped."""

    seats: dict[str, SeatOutcome]
    winner: str | None
    ending: str


class Bot(Protocol):
    """A built-in player. It must be able to take over a seat at any turn.

    Its move depends only on its stream and the views it has been shown, so showing them again rebuilds it.
    """

    def decide(self, view: Any) -> Any: ...


class Episode(Protocol):
    """A deterministic state machine with no clock, no I/O and no global randomness."""

    @property
    def seats(self) -> tuple[str, ...]: ...

    @property
    def observations_stand_alone(self) -> bool:
        """Whether a player that has forgotten all earlier observations can play on from the latest."""

    def briefing(self, seat: str) -> str:
        """The goal and how to use the tools, within 2 KB. It does not reveal the seed."""

    def rulebook(self, seat: str) -> Sequence[str]:
        """The pages that the `rules` tool serves."""

    def tools(self, seat: str) -> Sequence[Tool]:
        """The same list throughout the episode. It holds `rules` and `observe`."""

    def waiting(self) -> Sequence[Branch]:
        """The branches that owe a move, in seat order. It is empty once the episode is over."""

    def is_done(self, branch: Branch) -> bool:
        """Whether the branch will never be waited for again."""

    def observe(self, branch: Branch) -> str:
        """The branch's view as text."""

    def call(self, branch: Branch, tool: str, arguments: dict[str, Any]) -> Reply:
        """Takes a call whose arguments `read_arguments` has typed, from a branch that may or may not be waited for.

        Raises `Malformed`, having changed nothing, for what a schema cannot express.
        Go through `core.play.call_tool`, which takes raw calls.
        """

    def skip(self, branch: Branch) -> None:
        """Makes the empty move for a branch that is waited for."""

    def view(self, branch: Branch) -> Any:
        """All that the branch may know, as a typed value. It is valid until the episode next changes."""

    def submit(self, branch: Branch, move: Any) -> None:
        """Takes a bot's typed move, for a branch that is waited for. msgspec can encode any move."""

    def read_move(self, encoded: Any) -> Any:
        """The move that was encoded as this JSON value. Raises `msgspec.ValidationError` if there is none."""

    def digest(self) -> str:
        """Covers the accepted moves in seat order and the state, however and whenever the moves arrived."""

    def outcome(self) -> Outcome:
        """Valid once the episode is over."""


class World(Protocol):
    """A family of episodes. `id` is the name with a version, such as `castle-v1`.

    It may also have `Options`, a subclass of `core.options.Options`, and `facts`.
    """

    @property
    def name(self) -> str: ...

    @property
    def id(self) -> str: ...

    @property
    def summary(self) -> str: ...

    @property
    def scenarios(self) -> Mapping[str, str]:
        """Each scenario with a line about it. The first is the default."""

    @property
    def bots(self) -> Mapping[str, str]:
        """Each built-in player with a line about it."""

    @property
    def default_opponents(self) -> tuple[str, ...]: ...

    @property
    def demo_players(self) -> tuple[str, str]:
        """Two built-in players to compare. The first also stands in for a model when a run's size is estimated."""

    @property
    def demo_worlds(self) -> int:
        """How many worlds the demo plays."""

    def seat_names(self, count: int) -> tuple[str, ...]:
        """Raises `UsageError` if the world cannot seat that many."""

    def resolve(self, given: OptionValues, copies: bool = True) -> dict[str, Any]:
        """The options as JSON values with every default filled in, `scenario` among them. Raises `UsageError`.

        `copies` says whether the players can be copied. If not, the episode must open no branches.
        """

    def usual_repeats(self, given: OptionValues) -> int: ...

    def is_one_world(self, options: OptionValues) -> bool:
        """Whether every seed gives the same world, so that seeds count as repeats."""

    def score_range(self, options: OptionValues) -> ScoreRange:
        """The lowest and highest score that any play could get. A verdict is `robust` only if this holds."""

    def start(self, seed: int, options: OptionValues, seats: int) -> Episode:
        """`options` come from `resolve`.

        With `informed_opponents` they also hold `OPPONENT_SEATS`, and in the `replay` arm the `replayed` probes.
        """

    def bot(self, name: str, stream: Stream) -> Bot: ...


class Facts(NamedTuple):
    """`floor` and `reference` name the built-in players whose scores are skill 0 and skill 100.

    With `informed_opponents`, the seats that only fill the table play on other terms than the players under test.
    `levels` has a line about each value of the option `level`. `abilities` are what the score tests.
    `practice` holds the options of a person's short first match.
    `par` is a round number near a strong player's score, for a world whose highest possible score is far above that.
    `training` holds the options that leave out what is reserved for tests, and what takes replies but earns nothing.
    """

    floor: str
    reference: str
    informed_opponents: bool = False
    levels: Mapping[int, str] = {}
    abilities: tuple[Ability, ...] = ()
    practice: Mapping[str, Any] = {}
    par: float | None = None
    training: Mapping[str, Any] = {}

    @property
    def roles(self) -> dict[str, str]:
        return {"floor": self.floor, "reference": self.reference}


def facts_of(world: World) -> Facts:
    """A world that states no `facts` has the first of its demo players as its reference, and the other as its floor."""
    return getattr(world, "facts", Facts(*world.demo_players[::-1]))


def scaled_score(world: World, options: OptionValues, outcome: SeatOutcome) -> float:
    """A reward that is 0 at or under the floor, which a constant answer can reach, and 1 at the world's par."""
    par = facts_of(world).par or world.score_range(options)[1]
    return max(0.0, outcome.score - outcome.floor) / (par - outcome.floor) if par > outcome.floor else 0.0


def options_of(world: World) -> dict[str, Option]:
    """A world that declares no `Options` takes a scenario alone."""
    return fields_of(getattr(world, "Options", Options))


class Certificate(NamedTuple):
    """`facts` are the counts that were checked, as JSON values. The world is certified if there are no `problems`."""

    facts: dict[str, Any]
    problems: list[str]


@runtime_checkable
class Certified(Protocol):
    """A world with hidden rules."""

    def show(self, seed: int, options: OptionValues) -> dict[str, Any]:
        """The operator's view as JSON values, with `targets` and `tasks`."""

    def certify(self, seed: int, options: OptionValues) -> Certificate: ...


@runtime_checkable
class ListsProbes(Protocol):
    """An episode in which the player probed."""

    def probes_by_round(self) -> list[list[str]]: ...


@runtime_checkable
class SetsSheets(Protocol):
    """An episode in which one move may answer several tasks."""

    def tasks_due(self, branch: Branch) -> int:
        """How many the branch's next move answers, or 1 if it is no answer."""

    def parts_due(self, branch: Branch) -> int:
        """`tasks_due`, with a rule report counted as one for each rule that it covers."""


@runtime_checkable
class GradesCopies(Protocol):
    """An episode whose closed-book copies are graded one by one."""

    def score_of_copy(self, branch: Branch) -> float:
        """What a closed-book copy that is done earned, in percent."""


@runtime_checkable
class Examined(Protocol):
    """An episode with an `ANSWER` tool, whose texts a grader reads. A grader may be corrected within a version."""

    @property
    def grader(self) -> int:
        """The grader's revision."""

    def answer(self, branch: Branch, task: str, text: str, sent_back: bool | None = None) -> Reply:
        """The `ANSWER` tool. `sent_back` says what became of the text when it was played, and overrules the grader."""

    def is_scored(self, branch: Branch, task: str | None = None) -> bool:
        """Whether the score rests on the task, if it is open, or else on what the branch has to do next."""

    def as_graded_earlier(self, recorded: Outcome, same_marks: bool) -> Outcome | None:
        """The outcome, with as much of `recorded` as an earlier grader's reading of the answers could explain.

        `same_marks` says that every task is known to have had today's grade. None if no answer leaves room for it.
        """


@runtime_checkable
class WritesCalls(Protocol):
    """An episode whose bots' moves can be written as chats."""

    def as_call(self, branch: Branch, move: Any) -> tuple[str, dict[str, Any]] | None:
        """The tool and arguments that would make this move now, or None if only a pass would."""
