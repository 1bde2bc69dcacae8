"""`offworld rank`"""

from pathlib import Path
from typing import Annotated

import typer

from offworld.cli import flags
from offworld.cli.collection import without_collection


@without_collection()
def rank(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Runs' folders, or CSV files of scores.")],
    strict: flags.Strict = False,
    score_range: flags.Range = None,
    as_json: flags.Json = False,
) -> None:
    """Make a leaderboard for each world. Players that cannot be told apart share a rank."""
    from offworld.analysis.rank import rank_players
    from offworld.analysis.sources import read_sources, unstarted_in
    from offworld.reports.documents import leaderboard_json
    from offworld.reports.leaderboard import print_leaderboard

    sources = {source.name: source for source in read_sources(paths, score_range)}
    leaderboard = rank_players(list(sources.values()), strict)
    if as_json:
        typer.echo(leaderboard_json(leaderboard, unstarted_in(paths)))
    else:
        print_leaderboard(leaderboard, unstarted_in(paths))
