"""`offworld prove`"""

from typing import Annotated

import typer

from offworld.cli.check import LogicLevel, LogicRules, LogicWorld


def prove(
    sequent: Annotated[str, typer.Argument(metavar="SEQUENT", help="Such as 'IMPL(p, q), p |- q', or a goal alone.")],
    rules: LogicRules = "standard",
    world: LogicWorld = "alienlogic",
    level: LogicLevel = None,
) -> None:
    """Find an AlienLogic proof under a seed's rules.

    Exits with 1 if the search finds none, which does not show that there is none.
    """
    from offworld.cli.messages import say
    from offworld.worlds import alienlogic
    from offworld.worlds.alienlogic.calculus.notation import split_sequent

    proof = alienlogic.prove(*split_sequent(sequent), rules, world=world, level=level)
    if proof is None:
        say("Found no proof within the search's bound.")
        raise typer.Exit(1)
    print(proof)
