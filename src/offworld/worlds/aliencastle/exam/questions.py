"""Sets a world's questions, with answers that the engine computes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice

from offworld.core.streams import Stream
from offworld.exploration.lab import Question, Task
from offworld.worlds.aliencastle.exam.puzzles import Puzzle
from offworld.worlds.aliencastle.exam.report import Choices
from offworld.worlds.aliencastle.exam.scenes import draw_scene
from offworld.worlds.aliencastle.hidden_rules import Law, Laws
from offworld.worlds.castle.rules import Rules

QUESTIONS = 30

# By the id of a topic, the true rules with that topic as the rulebook has it.
PutBack = Mapping[str, Rules]

_CANDIDATES = 3
# Questions that rest on their own rule alone are looked for this long, and any that the rule decides for much longer.
_CHOOSY_SCENES = 40
_MOST_SCENES = 20_000


def set_questions(laws: Laws, choices: Choices, seed: int) -> list[Task]:
    """Each target has two or three, altered or not, so that counting them tells nothing."""
    stream = Stream(seed, "questions")
    subjects = islice(cycle(stream.shuffled(laws.targets)), QUESTIONS)
    reserved = {law.kind.id for law in laws.targets if law.kind.reserved}
    put_back = {topic: laws.without(topic) for topic in choices}
    suspects = {topic: [change.apply(put_back[topic]) for change in choices[topic]] for topic in choices}
    tasks = []
    for number, law in enumerate(stream.shuffled(subjects), 1):
        puzzle = _find_puzzle(laws, put_back, law, suspects[law.kind.topic.id], stream)
        needs = _needs_of(laws, put_back, puzzle)
        band, question = "altered" if needs else "sound", Question(puzzle.statement, puzzle)
        is_reserved = not reserved.isdisjoint([law.kind.id, *needs])
        tasks.append(Task(f"q{number}", band, band, is_reserved, needs, question, str(puzzle.answer(laws.rules))))
    return tasks


def _needs_of(laws: Laws, put_back: PutBack, puzzle: Puzzle) -> tuple[str, ...]:
    """The altered rules that would give another answer if each alone were put back."""
    answer = puzzle.answer(laws.rules)
    altered = (law.kind for law in laws.targets if law.altered)
    return tuple(kind.id for kind in altered if puzzle.answer(put_back[kind.topic.id]) != answer)


def _find_puzzle(laws: Laws, put_back: PutBack, law: Law, suspects: Sequence[Rules], stream: Stream) -> Puzzle:
    """Of a few that the law's change decides, the one that would suit the most other changes as well.

    If the change decides nothing, the question is on something else, and the certificate says so.
    """

    def ambiguity(puzzle: Puzzle) -> int:
        usual = puzzle.answer(put_back[law.kind.topic.id])
        return sum(puzzle.answer(rules) != usual for rules in suspects)

    if found := list(islice(_decided_puzzles(laws, put_back, law, stream), _CANDIDATES)):
        return max(found, key=ambiguity)
    scene = draw_scene(law.kind.topic, stream)
    return Puzzle(scene, stream.choice(list(scene.answers(laws.rules))))


def _decided_puzzles(laws: Laws, put_back: PutBack, law: Law, stream: Stream) -> Iterator[Puzzle]:
    topic = law.kind.topic
    otherwise = put_back[topic.id] if law.altered else law.change.apply(laws.rules)
    for tried in range(_MOST_SCENES):
        scene = draw_scene(topic, stream)
        truth, other = scene.answers(laws.rules), scene.answers(otherwise)
        if not (decided := [asked for asked in truth if truth[asked] != other[asked]]):
            continue
        puzzle = Puzzle(scene, stream.choice(decided))
        by_the_book = puzzle.answer(laws.rulebook) == truth[puzzle.asked]
        if law.altered and by_the_book:
            continue
        if tried >= _CHOOSY_SCENES:
            yield puzzle
            return
        if len(_needs_of(laws, put_back, puzzle)) == law.altered and by_the_book != law.altered:
            yield puzzle
