"""Sets a world's questions, with answers that the engine computes."""

from itertools import cycle, islice

from offworld.core.streams import Stream
from offworld.exploration.lab import Question, Task
from offworld.worlds.aliencastle.catalogue.kinds import without
from offworld.worlds.aliencastle.exam.puzzles import Puzzle
from offworld.worlds.aliencastle.exam.scenes import draw_scene
from offworld.worlds.aliencastle.laws import Law, Laws
from offworld.worlds.castle.standard import STANDARD

QUESTIONS = 30

_PER_ALTERED_RULE = 3
# A question that rests on its own rule alone is looked for this long, and any that its rule decides for much longer.
_CHOOSY_SCENES = 25
_MOST_SCENES = 20_000


def set_questions(laws: Laws, seed: int) -> list[Task]:
    """Each altered rule decides three. The rest are on the sound targets, which catch a player who doubts too much."""
    stream = Stream(seed, "questions")
    subjects = [law for law in laws.targets if law.altered] * _PER_ALTERED_RULE
    sound = stream.shuffled(law for law in laws.targets if not law.altered)
    subjects += islice(cycle(sound), QUESTIONS - len(subjects))
    reserved = {law.kind.id for law in laws.targets if law.kind.reserved}
    tasks = []
    for number, law in enumerate(stream.shuffled(subjects), 1):
        puzzle, needs = _find_puzzle(laws, law, stream)
        band, question = "altered" if needs else "sound", Question(puzzle.statement, puzzle)
        is_reserved = not reserved.isdisjoint([law.kind.id, *needs])
        tasks.append(Task(f"q{number}", band, band, is_reserved, needs, question, str(puzzle.answer(laws.rules))))
    return tasks


def needs_of(laws: Laws, puzzle: Puzzle) -> tuple[str, ...]:
    """The altered rules that would give another answer if each alone were put back."""
    answer = puzzle.answer(laws.rules)
    altered = (law.kind for law in laws.targets if law.altered)
    return tuple(kind.id for kind in altered if puzzle.answer(without(laws.changes, kind.topic.id)) != answer)


def _find_puzzle(laws: Laws, law: Law, stream: Stream) -> tuple[Puzzle, tuple[str, ...]]:
    """If the rule decides nothing, the question is on something else, and the certificate says so."""
    topic = law.kind.topic
    otherwise = without(laws.changes, topic.id) if law.altered else law.change.apply(laws.rules)
    for tried in range(_MOST_SCENES):
        scene = draw_scene(topic, stream)
        truth, other = scene.answers(laws.rules), scene.answers(otherwise)
        if not (decided := [asked for asked in truth if truth[asked] != other[asked]]):
            continue
        puzzle = Puzzle(scene, stream.choice(decided))
        by_the_book = puzzle.answer(STANDARD) == truth[puzzle.asked]
        if law.altered and by_the_book:
            continue
        needs = needs_of(laws, puzzle)
        if tried >= _CHOOSY_SCENES or (len(needs) == law.altered and by_the_book != law.altered):
            return puzzle, needs
    puzzle = Puzzle(scene, stream.choice(list(truth)))
    return puzzle, needs_of(laws, puzzle)
