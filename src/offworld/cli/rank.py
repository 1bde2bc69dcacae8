"""`offworld rank`"""

from pathlib import Path
from typing import Annotated

import typer

from offworld.cli import flags
from offworld.cli.notices import note_tournaments
from offworld.core.collection import without_collection


@without_collection()
def rank(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Runs' folders, or CSV files of scores.")],
    strict: flags.Strict = False,
    score_range: flags.Range = None,
    as_json: flags.Json = False,
) -> None:
    """Make a leaderboard for each world. Players that cannot be told apart share a rank."""
    import offworld
    from offworld.reports import documents
    from offworld.reports.terminal.leaderboard import print_leaderboard

    note_tournaments(paths)
    leaderboard = offworld.rank(*paths, strict=strict, score_range=flags.parse_range(score_range))
    if as_json:
        typer.echo(documents.as_json(leaderboard))
    else:
        print_leaderboard(leaderboard)
