"""`offworld demo`"""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the journals in this folder.")] = None,
) -> None:
    """Play every built-in world with its built-in players, then report and compare. Needs no key."""
    from tempfile import TemporaryDirectory

    from offworld import worlds
    from offworld.analysis.compare import compare_players
    from offworld.cli.playing import Serving, play_plan
    from offworld.core.streams import Key
    from offworld.reports.sentences import headline
    from offworld.reports.terminal import print_report
    from offworld.runs.planning import make_plan
    from offworld.runs.spec import RunSpec

    pairs = {name: worlds.load(name).demo_players for name in worlds.names()}
    entries = [RunSpec(name, f"1-{worlds.load(name).demo_worlds}", list(pair)) for name, pair in pairs.items()]
    plan = make_plan(entries, {}, Key())
    with TemporaryDirectory(prefix="offworld-") as scratch:
        ending = play_plan(plan, out or Path(scratch), jobs=None, max_cost=None, serving=Serving())
    if ending.remaining:
        raise typer.Exit(1)
    print_report(ending.rows)
    for name, pair in pairs.items():
        first, second = ([row for row in ending.rows if (row.world, row.player) == (name, each)] for each in pair)
        print(f"\n{headline(compare_players(first, second))}")
    print(
        "\nNext, seat a model:\n  offworld run castle --player PROVIDER:MODEL --seeds 1-10 --out runs/first --dry-run"
    )
