"""`offworld serve`"""

from typing import Annotated

import typer

from offworld.cli import flags


def serve(
    out: flags.Folder,
    port: flags.Port = None,
    interface: flags.Interface = flags.LOOPBACK,
    url: flags.Url = None,
    join_timeout: flags.JoinTimeout = flags.JOIN_TIMEOUT,
    max_tables: Annotated[int, typer.Option(metavar="N", min=1, help="Tables open at once.")] = 512,
    max_cost: flags.MaxCost = None,
) -> None:
    """Serve web pages and MCP seats, and take up unfinished tables."""
    from offworld.server.memory import collect_less_often, restart_on_system_allocator

    # Before the slow imports, which would be done twice.
    restart_on_system_allocator()

    import asyncio
    import shlex

    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.cli.orders import check_cost_limit
    from offworld.cli.signals import on_interrupt
    from offworld.core.keys import current_key
    from offworld.server.host import TableHost
    from offworld.server.listener import Listening, listening
    from offworld.server.lobby import Lobby
    from offworld.server.pages.session import sign_in_key

    async def serve_until_stopped() -> None:
        host = TableHost(out, join_timeout)
        lobby = Lobby(host, max_tables, max_cost)
        stopped = asyncio.Event()
        with on_interrupt(stopped.set):
            async with listening(host, lobby, Listening(port, interface, url)) as address:
                collect_less_often()
                if taken_up := await lobby.take_up_all():
                    say(f"{counted(taken_up, 'unfinished table')} taken up.")
                say(f"Serving {out} at {host.url}")
                say(f"Sign in to its pages at {host.site}/sign-in?key={sign_in_key(str(address.operator_token))}")
                say(f"Open a table with: offworld open castle --seed 1 --out {shlex.quote(str(out))}")
                await stopped.wait()
                await lobby.close()
        say("Stopped. Serve the folder again, and its tables carry on with the same tokens.")

    check_cost_limit(max_cost)
    current_key()
    asyncio.run(serve_until_stopped())
