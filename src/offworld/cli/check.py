"""`offworld check`"""

from pathlib import Path
from typing import Annotated

import typer

LogicRules = Annotated[str, typer.Option("--rules", "--seed", metavar="R", help="standard, demo or a seed's number.")]
LogicWorld = Annotated[str, typer.Option("--world", metavar="ID", help="The seed's version, such as alienlogic-v1.")]
LogicLevel = Annotated[
    int | None, typer.Option("--level", metavar="N", help="The seed's level.  [default: the world's]")
]


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An AlienLogic proof, or - for standard input.")],
    rules: LogicRules = "standard",
    world: LogicWorld = "alienlogic",
    level: LogicLevel = None,
) -> None:
    """Check an AlienLogic proof under a seed's rules.

    Exits with 1 if the proof is refused. Unlike a probe, this also says why.
    """
    from offworld.cli.sources import read_source
    from offworld.worlds import alienlogic

    verdict = alienlogic.check(read_source(file), rules, world=world, level=level)
    print("ACCEPTED" if verdict.accepted else "REFUSED")
    for refusal in verdict.refusals:
        print(refusal)
    if not verdict.accepted:
        raise typer.Exit(1)
