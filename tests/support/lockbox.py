"""A tiny alien world, so that the protocol is tested apart from any real one.

The manual says that each of eight boxes holds 0. Six hold something else. A probe opens one box.
"""

import re
from itertools import count

from offworld.core.streams import Stream
from offworld.exploration.lab import (
    BuiltIn,
    Certificate,
    Evidence,
    Grade,
    ProbeResult,
    Question,
    ReportGrade,
    Subject,
    Target,
    Task,
)
from offworld.exploration.world import AlienWorld

BOXES = "abcdefgh"
ALTERED = BOXES[:6]
# Tasks ask for sums. Boxes a, b and c are the keystones.
ASKED = ["a", "b", "c", "d", "e", "f", "g", "h", "ab", "abc"]


class Lockbox:
    manual = ("Every box holds 0.",)
    examples = (Evidence("h", "h holds 0"),)
    fixed_probes = tuple(BOXES * 6)
    report_pages = ("List the boxes", "as a=1 b=2.")
    report_subject = None

    def __init__(self, seed, scenario, split):
        stream = Stream(seed, "boxes")
        self.rules = {box: stream.between(1000, 9999) if box in ALTERED else 0 for box in BOXES}
        self.true_rules = " ".join(f"{box} holds {value}" for box, value in self.rules.items())
        self.targets = [Target(box, box in ALTERED, f"holds {self.rules[box]}", box == "f") for box in BOXES]
        self.tasks = [
            Task(
                id=f"t{number}",
                band="one" if len(boxes) == 1 else "many",
                kind="sum",
                reserved=boxes == "f",
                needs=tuple(box for box in boxes if box in ALTERED),
                question=Question(f"Add up <{boxes}>.", boxes),
                reference=str(sum(map(self.rules.get, boxes))),
            )
            for number, boxes in enumerate(ASKED, 1)
        ]

    def probe(self, text):
        return ProbeResult(f"{text} holds {self.rules[text]}", 1) if text in self.rules else ProbeResult("No box.", 0)

    def grade(self, task, answer):
        return Grade(answer == task.reference, answer.isdigit(), "")

    def grade_report(self, report):
        said = {box: int(value) for box, value in re.findall(r"([a-h])=(\d+)", report)}
        found = tuple(box for box in ALTERED if said.get(box) == self.rules[box])
        return ReportGrade(found, tuple(box for box in BOXES[6:] if said.get(box)), bool(said))

    def floor_answer(self, task):
        return "0"

    def details(self, task):
        return {}

    def certify(self):
        return Certificate({"tasks": len(self.tasks)}, [] if self.rules["a"] % 2 else ["box a is even"])


def known(text):
    return {box: int(value) for box, value in re.findall(r"\b([a-h]) holds (\d+)", text)}


class Opener:
    def __init__(self, boxes):
        self.boxes = boxes

    def probe(self, notebook):
        return next((box for box in self.boxes if box not in self.beliefs(notebook)), None)

    def answer(self, notebook, question):
        return str(sum(self.beliefs(notebook).get(box, 0) for box in question.subject))

    def report(self, notebook, subject):
        return " ".join(f"{box}={value}" for box, value in self.beliefs(notebook).items())

    def beliefs(self, notebook):
        return notebook.told or known(" ".join(each.result for each in notebook.evidence))


PLAYERS = {"scientist": BuiltIn("", lambda: Opener(BOXES)), "literalist": BuiltIn("", lambda: Opener(""))}
SCENARIOS = {"generated": "", "classic": ""}
WORLD = AlienWorld(Subject("lockbox", "lockbox-v1", "", "boxes", "a box", SCENARIOS, PLAYERS, Lockbox, ("classic",)))


def next_call(texts):
    """How a careful player goes on, having read `texts`: the tool and its arguments."""
    latest, beliefs = texts[-1], known("\n".join(texts))
    if task := re.search(r'answer\(task="(\w+)"', latest):
        asked = re.search(r"<(\w+)>", latest)
        report = " ".join(f"{box}={value}" for box, value in beliefs.items())
        text = str(sum(beliefs.get(box, 0) for box in asked[1])) if asked else report
        return "answer", {"task": task[1], "text": text}
    unopened = [box for box in BOXES if box not in beliefs]
    if (number := re.search(r"probe\(number=(\d+)", latest)) and (unopened or "end_round" not in latest):
        return "probe", {"number": int(number[1]), "text": "".join(unopened[:1])}
    return "end_round", {"round": int(re.search(r"end_round\(round=(\d+)", latest)[1])}


class Careful:
    def __init__(self):
        self.texts = []

    async def play(self, seat):
        self.texts.append(await seat.call("observe"))
        while not seat.done:
            self.texts.append(await seat.call(*next_call([*seat.rulebook, *self.texts])))


class Copyable(Careful):
    async def play_copy(self, seat):
        assert not any("<" in text for text in self.texts), "a task reached another copy"
        await self.play(seat)


class BadCopy(Careful):
    async def play_copy(self, seat):
        raise KeyError("lost")


class KeepsSeat(Copyable):
    async def play(self, seat):
        self.seat = seat
        await super().play(self.seat)


class Erratic(Copyable):
    """Never begins the same way twice."""

    starts = count(1)

    async def play(self, seat):
        await seat.call("rules", {"page": next(self.starts)})
        await super().play(seat)


class Recovering(Erratic):
    async def resume(self, seat):
        self.texts.append(await seat.call("notebook"))


VERSIONS = (WORLD,)
