"""What a test provider answers."""

import re

from tests.support.providers.exchange import Call, Reply, Request

_TURN = re.compile(r"^Turn (\d+) of \d+", re.MULTILINE)


def turn_of(request: Request) -> int:
    """The turn of the latest Castle observation."""
    return int(_TURN.findall("\n".join(request.texts))[-1])


def play_castle(request: Request) -> Reply:
    """One request a turn. It waits, and saves a note whenever it is told that its context will restart."""
    turn = turn_of(request)
    calls = [Call("act", {"turn": turn, "actions": [{"kind": "wait"}]})]
    if "`notes`" in request.texts[-1]:
        calls.insert(0, Call("notes", {"text": f"Noted in turn {turn}."}))
    return Reply(calls)
