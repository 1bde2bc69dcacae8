"""What a test provider answers."""

import re

from tests.support.providers.exchange import Call, Reply, Request

_TURN = re.compile(r"^Turn (\d+) of \d+", re.MULTILINE)
_SOURCE = re.compile(r"^(food|water): (\d+),(\d+)", re.MULTILINE)
_LOW_STOCK = 20


def turn_of(request: Request) -> int:
    """The turn of the latest Castle observation."""
    return int(_TURN.findall("\n".join(request.texts))[-1])


def play_castle(request: Request) -> Reply:
    """One request a turn. It gathers what runs low, and saves a note when told that its context will restart."""
    turn = turn_of(request)
    calls = [Call("act", {"turn": turn, "actions": _foraging(request.texts[-1]) or [{"kind": "wait"}]})]
    if "`notes`" in request.texts[-1]:
        calls.insert(0, Call("notes", {"text": f"Noted in turn {turn}."}))
    return Reply(calls)


def sleep_between_orders(request: Request) -> Reply:
    """One request in three turns."""
    turn = turn_of(request)
    return Reply([Call("act", {"turn": turn, "standing": {"gather": "water", "quiet": True}, "until": turn + 3})])


def _foraging(observation: str) -> list[dict[str, object]]:
    low = {good for good, stock in re.findall(r"(food|water) (\d+) \(", observation) if int(stock) < _LOW_STOCK}
    return [{"kind": "gather", "x": int(x), "y": int(y)} for good, x, y in _SOURCE.findall(observation) if good in low]
