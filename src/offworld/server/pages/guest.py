"""What a guest's page asks for. Its link's token says whose episodes these are, and a request can name no other."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from offworld import worlds
from offworld.core.errors import OffworldError
from offworld.server.gate import bearer_token, refusal
from offworld.server.guest_links import GuestLink, Step, next_step
from offworld.server.operator import Operator
from offworld.server.pages.responses import json_response

_NO_LINK = "This link does not work. It may have been cut short, replaced or withdrawn, so ask whoever sent it."
_NOT_NOW = "Your matches cannot be played just now. Nothing is lost. Try again later, or tell whoever sent the link."

_log = logging.getLogger(__name__)

Handler = Callable[[GuestLink, list[Step], str], Awaitable[dict[str, Any]]]


class GuestPages:
    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._host = operator.host

    async def progress(self, request: Request) -> Response:
        return await self._answer(request, self._progress)

    async def play(self, request: Request) -> Response:
        return await self._answer(request, self._play)

    async def practise(self, request: Request) -> Response:
        return await self._answer(request, self._practise)

    async def _answer(self, request: Request, handler: Handler) -> Response:
        token = bearer_token(request.headers)
        try:
            if not (link := self._operator.reception.find(token)):
                return refusal(401, _NO_LINK, www_authenticate="Bearer")
            if not self._host.rate.admits(link.name):
                return refusal(429, _NOT_NOW, retry_after="1")
            return json_response(await handler(link, link.steps(self._host.folder), token))
        except OffworldError as error:
            # The cause may name the run's folder, which is not for a guest's eyes.
            _log.warning("A guest cannot play. %s", error)
            return refusal(503, _NOT_NOW, retry_after="60")

    async def _progress(self, link: GuestLink, steps: list[Step], _token: str) -> dict[str, Any]:
        step, width = next_step(steps), len(link.series)
        return {
            "name": link.name,
            "worlds": [worlds.title(each.header.conditions.world) for each in steps[:width]],
            "states": [each.state for each in steps],
            "next": steps.index(step) if step else None,
            "practise_first": bool(step and self._is_new(link, steps, step)),
        }

    async def _play(self, _link: GuestLink, steps: list[Step], token: str) -> dict[str, Any]:
        step = next_step(steps)
        return {"link": step and f"/play#{await self._operator.reception.seat(step, token)}"}

    async def _practise(self, link: GuestLink, steps: list[Step], _token: str) -> dict[str, Any]:
        if not (step := next_step(steps)):
            return {"link": None}
        conditions = step.header.conditions
        return {
            "link": self._host.practice.open(conditions.world_id, conditions.options.get("level"), _owner(link, step))
        }

    def _is_new(self, link: GuestLink, steps: list[Step], step: Step) -> bool:
        """Whether the guest has yet to meet the step's world, in earnest or in a guided match."""
        world = step.header.conditions.world
        has_met = any(each.state != "not begun" for each in steps if each.header.conditions.world == world)
        return not (has_met or self._host.practice.is_finished(_owner(link, step)))


def _owner(link: GuestLink, step: Step) -> tuple[str, ...]:
    return "guest", link.name, step.header.conditions.world
