"""Serves a folder's pages and seats, or one seat on standard input and output."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from offworld.api.playing.jobs import Serving, check_cost_limit
from offworld.api.playing.waiting import Interrupted, wait_for
from offworld.core.errors import UsageError
from offworld.core.extras import needing_extra
from offworld.core.keys import current_key
from offworld.planning.folder import writing
from offworld.planning.layout import episode_path
from offworld.planning.resolving import make_plan
from offworld.planning.spec import parse_run_spec


class Served(NamedTuple):
    """`taken_up` counts the unfinished tables that are open again."""

    url: str
    sign_in_url: str
    taken_up: int


def serve(
    out: Path,
    serving: Serving,
    max_tables: int,
    max_cost: float | None,
    show_answers: bool,
    ready: Callable[[Served], None],
) -> None:
    """Returns after Ctrl-C."""
    with needing_extra("mcp"):
        from offworld.server.host import TableHost
        from offworld.server.listener import Listening, listening
        from offworld.server.lobby import Lobby
        from offworld.server.memory import collect_less_often
        from offworld.server.pages.session import sign_in_key

    async def serve_until_stopped() -> None:
        host = TableHost(out, serving.join_timeout)
        host.show_answers = show_answers
        lobby = Lobby(host, max_tables, max_cost)
        async with listening(host, lobby, Listening(serving.port, serving.host, serving.url)) as address:
            collect_less_often()
            sign_in = f"{host.site}/sign-in?key={sign_in_key(str(address.operator_token))}"
            ready(Served(host.url, sign_in, await lobby.take_up_all()))
            await stopped.wait()
            await lobby.close()

    check_cost_limit(max_cost)
    current_key()
    stopped = asyncio.Event()
    with suppress(Interrupted):
        wait_for(serve_until_stopped(), stopped.set)


def serve_one_seat(world: str, out: Path, repeat: int, **terms: Any) -> bool:
    """Returns when the client closes its end, and says whether the episode is finished."""
    with needing_extra("mcp"):
        from offworld.server.stdio import serve_stdio
        from offworld.server.tokens import Tickets

    run = parse_run_spec({"world": world, "deadline": 0} | terms, "The run", Path())
    header = replace(next(make_plan([run], {}, current_key(), out).episodes()), repeat=repeat)
    if any(
        not (each.kind.is_invited if each.evaluated else each.kind.is_built_in) or each.kind.is_human
        for each in header.seats.values()
    ):
        raise UsageError("stdio seats mcp or mcp:LABEL against built-in players. For other tables, use `offworld run`.")
    path = episode_path(out, header)
    with writing(out):
        path.parent.mkdir(parents=True, exist_ok=True)
    Tickets(out).revoke_orphans()
    return serve_stdio(path, header)
