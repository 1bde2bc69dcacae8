"""What a seat knows when its rulebook may be wrong, and what a built-in player sees and answers in an exam."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from offworld.exploration.lab import Question
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.crew import Crew, Job
from offworld.worlds.castle.engine.outputs import Outputs, for_each_rules
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.quirks import Place
from offworld.worlds.castle.rules import Rules

_FIELDS = View.__struct_fields__
_RULES, _CREW = _FIELDS.index("rules"), _FIELDS.index("crew")


class AlienView(View, frozen=True, gc=False):
    """What is so now is true: stock, people, structures, housing, store, reach, score and the ledger.

    `rules` are the ones that the seat was shown, and `crew` is what they imply, since the true crew would tell what
    each job yields. `told` holds the changes if the seat has the true rulebook.
    """

    true_score: int
    told: Mapping[str, Any] | None

    @property
    def score(self) -> int:
        return self.true_score

    @property
    def knows_rules(self) -> bool:
        return False


class Quiz(NamedTuple):
    """A seat's view in an exam. It holds nothing of the match, which a built-in player has to remember.

    `task` names what is to be handed in, and `questions` are all those on it, by id.
    """

    task: str
    questions: Mapping[str, Question]
    told: Mapping[str, Any] | None


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """A built-in player's answer to the task that is due."""

    answer: str


def as_believed(view: View, rules: Rules, told: Mapping[str, Any] | None = None) -> AlienView:
    fields = list(astuple(view)[: len(_FIELDS)])
    fields[_RULES], fields[_CREW] = rules, _crew(view, rules)
    return AlienView(*fields, view.score, told)  # type: ignore[call-arg]


def place_in(view: View, cell: int) -> Place:
    return Place(cell, view.grid, view.chart.river, view.home, view.estate, view.turn)


def outputs_in(view: View, rules: Rules) -> Outputs:
    return Outputs(rules, place_in(view, view.home))


class _Post(NamedTuple):
    """What the jobs of one kind share. One that `is_steady` makes something from nothing."""

    rank: int
    worth: int
    hands: int
    is_steady: bool
    may_run_dry: bool


@for_each_rules
def _posts(rules: Rules) -> dict[Kind, _Post]:
    steady = {kind for kind, made in rules.yields.items() if not made.inputs}
    return {
        kind: _Post(
            rank, rules.worth(rules.costs[kind]), rules.hands(kind), kind in steady, kind in rules.extractors.values()
        )
        for rank, kind in enumerate(rules.staffing)
    }


def _crew(view: View, rules: Rules) -> Crew:
    posts, outputs, jobs = _posts(rules), outputs_in(view, rules), []
    for structure in view.estate.structures.values():
        if structure.working and (kind := structure.kind) in posts:
            rank, worth, hands, is_steady, may_run_dry = posts[kind]
            if may_run_dry and view.is_dry(structure):
                continue
            if is_steady:
                made = outputs.fixed.get(kind) or outputs.at(kind, structure.cell)
                jobs.append(Job(kind, structure.cell, rank, worth, made.resource, made.amount, None, hands))
            else:
                jobs.append(Job(kind, structure.cell, rank, worth, None, 0, None, hands))
    return Crew.of(jobs, view.folk.able)
