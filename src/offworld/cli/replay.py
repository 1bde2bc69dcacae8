"""`offworld replay`"""

from pathlib import Path
from typing import Annotated

import typer


def replay(path: Annotated[Path, typer.Argument(help="A run's folder, or one journal.")]) -> None:
    """Derive every digest and score again from the journals.

    Exits with 1 and names the first difference in each journal that is off. An episode whose answers a corrected
    grader reads differently is no error: it is listed as regraded, with both scores.
    """
    import offworld
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say, say_all
    from offworld.cli.regrade import print_regraded

    agree, regraded, unfinished, failed = found = offworld.replay(path)
    for journal, replayed in regraded.items():
        print_regraded(journal, replayed)
    if failed:
        say_all(failed.values())
        say(f"{len(failed):,} of {counted(sum(map(len, found)), 'journal')} did not replay.")
        raise typer.Exit(1)
    if agree:
        print(f"Replayed {counted(len(agree), 'episode')}: every digest, score and token count agrees.")
    if regraded:
        print(
            f"Replayed {counted(len(regraded), 'episode')} as regraded: an earlier grader marked the answers. Reports "
            "give the recorded scores, and `offworld regrade PATH --out DIR` writes the run with today's."
        )
    if unfinished:
        print(f"Checked {counted(len(unfinished), 'unfinished episode')} up to the last input. There is no score yet.")
