"""A suite of four tiny worlds with levels, and players whose ability at each level is known."""

import dataclasses
import re
import sys
from types import SimpleNamespace

from offworld import worlds
from offworld.exploration.world import AlienWorld
from offworld.planning import suite
from offworld.runner import executor
from tests.support import lockbox
from tests.support.providers import Call, Reply

NAMES = ("north", "east", "south", "west")
SUITE = suite.Suite(
    "small-1",
    tuple(suite.SuiteWorld(f"{name}-v1", (1, 2, 3), 2, {"exam": "final", "rounds": 1, "tasks": 3}) for name in NAMES),
)


def world(name):
    """Its floor has a name of its own, as in the real worlds."""
    players = lockbox.PLAYERS | {f"{name}er": lockbox.PLAYERS["literalist"]}
    subject = dataclasses.replace(lockbox.WORLD.subject, players=players, floor=f"{name}er")
    levels = (
        dataclasses.replace(
            subject, name=name, id=f"{name}-v1", topic=f"{name} at level {n}", level=n, level_summary="."
        )
        for n in (2, 1, 3)
    )
    return AlienWorld(*levels)


def use(monkeypatch):
    """Worker processes would not know these worlds, so all episodes play in this one."""
    for name in NAMES:
        monkeypatch.setitem(worlds._MODULES, name, f"small_{name}")
        monkeypatch.setitem(sys.modules, f"small_{name}", SimpleNamespace(VERSIONS=[world(name)]))
    monkeypatch.setattr(suite, "SUITE", SUITE)
    monkeypatch.setattr(executor, "_suits_worker", lambda _: False)


def next_call(texts, best_level):
    """It solves everything up to `best_level`, and nothing above."""
    if int(re.search(r"at level (\d)", "\n".join(texts))[1]) > best_level and "end_round(" in texts[-1]:
        return "end_round", {"round": 1}
    return lockbox.next_call(texts)


class Solver:
    best_level = 0

    async def play(self, seat):
        texts = [seat.briefing, *seat.rulebook, await seat.call("observe")]
        while not seat.done:
            texts.append(await seat.call(*next_call(texts, self.best_level)))


class UpTo1(Solver):
    best_level = 1


class UpTo2(Solver):
    best_level = 2


class UpTo3(Solver):
    best_level = 3


def model(best_level, output_tokens):
    def policy(request):
        call = Call(*next_call([request.system, *request.texts], best_level))
        return Reply([call], reasoning_tokens=0, output_tokens=output_tokens)

    return policy
