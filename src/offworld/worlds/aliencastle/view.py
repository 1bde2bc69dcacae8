"""What a seat knows when its rulebook may be wrong, and what a built-in player sees and answers in an exam."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from offworld.exploration.lab import Question
from offworld.worlds.castle.engine.crew import Crew, Job
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.quirks import Place
from offworld.worlds.castle.rules import Rules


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
    crew = Crew()
    for job in _jobs(view, rules):
        crew.post(job)
    crew.fit(view.folk.able)
    own: dict[str, Any] = {"rules": rules, "crew": crew, "true_score": view.score, "told": told}
    return AlienView(**asdict(view) | own)


def place_in(view: View, cell: int) -> Place:
    return Place(cell, view.grid, view.chart.river, view.home, view.estate, view.turn)


def _jobs(view: View, rules: Rules) -> Iterator[Job]:
    terms = {
        kind: (rank, rules.worth(rules.costs[kind]), rules.hands(kind))
        for rank, kind in enumerate(rules.staffing)
        if view.estate.working[kind]
    }
    for structure in view.estate.structures.values():
        kind = structure.kind
        if structure.working and kind in terms and not view.is_dry(structure):
            rank, worth, hands = terms[kind]
            job = Job(kind, structure.cell, rank, worth, hands=hands)
            if kind in rules.yields and not rules.yields[kind].inputs:
                made = rules.output(kind, place_in(view, structure.cell))
                job.resource, job.amount = made.resource, made.amount
            yield job
