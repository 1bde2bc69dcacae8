"""`offworld check`"""

from pathlib import Path
from typing import Annotated

import typer

LogicRules = Annotated[str, typer.Option("--rules", "--seed", metavar="R", help="standard, demo or a world number.")]


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An AlienLogic proof, or - for standard input.")],
    rules: LogicRules = "standard",
) -> None:
    """Check an AlienLogic proof under a world's rules.

    Exits with 1 if the proof is refused. Unlike a probe, this also says what each code means.
    """
    from offworld.cli.sources import read_source
    from offworld.worlds import alienlogic

    verdict = alienlogic.check(read_source(file), rules)
    print("ACCEPTED" if verdict.accepted else "REFUSED")
    for refusal in verdict.refusals:
        print(refusal)
    if not verdict.accepted:
        raise typer.Exit(1)
