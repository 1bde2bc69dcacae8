"""Forms whose answer can be reloaded, and which do their work once however often they are sent."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from offworld.core.errors import OffworldError

_ANSWERS_KEPT = 256

Form = Mapping[str, str]
# The page that answers a form. It is made anew for each look.
Answer = Callable[[], Response]
Handler = Callable[[Form], Awaitable[Answer]]


class Field(NamedTuple):
    """It is a list if it has `choices`, which hold each value's text."""

    name: str
    label: str
    hint: str = ""
    choices: Mapping[str, str] = {}
    numeric: bool = False


class Mistakes(OffworldError):
    """What is wrong in a form, by the name of the field beside which it is shown."""

    def __init__(self, by_field: Mapping[str, str]) -> None:
        self.by_field = by_field


class Answers:
    """Each page puts a random value into its forms, so the same body can only come from the same page again."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._answers: dict[str, asyncio.Future[Answer]] = {}

    def once(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        return partial(self._take, handler)

    async def show(self, request: Request) -> Response:
        answer = self._answers.get(request.path_params["answer"])
        return (await asyncio.shield(answer))() if answer else RedirectResponse(self._home, 303)

    async def _take(self, handler: Handler, request: Request) -> Response:
        body = await request.body()
        name = hashlib.sha256(request.url.path.encode() + b"?" + body).hexdigest()[:20]
        if name not in self._answers:
            if len(self._answers) >= _ANSWERS_KEPT:
                del self._answers[next(iter(self._answers))]
            form = {field: value.strip() for field, value in parse_qsl(body.decode(errors="replace"))}
            self._answers[name] = asyncio.ensure_future(handler(form | request.path_params))
        # A second click drops the first request, and must not end its work.
        await asyncio.shield(self._answers[name])
        return RedirectResponse(f"{self._home}/answers/{name}", 303)
