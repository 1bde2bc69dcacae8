"""`offworld exec`"""

from pathlib import Path
from typing import Annotated

import typer


def execute(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An AlienCode program, or - for standard input.")],
    rules: Annotated[
        str, typer.Option("--rules", "--seed", metavar="R", help="manual, demo, classic or a world number.")
    ] = "manual",
) -> None:
    """Run an AlienCode program under a world's rules.

    Exits with 1 if the program ends in an error.
    """
    from offworld.cli.messages import say
    from offworld.cli.sources import read_source
    from offworld.worlds import aliencode

    outcome = aliencode.run(read_source(file), rules)
    if outcome.output:
        print(outcome.output, flush=True)
    if outcome.error:
        say(outcome.error)
        raise typer.Exit(1)
