"""`offworld export`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from offworld.cli.world_flags import WorldCommand

if TYPE_CHECKING:
    from collections.abc import Iterator

    from offworld.export.tasks import TaskRow
    from offworld.runs.rows import Row

export = typer.Typer(name="export", help="Write training tasks, chats, or scores to publish.", no_args_is_help=True)

Run = Annotated[Path, typer.Argument(metavar="PATH", help="A run's folder, or one journal.")]
Lines = Annotated[Path, typer.Option("--out", metavar="FILE.jsonl", help="The file to write, as JSON Lines.")]


@export.command(cls=WorldCommand)
def tasks(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="WORLD...", help="Such as aliencode or alienlogic.")],
    out: Lines,
    seeds: Annotated[str, typer.Option("--seeds", "--seed", metavar="SEEDS", help="7, 1-20 or 1,5,9.")] = "1",
    given: Annotated[
        Literal["evidence", "rules"], typer.Option(help="What a prompt holds beside the manual.")
    ] = "evidence",
) -> None:
    """Write tasks of the training split, with their grader.

    They come from worlds that no run plays.
    """
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.core.keys import current_key
    from offworld.export.files import exporting, write_lines
    from offworld.export.tasks import tasks_of, world_with_tasks
    from offworld.runs.spec import parse_seeds

    chosen = [world_with_tasks(name, given) for name in dict.fromkeys(names)]
    numbers, key = parse_seeds(seeds), current_key()

    def rows() -> "Iterator[TaskRow]":
        for number in numbers:
            for world in chosen:
                batch = tasks_of(world, key, number, given, context.obj)
                unsettled = f", and {batch.left_out} left out that the evidence does not settle" * bool(batch.left_out)
                say(f"{world.name}, seed {number}: {counted(len(batch.rows), 'task')}{unsettled}")
                yield from batch.rows

    with exporting(out, ".jsonl") as draft:
        count = write_lines(rows(), draft)
    say(f"Wrote {counted(count, 'task')} to {out}. Show a model only `prompt`: `reference` and `grader` hold answers.")


@export.command()
def chats(
    path: Run,
    out: Lines,
    player: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this player. Repeatable.")] = None,
) -> None:
    """Write finished trajectories as chat messages with tool calls."""
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.core.errors import UsageError, unknown
    from offworld.core.redaction import public_names
    from offworld.export.chats import chats_of
    from offworld.export.files import exporting, write_lines
    from offworld.reports.redaction import names_in
    from offworld.runs.layout import journal_paths
    from offworld.runs.results import noted, read_run

    rows = noted(read_run(path)).rows
    players = dict.fromkeys(row.player for row in rows)
    for name in player or ():
        if name not in players:
            raise unknown("player", name, players)
    wanted = [row for row in rows if row.player in (player or players)]
    finished = [row for row in wanted if row.status == "finished"]
    names = public_names(names_in(rows))
    shown = {row.player: names[row.player] for row in finished}
    journals = dict.fromkeys(Path(row.journal) for row in finished)
    with exporting(out, ".jsonl", journal_paths(path)) as draft:
        count = write_lines((chat for journal in journals for chat in chats_of(journal, shown)), draft)
        if not count:
            raise UsageError(f"{path} holds no finished episode that can be written as a chat.")
    left_out = len(wanted) - len(finished)
    unfinished = f", and left out {counted(left_out, 'unfinished episode')}" * bool(left_out)
    say(f"Wrote {counted(count, 'chat')} to {out}{unfinished}.")
    _caution(finished)


@export.command()
def scores(
    path: Run,
    out: Annotated[Path, typer.Option("--out", metavar="FILE.csv", help="The file to write.")],
    trust_key: Annotated[bool, typer.Option("--trust-key", help="Do not check that a private key is long.")] = False,
) -> None:
    """Write scores and digests, and nothing that reveals the worlds.

    `compare` and `rank` read the file.
    """
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.core.errors import UsageError
    from offworld.export.files import exporting
    from offworld.export.scores import publishable, refuse_guessable_keys
    from offworld.reports.spreadsheet import write_rows
    from offworld.runs.results import noted, read_run

    rows, _, _, missing, _ = noted(read_run(path))
    if missing:
        raise UsageError(
            f"{counted(missing, 'planned episode')} never started, and the file would not show that its verdicts are "
            "provisional.\nThe same `offworld run` command resumes."
        )
    if not trust_key:
        refuse_guessable_keys(rows)
    with exporting(out, ".csv") as draft:
        write_rows(publishable(rows), draft)
    say(f"Wrote {counted(len(rows), 'row')} to {out}.")


def _caution(rows: "list[Row]") -> None:
    from offworld.analysis.averages import grouped
    from offworld.analysis.wording import seed_list
    from offworld.cli.messages import say
    from offworld.core.streams import PUBLIC

    for (world, key), played in grouped(rows, lambda row: (row.world, row.key)).items():
        seeds = f"{world} ({seed_list({row.seed for row in played})})"
        if key == PUBLIC:
            say(f"Warning: these are the public worlds of {seeds}. A model trained on them cannot be tested on them.")
        else:
            say(f"Warning: the chats reveal the private worlds of {seeds} to whoever reads them or trains on them.")
        if any(row.options.get("split") == "all" for row in played):
            say(f"Warning: {world} was played with the rules reserved for testing. To train, play with --split train.")
