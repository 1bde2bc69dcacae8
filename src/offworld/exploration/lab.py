"""What an alien world supplies to the exploration protocol."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from offworld.core.episode import Certificate as Certificate

Split = Literal["all", "train"]


class Evidence(NamedTuple):
    """A probe or a worked example, and the text that came back."""

    probe: str
    result: str


class ProbeResult(NamedTuple):
    """`units` is what the probe cost, where there is a budget, and otherwise how much it revealed."""

    text: str
    units: int


class Target(NamedTuple):
    """A rule that may be altered. `reserved` marks a kind of change that the training split leaves out."""

    id: str
    altered: bool
    description: str
    reserved: bool


class Question(NamedTuple):
    """All that a player may know of a task.

    `subject` is the statement as a typed value, for built-in players. It holds nothing that the statement does not.
    """

    statement: str
    subject: Any


class Task(NamedTuple):
    """Reports give accuracy by `band` and, apart, by `kind`. `needs` are the ids of the altered targets in its way.

    `id` is shown to players, so neither it nor the order of tasks may tell anything about the answer.
    `reserved` marks a task of a reserved family, or one that needs a reserved target.
    """

    id: str
    band: str
    kind: str
    reserved: bool
    needs: tuple[str, ...]
    question: Question
    reference: str


class Grade(NamedTuple):
    """`readable` is false if the text is no answer at all. `reason` is for the operator, never for the player."""

    right: bool
    readable: bool
    reason: str


class ReportGrade(NamedTuple):
    """`found` holds the altered targets reported rightly. `accused` names the sound rules reported as altered."""

    found: tuple[str, ...]
    accused: tuple[str, ...]
    readable: bool


class Examiner(Protocol):
    """The hidden rules of one world, and the exam on them. Every method is a pure function that takes any text."""

    @property
    def targets(self) -> Sequence[Target]: ...

    @property
    def tasks(self) -> Sequence[Task]: ...

    @property
    def report_pages(self) -> Sequence[str]:
        """The request for the rule report, with the form of the answer."""

    @property
    def report_subject(self) -> Any:
        """`report_pages` as a typed value, for built-in players."""

    def grade(self, task: Task, answer: str) -> Grade: ...

    def grade_report(self, report: str) -> ReportGrade: ...

    def floor_answer(self, task: Task) -> str:
        """The answer that needs no exploring. Its score is shown beside every player's."""

    def details(self, task: Task) -> dict[str, Any]:
        """Further JSON fields for the operator's view of a task."""


@runtime_checkable
class Reader(Protocol):
    """An examiner that sends back what it cannot read, by raising `reading.Unreadable`. Any other takes every text.

    The player is told the message. So both methods are static: they see what the player sees, and no hidden rule.
    """

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        """Whether the answer is plain: in just the form that was asked for, which every grader has to read alike."""

    @staticmethod
    def read_report(subject: Any, report: str) -> None: ...


class Lab(Examiner, Protocol):
    """One generated world that is explored by probing. It is immutable.

    Each page, statement and result is under 9 KB and 240 lines, which leaves room for the protocol's own words.
    """

    @property
    def manual(self) -> Sequence[str]:
        """Pages that are the same in every world. They include what a probe is, and its limits."""

    @property
    def examples(self) -> Sequence[Evidence]:
        """Ten fixed probes with their real results, within the size of one page."""

    @property
    def fixed_probes(self) -> Sequence[str]:
        """The 48 template probes of the `fixed` arm: the same in every world, the most telling first."""

    @property
    def true_rules(self) -> str:
        """One page that tells a player of the open arms all that differs from the manual."""

    @property
    def rules(self) -> Any:
        """`true_rules` as a typed value, for built-in players in the open arms."""

    def probe(self, text: str) -> ProbeResult: ...

    def answer_key(self, task: Task) -> dict[str, Any]:
        """All that `Subject.grade` needs to grade the task with no lab, as JSON values. No player may see it."""

    def certify(self) -> Certificate:
        """Checks the world afresh, trusting nothing that the generator noted."""


class PricedLab(Lab, Protocol):
    """The lab of a subject with a `budget`."""

    def probe(self, text: str, allowance: int | None = None) -> ProbeResult:
        """Stops, and says so, before it would cost more than the `allowance`."""


@runtime_checkable
class FitsProbes(Protocol):
    """A priced lab that builds the probes of the `fixed` arm for an episode's terms, in place of `fixed_probes`."""

    def fixed_rounds(self, allowances: Sequence[int], probes: int) -> Sequence[Sequence[str]]:
        """For each round, at most `probes` probes, none empty, that spend as much of its allowance as they can."""


class Notebook(NamedTuple):
    """All that a built-in player knows: the worked examples, then the probes so far.

    `probes_left` counts this round and all later ones. `told` is `Lab.rules` once an open arm has revealed them.
    `budget_left` is the most that the next probe may cost, where there is a budget.
    """

    evidence: tuple[Evidence, ...]
    probes_left: int
    told: Any | None
    budget_left: int = 0


class Explorer(Protocol):
    """A built-in player. Each method is a function of its arguments alone, though it may keep a cache."""

    def probe(self, notebook: Notebook) -> str | None:
        """The next probe, or None to end the round."""

    def answer(self, notebook: Notebook, question: Question) -> str: ...

    def report(self, notebook: Notebook, subject: Any) -> str: ...


class Inferred(NamedTuple):
    """After some evidence: whether its latest piece ruled anything out, and the targets that are no longer in doubt."""

    told_more: bool
    certain: Set[str]


class BuiltIn(NamedTuple):
    description: str
    make: Callable[[], Explorer]


class Budget(NamedTuple):
    """What all the probes of a trajectory may cost. `unit` is a plural, such as "calls"."""

    amount: int
    unit: str


@dataclass(frozen=True)
class Subject:
    """A family of labs. `exploration.world.AlienWorld(subject)` is the world that plays it, or one level of it.

    `topic` completes "You are exploring ...". `probe_noun` says what one probe is, such as "a program".
    `generate` takes the 128-bit seed, the scenario and the split. The first scenario is the default.
    Each of the `fixed_scenarios` is one world, whatever the seed.
    `grade` takes a `Lab.answer_key` and an answer, and agrees with `Lab.grade`. Without it, tasks cannot be exported.
    `floor` and `reference` name the weakest and the strongest of the `players`.
    `infer` takes a lab, a player's probes and their units. It says what the reference infers from the worked examples,
    and then after each probe. Without it, episodes cannot be explained.

    A lab has `tasks` tasks, which are handed in `sheet` at a time. With `first_exam`, copies by default sit an exam
    before the first round too. With `report_last`, a final exam shows the rule report only once the tasks are in.
    With `tells_score`, the last reply gives the score.
    """

    name: str
    id: str
    summary: str
    topic: str
    probe_noun: str
    scenarios: Mapping[str, str]
    players: Mapping[str, BuiltIn]
    generate: Callable[[int, str, Split], Lab]
    fixed_scenarios: tuple[str, ...] = ()
    grade: Callable[[dict[str, Any], str], Grade] | None = None
    floor: str = "literalist"
    reference: str = "scientist"
    level: int | None = None
    level_summary: str = ""
    budget: Budget | None = None
    tasks: int = 70
    sheet: int = 1
    first_exam: bool = True
    report_last: bool = False
    tells_score: bool = False
    infer: Callable[[Any, Sequence[Evidence], Sequence[int]], Iterable[Inferred]] | None = None
