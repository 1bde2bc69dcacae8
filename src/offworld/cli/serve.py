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
    show_answers: Annotated[
        bool, typer.Option("--show-answers", help="Show people a private seed's true rules and answers at the end.")
    ] = False,
) -> None:
    """Serve web pages and MCP seats, and take up unfinished tables."""
    import shlex

    from offworld.analysis.wording import counted
    from offworld.api.playing import serving
    from offworld.api.playing.jobs import Serving
    from offworld.cli.messages import say

    def ready(served: serving.Served) -> None:
        if served.taken_up:
            say(f"{counted(served.taken_up, 'unfinished table')} taken up.")
        say(f"Serving {out} at {served.url}")
        say(f"Sign in to its pages at {served.sign_in_url}")
        say(f"Open a table with: offworld open castle --seed 1 --out {shlex.quote(str(out))}")

    serving.serve(out, Serving(port, interface, url, join_timeout), max_tables, max_cost, show_answers, ready)
    say("Stopped. Serve the folder again, and its tables carry on with the same tokens.")
