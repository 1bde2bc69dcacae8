"""The page of live tables, with its forms."""

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import parse_qsl

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from offworld import worlds
from offworld.core.episode import options_of
from offworld.core.errors import OffworldError, UsageError
from offworld.planning.layout import table_id
from offworld.planning.spec import parse_run_spec
from offworld.players.invitation import CLAUDE_CODE_FLAGS, Invitation
from offworld.server.host import TableHost
from offworld.server.lobby import Lobby
from offworld.server.operator import describe_table
from offworld.server.pages.responses import page

_DEFAULTS = {"world": "castle", "seeds": "1", "player": "human"}


class TablePages:
    def __init__(self, host: TableHost, lobby: Lobby | None) -> None:
        self._host = host
        self._lobby = lobby

    async def show(self, _request: Request) -> Response:
        return self._page(_DEFAULTS, None)

    async def open(self, request: Request) -> Response:
        form = await _form(request)
        try:
            if self._lobby is None:
                raise UsageError("`run` is serving this folder, and opens its own tables.")
            # The form has the options of every world, each under that world's name.
            prefix = f"{form.get('world')}."
            own = {
                name.removeprefix(prefix): value for name, value in form.items() if "." not in name.removeprefix(prefix)
            }
            # A list of names is a shared match, and one name plays the opponents.
            entry = {"seats" if name == "player" and "," in value else name: value for name, value in own.items()}
            spec = parse_run_spec(entry, "The form")
            # The form has the newest version's options, and a bare name may mean an older one that the folder holds.
            path, invitations = await self._lobby.open(replace(spec, world=worlds.load(spec.world).id))
        except OffworldError as error:
            return self._page(form, str(error))
        return _invitations(path, invitations)

    async def invite(self, request: Request) -> Response:
        form = await _form(request)
        guest = self._host.playing(form.get("table", ""), form.get("seat", ""))
        return _invitations(guest.table.path, [self._host.invite_anew(guest)])

    async def hand_over(self, request: Request) -> Response:
        form = await _form(request)
        self._host.hand_over(self._host.playing(form.get("table", ""), form.get("seat", "")), None)
        return RedirectResponse("/tables", 303)

    def _page(self, form: dict[str, str], problem: str | None) -> Response:
        tables = [
            describe_table(Path(name), guests)
            | {"episode": Path(name).stem, "outside": [seat for seat, guest in guests.items() if not guest.seat.done]}
            for name, guests in self._host.live.items()
        ]
        listed, _ = worlds.installed()
        options = {world: options_of(world).values() for world in listed}
        return page("live.html", 400 if problem else 200, tables=tables, worlds=options, form=form, problem=problem)


async def _form(request: Request) -> dict[str, str]:
    fields = parse_qsl((await request.body()).decode(errors="replace"))
    return {name: value.strip() for name, value in fields if value.strip()}


def _invitations(journal: Path, invitations: Sequence[Invitation]) -> Response:
    seats = [
        (each, {name: json.dumps(config, indent=2) for name, config in each.configs().items()}) for each in invitations
    ]
    return page(
        "invitations.html",
        table=table_id(journal),
        episode=journal.stem,
        seats=seats,
        claude_code_flags=CLAUDE_CODE_FLAGS,
    )
