"""`offworld regrade`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from offworld.journal.replay import Replayed


def regrade(
    path: Annotated[Path, typer.Argument(help="A run's folder, or one journal.")],
    out: Annotated[Path, typer.Option(help="A new folder for the corrected run.", show_default=False)],
) -> None:
    """Mark stored answers with today's grader, and write the corrected run to a new folder.

    No player is asked again, and PATH stays as it is.
    """
    import offworld
    from offworld.analysis.wording import counted
    from offworld.cli.messages import printable

    finished, unfinished = offworld.regrade(path, out)
    changed = {journal: each for journal, each in finished.items() if each.regraded}
    for journal, each in changed.items():
        print_regraded(journal, each)
    print(printable(f"Wrote {counted(len(finished), 'episode')} to {out}, {len(changed):,} of them regraded."))
    if unfinished:
        print(f"Copied {counted(unfinished, 'unfinished episode')}. Resuming there marks every answer afresh.")


def print_regraded(journal: Path, replayed: "Replayed") -> None:
    from offworld.cli.messages import printable

    changes = []
    for seat, score in replayed.recorded.scores.items():
        was, now = (each.outcome.seats[seat].learning for each in (replayed.recorded, replayed.derived))
        if was and now:
            moved = (name for name, percent in was.milestones.items() if percent != now.milestones[name])
            exams = "".join(
                f"; M{name} was {was.milestones[name]:.1f} and is {now.milestones[name]:.1f}" for name in moved
            )
            changes.append(
                f"{replayed.header.seats[seat].player} has the recorded score {score:.1f}, "
                f"and {replayed.derived.scores[seat]:.1f} by today's grader{exams}."
            )
    print(printable(f"{journal} is regraded: {' '.join(changes)}"))
