"""`offworld exec`"""

from pathlib import Path
from typing import Annotated

import typer


def execute(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An AlienCode program, or - for standard input.")],
    rules: Annotated[
        str, typer.Option("--rules", "--seed", metavar="R", help="manual, demo, classic or a seed.")
    ] = "manual",
    world: Annotated[str, typer.Option(metavar="ID", help="The version that the seed is of.")] = "aliencode",
    level: Annotated[int | None, typer.Option(metavar="N", help="The level that the seed is of.")] = None,
) -> None:
    """Run an AlienCode program under a seed's rules.

    Exits with 1 if the program ends in an error.
    """
    from offworld.cli.messages import say
    from offworld.cli.sources import read_source
    from offworld.worlds import aliencode

    outcome = aliencode.run(read_source(file), rules, world=world, level=level)
    if outcome.output:
        print(outcome.output, flush=True)
    if outcome.error:
        say(outcome.error)
        raise typer.Exit(1)
