"""The operator's page of tables and guests, with its forms."""

import json
import secrets
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from offworld import worlds
from offworld.core.episode import World
from offworld.core.errors import OffworldError, UsageError
from offworld.planning.layout import table_id
from offworld.players.invitation import CLAUDE_CODE_FLAGS, Invitation
from offworld.server.operator import Operator
from offworld.server.pages.forms import Answer, Answers, Form, Handler, Mistakes
from offworld.server.pages.guest_form import guest_defaults, guest_fields, read_guest_form
from offworld.server.pages.responses import page
from offworld.server.pages.table_form import DEFAULTS, TableForm

_HOME = "/tables"


class TablePages:
    def __init__(self, operator: Operator) -> None:
        self._operator = operator
        self._host = operator.host
        self._answers = Answers(_HOME)

    @cached_property
    def _worlds(self) -> list[World]:
        return worlds.installed()[0]

    @cached_property
    def _table_form(self) -> TableForm:
        return TableForm(self._worlds)

    def routes(self) -> Iterator[tuple[str, Callable[[Request], Awaitable[Response]], str]]:
        """Each path, with its handler and its method."""
        yield _HOME, self._show, "GET"
        yield _HOME + "/answers/{answer}", self._answers.show, "GET"
        # The last is where the page shows a refusal that is no field's.
        forms = (
            (_HOME, self._open, "open"),
            (_HOME + "/{table}/close", self._close, "list"),
            (_HOME + "/{table}/take-up", self._take_up, "list"),
            (_HOME + "/{table}/{seat}/invite", self._invite, "list"),
            (_HOME + "/{table}/{seat}/hand-over", self._hand_over, "list"),
            ("/guests", self._add_guest, "guests"),
            ("/guests/{name}/renew", self._renew, "list"),
            ("/guests/{name}/revoke", self._revoke, "list"),
        )
        for path, handler, place in forms:
            yield path, self._answers.once(partial(self._answer, handler, place)), "POST"

    async def _show(self, _request: Request) -> Response:
        return self._page({}, {})

    async def _answer(self, handler: Handler, place: str, form: Form) -> Answer:
        try:
            return await handler(form)
        except OffworldError as error:
            mistakes = error.by_field if isinstance(error, Mistakes) else {place: str(error)}
            return partial(self._page, {place: form}, mistakes)

    async def _open(self, form: Form) -> Answer:
        lobby = self._operator.lobby
        try:
            return partial(self._invitations, *await lobby.open(self._table_form.read(form)))
        except UsageError as error:
            # All else has been tried, so it is a model that cannot be seated, as for want of its key.
            raise Mistakes({"player": str(error)}) from None

    async def _close(self, form: Form) -> Answer:
        await self._operator.close(form["table"])
        return _home

    async def _take_up(self, form: Form) -> Answer:
        await self._operator.take_up(form["table"])
        return _home

    async def _invite(self, form: Form) -> Answer:
        guest = await self._operator.guest_at(form["table"], form["seat"])
        return partial(self._invitations, guest.table.path, [self._host.invite_anew(guest)])

    async def _hand_over(self, form: Form) -> Answer:
        self._host.hand_over(await self._operator.guest_at(form["table"], form["seat"]), None)
        return _home

    async def _add_guest(self, form: Form) -> Answer:
        link = read_guest_form(form, self._worlds, self._operator.reception)
        return partial(self._guest_link, link.name, self._operator.reception.add(link))

    async def _renew(self, form: Form) -> Answer:
        return partial(self._guest_link, form["name"], self._operator.reception.renew(form["name"]))

    async def _revoke(self, form: Form) -> Answer:
        await self._operator.reception.revoke(form["name"])
        return _home

    def _page(self, typed: Mapping[str, Form], mistakes: Mapping[str, str]) -> Response:
        """`typed` has what was sent, by the name of its form."""
        return page(
            "live.html",
            **self._operator.listing(),
            opens_tables=self._operator.opens_tables,
            common=self._table_form.common,
            options=self._table_form.options,
            guest_fields=guest_fields(self._worlds),
            form={**typed.get("open", DEFAULTS), **typed.get("guests", guest_defaults(self._worlds))},
            mistakes=mistakes,
            once=secrets.token_hex(8),
        )

    def _invitations(self, journal: Path, invitations: Sequence[Invitation]) -> Response:
        seats = [
            (each, {name: json.dumps(config, indent=2) for name, config in each.configs().items()})
            for each in invitations
            if self._host.tickets.find(each.token)
        ]
        return page(
            "invitations.html",
            table=table_id(journal),
            episode=journal.stem,
            seats=seats,
            claude_code_flags=CLAUDE_CODE_FLAGS,
        )

    def _guest_link(self, name: str, url: str) -> Response:
        reception = self._operator.reception
        is_good = reception.find(url.rpartition("#")[2])
        return page("guest_link.html", guest=reception.describe(name), url=url if is_good else None)


def _home() -> Response:
    return RedirectResponse(_HOME, 303)
