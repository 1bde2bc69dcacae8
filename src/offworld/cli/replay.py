"""`offworld replay`"""

from pathlib import Path
from typing import Annotated

import typer


def replay(path: Annotated[Path, typer.Argument(help="A run's folder, or one journal.")]) -> None:
    """Derive every digest and score again from the journals.

    Exits with 1 and names the first difference in each journal that is off. An episode whose answers a corrected
    grader reads differently is no error: it is listed as regraded, with both scores.
    """
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.cli.regrade import print_regraded
    from offworld.core.errors import JournalError, UsageError
    from offworld.runs import replay as replays
    from offworld.runs.inventory import without_strays
    from offworld.runs.layout import REFERENCES, journal_paths

    journals = without_strays(journal_paths(path))
    if not journals:
        raise UsageError(f"{path} holds no episodes. Give the --out folder of a run, or one of its journals.")
    if (path / REFERENCES).is_dir():
        journals += journal_paths(path / REFERENCES)
    failed = unfinished = regraded = 0
    for journal in journals:
        try:
            replayed = replays.replay(journal)
        except JournalError as error:
            failed += 1
            say(str(error))
            continue
        unfinished += replayed is None
        if replayed and replayed.regraded:
            regraded += 1
            print_regraded(journal, replayed)
    if failed:
        say(f"{failed:,} of {counted(len(journals), 'journal')} did not replay.")
        raise typer.Exit(1)
    if finished := len(journals) - unfinished - regraded:
        print(f"Replayed {counted(finished, 'episode')}: every digest, score and token count agrees.")
    if regraded:
        print(
            f"Replayed {counted(regraded, 'episode')} as regraded: an earlier grader marked the answers. Reports give "
            "the recorded scores, and `offworld regrade PATH --out DIR` writes the run with today's."
        )
    if unfinished:
        print(f"Checked {counted(unfinished, 'unfinished episode')} up to the last input. There is no score yet.")
