"""Words on stderr about the paths that a command was given."""

from collections.abc import Iterable
from pathlib import Path

import typer


def note_tournaments(paths: Iterable[Path | None]) -> None:
    from offworld.planning.layout import stored_plan

    for path in filter(None, paths):
        if (plan := stored_plan(path)) and plan.entrants:
            typer.echo(
                f"{path} is a tournament. `offworld report` rates its players over all its tables, while here each "
                "line-up is judged alone.",
                err=True,
            )
