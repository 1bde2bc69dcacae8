"""Tasks of the training split, each with a prompt that is enough to answer it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from offworld import worlds
from offworld.core.episode import OptionValues
from offworld.core.errors import UsageError
from offworld.core.streams import Key, Stream
from offworld.exploration import texts
from offworld.exploration.lab import Evidence, Lab, Notebook, Subject, Task
from offworld.exploration.protocol import Terms
from offworld.exploration.rounds import Rounds
from offworld.exploration.world import AlienWorld
from offworld.export.grading import Grader

Given = Literal["evidence", "rules"]

# No one answer is right on more than one in this many of a seed's rows.
_ROWS_FOR_AN_ANSWER = 10
_CLOSING = "Give the answer in your reply. You have no tools, and cannot probe."


class TaskRow(msgspec.Struct, frozen=True):
    """No field is ever null, so a reader infers the same schema from any rows."""

    id: str
    world: str
    seed: int
    given: Given
    band: str
    kind: str
    prompt: list[dict[str, str]]
    reference: str
    grader: str


class Batch(NamedTuple):
    """One world's rows. `left_out` counts the tasks that its evidence does not settle.

    `alike` counts those left out because too many have the same answer.
    """

    rows: list[TaskRow]
    left_out: int
    alike: int


def world_with_tasks(name: str, given: Given) -> AlienWorld:
    world = worlds.load(name)
    if not (isinstance(world, AlienWorld) and world.subject.grade):
        raise UsageError(
            f"{name} has no tasks that can be exported. Its episodes can be exported with `offworld export chats`."
        )
    if given == "evidence" and world.subject.reference not in world.bots:
        raise UsageError(f"{name} has no {world.subject.reference} to gather evidence. Add --given rules.")
    return world


def exported_seed(key: Key, world_id: str, number: int) -> int:
    """No run plays this seed. The two splits of one seed can share most rules, so one would spoil the other."""
    return key.seed(f"{world_id} export", number)


def tasks_of(world: AlienWorld, key: Key, number: int, given: Given, chosen: OptionValues) -> Batch:
    if others := sorted(chosen.keys() - {"level", "budget", "rounds", "probes"}):
        raise UsageError(f"{others[0]} does not apply to exported tasks, which are always of the training split.")
    options = world.resolve({**chosen, "split": "train"})
    subject = world.subject_of(options)
    seed = exported_seed(key, world.id, number)
    lab = world.lab(seed, options)
    tasks = offered = [task for task in lab.tasks if not task.reserved]
    if given == "evidence":
        probes = _explore(subject, lab, msgspec.convert(options, Terms))
        tasks = _settled(subject, lab, probes, offered)
        entries = (texts.entry(f"Probe {place}", probe) for place, probe in enumerate(probes, 1))
        telling = "\n\n".join(["Probes, with their real results", *entries])
    else:
        telling = texts.true_rules_page(lab.true_rules)
    varied = _varied(tasks, Stream(seed, "export"))
    opening = f"This task is about {subject.topic}. Its manual is partly wrong, and what follows the manual is true."
    shared = "\n\n".join([opening, *lab.manual, texts.examples_page(lab.examples), telling])
    rows = [
        TaskRow(
            id=f"{world.id}{f'/level-{subject.level}' * bool(subject.level)}/{number}/{task.id}/{given}",
            world=world.id,
            seed=number,
            given=given,
            band=task.band,
            kind=task.kind,
            prompt=[{"role": "user", "content": f"{shared}\n\nThe task\n\n{task.question.statement}\n\n{_CLOSING}"}],
            reference=task.reference,
            grader=msgspec.json.encode(Grader(world.name, world.id, lab.answer_key(task), subject.level)).decode(),
        )
        for task in varied
    ]
    return Batch(rows, len(offered) - len(tasks), len(tasks) - len(varied))


def _varied(tasks: Sequence[Task], stream: Stream) -> list[Task]:
    """A policy that gives one answer to everything, such as that there is no proof, must earn little by it."""
    ranks: dict[str, int] = {}
    seen: Counter[str] = Counter()
    for task in stream.shuffled(tasks):
        seen[task.reference] += 1
        ranks[task.id] = seen[task.reference]
    most = max(seen.values(), default=1)
    while most > 1 and most * _ROWS_FOR_AN_ANSWER > sum(min(most, count) for count in seen.values()):
        most -= 1
    return [task for task in tasks if ranks[task.id] <= most]


def _explore(subject: Subject, lab: Lab, terms: Terms) -> list[Evidence]:
    """The reference player's probes, within a player's budget."""
    explorer, rounds = subject.players[subject.reference].make(), Rounds(lab, terms, (), subject.budget)
    for _ in range(terms.rounds):
        rounds.begin_next()
        while rounds.probes_left and (text := explorer.probe(rounds.notebook(exploring=True))) is not None:
            rounds.probe_next(text)
    return rounds.evidence


def _settled(subject: Subject, lab: Lab, probes: Sequence[Evidence], tasks: Sequence[Task]) -> list[Task]:
    """A right answer can be luck, above all a claim that there is none. So the rules in its way must be found too."""
    reader = subject.players[subject.reference].make()
    notebook = Notebook((*lab.examples, *probes), 0, None)
    found = set(lab.grade_report(reader.report(notebook, lab.report_subject)).found)
    return [
        task
        for task in tasks
        if found.issuperset(task.needs) and lab.grade(task, reader.answer(notebook, task.question)).right
    ]
