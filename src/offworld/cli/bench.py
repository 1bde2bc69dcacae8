"""`offworld bench`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from offworld.cli import flags
from offworld.cli.play_flags import Jobs, Prices, Settings, model_terms
from offworld.core.errors import UsageError

PAGE = "report.html"
_ENDINGS = {
    "verdict": "",
    "budget": " A higher --max-cost plays on, and the result stays valid.",
    "rounds": " A higher --max-rounds plays on, and the result stays valid.",
    "guest": " Run the same command when the guest has played more, and the result stays valid.",
    None: " It is not finished. Run the same command to resume.",
}


def bench(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="[EXPERIMENT.toml] A [B]", help="Players, as `run --player` takes them or the file names them."
        ),
    ],
    max_cost: flags.MaxCost = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder.  [default: runs/bench]")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what the budget can detect. Play nothing.")] = False,
    max_rounds: Annotated[
        int | None, typer.Option(metavar="N", help="End after N seeds of each world.  [default: 25, or 10 for A alone]")
    ] = None,
    fixed_levels: Annotated[
        bool, typer.Option("--fixed-levels", help="Keep each world at its default level, whoever plays.")
    ] = False,
    fail_if: flags.FailIf = None,
    margin: flags.Margin = None,
    setting: Settings = None,
    price: Prices = None,
    jobs: Jobs = None,
    deadline: flags.Deadline = None,
    join_timeout: flags.JoinTimeout = flags.JOIN_TIMEOUT,
    port: flags.Port = None,
    interface: flags.Interface = flags.LOOPBACK,
    url: flags.Url = None,
    as_json: flags.Json = False,
) -> None:
    """Say whether A is better than B over all worlds, within a budget. Running the same command again resumes."""
    import offworld
    from offworld.analysis.wording import counted
    from offworld.api.playing.benches import Bench
    from offworld.api.playing.jobs import is_experiment
    from offworld.cli.compare import show_comparison
    from offworld.cli.messages import say
    from offworld.cli.progress import with_progress
    from offworld.reports import documents
    from offworld.reports.numbers import dollars
    from offworld.reports.terminal.bench import print_outlook, print_scores

    experiment = players.pop(0) if is_experiment(players[0]) else None
    if not 1 <= len(players) <= 2:
        raise UsageError("Name one player or two, as in `offworld bench reference floor`. `rank` takes more.")
    a, b = players[0], players[1] if len(players) == 2 else None
    terms: dict[str, Any] = model_terms(setting, price) | {"experiment": experiment, "out": out, "jobs": jobs}
    terms |= {"max_cost": max_cost, "max_rounds": max_rounds, "fixed_levels": fixed_levels, "deadline": deadline}
    terms |= {"join_timeout": join_timeout, "port": port, "host": interface, "url": url}
    if dry_run:
        outlook = offworld.bench_outlook(a, b, **terms)
        print(documents.as_json(outlook)) if as_json else print_outlook(outlook)
        return
    terms |= {"margin": margin, "fail_if": fail_if}
    result = with_progress(lambda progress: offworld.bench(a, b, progress=progress, **terms))
    cost = f" for {dollars(result.spent)}" if result.spent else ""
    say(f"{counted(result.rounds, 'round')} of {result.suite}{cost}.{_ENDINGS[result.ended]}")
    if result.ended:
        offworld.load(result.out).write_html(page := Path(result.out) / PAGE)
        say(f"Wrote the page to share, {page}")
    if isinstance(result, Bench):
        show_comparison(result, as_json)
    elif as_json:
        print(documents.as_json(result))
    else:
        print_scores(result)
    if result.ended is None:
        raise typer.Exit(1)
