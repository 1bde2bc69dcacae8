"""What a person's page asks of its seat. `SeatGate` has found the seat by its token, and no other is in reach."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response

from offworld.core.episode import Branch
from offworld.core.errors import OffworldError, Refusal, Stopped
from offworld.core.picture import Marked, Pictured, RunsAhead, reworded
from offworld.core.streams import PUBLIC
from offworld.journal.file import read_journal
from offworld.journal.state import EpisodeState, rebuild_state
from offworld.planning.layout import EPISODES
from offworld.server.drafts import Call
from offworld.server.gate import refusal
from offworld.server.guests import MAX_WAIT_SECONDS, PAUSED, ClosedGuest, LiveGuest
from offworld.server.host import TableHost
from offworld.server.pages.feed import Feed
from offworld.server.pages.responses import json_response
from offworld.server.practice import PracticeGuest

_SEATS_KEPT = 32
_PAUSED = "This table is paused. Nothing is lost, your link stays good, and this page goes on when the table does."

Seen = dict[str, Any]


class SeatPages:
    def __init__(self, host: TableHost) -> None:
        self._host = host
        self._feed = lru_cache(_SEATS_KEPT)(Feed)
        self._ending = lru_cache(_SEATS_KEPT)(self._read_ending)

    async def call(self, request: Request) -> Response:
        guest = request.scope["guest"]
        try:
            given = msgspec.json.decode(await request.body(), type=Call)
        except (ValueError, RecursionError, ClientDisconnect):
            return refusal(400, "The body must be JSON with a tool and its arguments.")
        text, is_error = await guest.call(given.tool, given.arguments)
        if is_error:
            text = _PAUSED if text == PAUSED else reworded(isinstance(guest, LiveGuest) and guest.table.episode, text)
        return json_response({"text": text, "is_error": is_error})

    async def keep_drafts(self, request: Request) -> Response:
        """If the drafts are no longer of the given `revision`, it changes nothing and answers with the `newer` ones."""
        guest = request.scope["guest"]
        try:
            changes = msgspec.json.decode(await request.body(), type=dict[str, Any])
            if isinstance(guest, ClosedGuest) and guest.last_words.is_error:
                return refusal(503, _PAUSED)
            # A change may cross the last move, and there is then nothing to keep it for.
            if isinstance(guest, LiveGuest) and not guest.seat.done:
                present = str(guest.drafts.kept.revision)
                if request.query_params.get("revision", present) != present:
                    return json_response({"newer": guest.drafts.kept})
                guest.drafts.change(changes)
        except (ValueError, RecursionError, ClientDisconnect):
            return refusal(400, "The body must be a JSON object of drafts.")
        except Refusal as error:
            return refusal(413, str(error))
        except OffworldError:
            # The cause names the run's folder.
            return refusal(503, "The server cannot write them. Tell the operator.")
        return json_response({})

    async def state(self, request: Request) -> Response:
        """Answers when the seat's state is no longer of the given `version`, or when it has waited long enough.

        The seat's past comes in the same answer, since `run` stops serving as soon as the last one is sent.
        """
        guest: LiveGuest | ClosedGuest = request.scope["guest"]
        seen = await (self._closed_state if isinstance(guest, ClosedGuest) else self._live_state)(request)
        if seen.pop("runs_ahead", False):
            with suppress(OffworldError):
                feed = self._feed(*self._place(request))
                if news := await run_in_threadpool(feed.since, request.query_params.get("past", "")):
                    seen["past"] = {name: news[name] for name in ("whole", "frames", "version")}
        return json_response(seen)

    async def practise(self, request: Request) -> Response:
        """For the operator."""
        world = dict(parse_qsl((await request.body()).decode(errors="replace"))).get("world", "")
        return RedirectResponse(self._host.practice.open(world, owner=("operator", world)), 303)

    async def practise_first(self, request: Request) -> Response:
        guest = request.scope["guest"]
        if not isinstance(guest, LiveGuest) or isinstance(guest, PracticeGuest):
            return refusal(409, "This seat has no match to practise for.")
        conditions = guest.table.header.conditions
        link = self._host.practice.open(conditions.world_id, conditions.options.get("level"), request.scope["ticket"])
        return json_response({"link": link})

    def _place(self, request: Request) -> tuple[Path, str]:
        if isinstance(guest := request.scope["guest"], LiveGuest):
            return guest.table.path, guest.seat.name
        journal, seat = request.scope["ticket"]
        return self._host.folder / EPISODES / journal, seat

    async def _live_state(self, request: Request) -> Seen:
        guest: LiveGuest = request.scope["guest"]
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(MAX_WAIT_SECONDS):
                    while _version(guest) == request.query_params.get("version"):
                        await guest.seat.until_changed()
        except Stopped:
            return self._live(guest) | {"over": True} if guest.seat.done else _closed(_PAUSED, over=False)
        return self._live(guest)

    async def _closed_state(self, request: Request) -> Seen:
        last_words = request.scope["guest"].last_words
        if last_words.is_error:
            return _closed(_PAUSED, over=False)
        path, seat = self._place(request)
        try:
            return dict(await run_in_threadpool(self._ending, path, seat, path.stat().st_mtime_ns))
        except (OffworldError, OSError):
            return _closed(last_words.text, over=True)

    def _read_ending(self, path: Path, seat: str, _changed: int) -> Seen:
        state = rebuild_state(path, read_journal(path))
        return {"version": "over", "joined": True} | _terms(state, seat) | self._view(state, seat) | {"over": True}

    def _live(self, guest: LiveGuest) -> Seen:
        seat, state = guest.seat, guest.table.state
        known = _terms(state, seat.name) | {
            "version": _version(guest),
            "joined": not seat.is_absent,
            "practice": isinstance(guest, PracticeGuest),
        }
        # The view comes only once the clock runs.
        if seat.is_absent:
            return known
        if seat.done:
            guest.saw_the_end.set()
        own = {"drafts": guest.drafts.kept, "seconds_left": seat.deadline_left(), "sent_for": seat.sent_at_deadline}
        return known | own | self._view(state, seat.name)

    def _view(self, state: EpisodeState, seat: str) -> Seen:
        episode, meter = state.episode, state.meters[seat]
        observation, done = state.observe(Branch(seat)), state.is_done(Branch(seat))
        if meter.retired or meter.handed_to:
            return _closed(observation, over=True)
        waiting = _waiting(state, seat)
        seen: Seen = {
            "observation": observation,
            "tools": episode.tools(seat),
            "awaited": waiting == [seat],
            "waiting": waiting,
            "missed": meter.skips.get("timeout", 0),
            "done": done,
            "over": not waiting,
            "runs_ahead": isinstance(episode, RunsAhead),
        }
        if isinstance(episode, Pictured):
            seen |= {"picture": episode.picture(seat), "controls": None if done else episode.controls(seat)}
        if done and isinstance(episode, Marked):
            # A guest could pass a private seed's rules on, and any seed's to a rival who is still playing.
            may_tell = state.header.conditions.key == PUBLIC or self._host.show_answers
            seen |= {"marks": episode.marks(seat, in_full=may_tell and not waiting), "withheld": not may_tell}
        return seen


def _closed(text: str, over: bool) -> Seen:
    return {"version": text, "closed": text, "over": over}


def _terms(state: EpisodeState, seat: str) -> Seen:
    episode = state.episode
    return {
        "seat": seat,
        "briefing": reworded(episode, episode.briefing(seat)),
        "rulebook": [reworded(episode, page) for page in episode.rulebook(seat)],
        "deadline": state.header.deadline,
    }


def _waiting(state: EpisodeState, seat: str) -> list[str]:
    """As over MCP, a seat is told who has yet to move only once its own move is in."""
    seats = list(dict.fromkeys(branch.seat for branch in state.episode.waiting()))
    return [seat] if seat in seats else seats


def _version(guest: LiveGuest) -> str:
    seat, state = guest.seat, guest.table.state
    meter = state.meters[seat.name]
    inputs = meter.calls + sum(meter.skips.values())
    # Turns go by without a seat that has left standing orders.
    moment = state.episode.moment if isinstance(state.episode, Pictured) else 0
    waiting = ",".join(_waiting(state, seat.name))
    return f"{inputs} {moment} {seat.is_absent} {seat.done} {seat.deadline_left() is None} {waiting}"
