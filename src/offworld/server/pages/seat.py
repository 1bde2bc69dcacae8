"""What a person's page asks of its seat. `SeatGate` has found the seat by its token, and no other is in reach."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from offworld.core.episode import Branch
from offworld.core.errors import Stopped
from offworld.core.picture import Pictured
from offworld.server.gate import refusal
from offworld.server.guests import MAX_WAIT_SECONDS, PAUSED, ClosedGuest, LiveGuest
from offworld.server.pages.responses import json_response


class _Call(msgspec.Struct):
    tool: str
    arguments: Any = None


async def call(request: Request) -> Response:
    try:
        given = msgspec.json.decode(await request.body(), type=_Call)
    except (ValueError, RecursionError, ClientDisconnect):
        return refusal(400, "The body must be JSON with a tool and its arguments.")
    response = await request.scope["guest"].call(given.tool, given.arguments)
    return json_response(response._asdict())


async def state(request: Request) -> Response:
    """Answers when the seat's state is no longer of the given `version`, or when it has waited long enough."""
    guest: LiveGuest | ClosedGuest = request.scope["guest"]
    if isinstance(guest, ClosedGuest):
        return json_response(_closed(guest.last_words.text, over=not guest.last_words.is_error))
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                while _version(guest) == request.query_params.get("version"):
                    await guest.seat.until_changed()
    except Stopped:
        if not guest.seat.done:
            return json_response(_closed(PAUSED, over=False))
    return json_response(_live(guest))


def _closed(text: str, over: bool) -> dict[str, Any]:
    return {"version": text, "closed": text, "over": over}


def _waiting(guest: LiveGuest) -> list[str]:
    """As over MCP, a seat is told who has yet to move only once its own move is in."""
    seats = list(dict.fromkeys(branch.seat for branch in guest.table.episode.waiting()))
    return [guest.seat.name] if guest.seat.name in seats else seats


def _version(guest: LiveGuest) -> str:
    seat, meter = guest.seat, guest.table.state.meters[guest.seat.name]
    inputs = meter.calls + sum(meter.skips.values())
    episode = guest.table.episode
    # Turns go by without a seat that has left standing orders.
    moment = episode.moment if isinstance(episode, Pictured) else 0
    return f"{inputs} {moment} {seat.is_absent} {seat.done} {seat.deadline_left() is None} {','.join(_waiting(guest))}"


def _live(guest: LiveGuest) -> dict[str, Any]:
    seat, state = guest.seat, guest.table.state
    name, episode = seat.name, guest.table.episode
    observation = state.observe(Branch(name))
    if seat.done:
        guest.saw_the_end.set()
    if state.meters[name].retired or state.meters[name].handed_to:
        return _closed(observation, over=True)
    known: dict[str, Any] = {
        "version": _version(guest),
        "seat": name,
        "briefing": seat.briefing,
        "rulebook": seat.rulebook,
        "deadline": guest.table.header.deadline,
        "joined": not seat.is_absent,
    }
    # The view comes only once the clock runs.
    if seat.is_absent:
        return known
    if isinstance(episode, Pictured):
        known |= {"picture": episode.picture(name), "controls": None if seat.done else episode.controls(name)}
    waiting = _waiting(guest)
    return known | {
        "observation": observation,
        "tools": seat.tools,
        "awaited": waiting == [name],
        "waiting": waiting,
        "seconds_left": seat.deadline_left(),
        "missed": state.meters[name].skips.get("timeout", 0),
        "done": seat.done,
        "over": seat.done,
    }
