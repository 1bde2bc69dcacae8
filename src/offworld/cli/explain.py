"""`offworld explain`"""

from pathlib import Path
from typing import Annotated

import typer


def explain(
    journal: Annotated[Path, typer.Argument(metavar="JOURNAL", help="The journal of one finished episode.")],
    seat: Annotated[
        str | None, typer.Option("--seat", metavar="SEAT", help="Such as c2.  [default: the first under test]")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    unredacted: Annotated[
        bool, typer.Option("--unredacted", help="Keep secrets, and a private seed's moves and rules, in --json.")
    ] = False,
) -> None:
    """Say why a player did no better in one episode.

    In Castle it gives the costliest decisions, each with a better move, which takes about 15 seconds. In an alien world
    it gives the probes that told nothing new, and the rules that the evidence had settled but the player got wrong.
    """
    import offworld
    from offworld.cli.messages import say
    from offworld.reports.documents import explanation_json
    from offworld.reports.terminal.explanation import print_explanation

    found = offworld.explain(journal, seat)
    if as_json:
        typer.echo(explanation_json(found, redacted=not unredacted))
    else:
        print_explanation(found)
    for other, player in found.players.items():
        if seat is None and other != found.seat:
            say(f"Add --seat {other} for {player}.")
