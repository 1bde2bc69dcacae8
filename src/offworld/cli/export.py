"""`offworld export`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from offworld.cli.world_flags import WorldCommand

export = typer.Typer(
    name="export", help="Write training tasks, chats, messages, or scores to publish.", no_args_is_help=True
)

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

    They come from seeds that no run plays.
    """
    from offworld.analysis.wording import counted
    from offworld.cli.messages import say
    from offworld.export.writing import write_tasks

    count = write_tasks(names, seeds, given, out, say, **context.obj)
    say(f"Wrote {counted(count, 'task')} to {out}. Show a model only `prompt`: `reference` and `grader` hold answers.")


@export.command()
def chats(
    path: Run,
    out: Lines,
    player: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this player. Repeatable.")] = None,
    copies: Annotated[
        bool, typer.Option("--copies", help="Also each closed-book copy, which repeats all that its parent said.")
    ] = False,
) -> None:
    """Write finished trajectories as chat messages with tool calls."""
    from offworld.analysis.wording import counted
    from offworld.api.reading.loading import loaded
    from offworld.cli.messages import say
    from offworld.export.writing import write_chats

    written, left_out, warnings = write_chats(results := loaded(path), out, player or (), copies)
    unfinished = f", and left out {counted(left_out, 'unfinished episode')}" * bool(left_out)
    say(f"Wrote {counted(written, 'chat')} to {out}{unfinished}.")
    if not copies and any(row.options.get("exam") == "copies" for row in results.episodes):
        say("The exams were sat by copies, and their answers are not among these. --copies adds them.")
    for warning in warnings:
        say(f"Warning: {warning}")


@export.command()
def messages(
    path: Run,
    out: Lines,
    player: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this sender. Repeatable.")] = None,
) -> None:
    """Write what players told each other, beside the truth at the time."""
    from offworld.analysis.wording import counted
    from offworld.api.reading.loading import loaded
    from offworld.cli.messages import say
    from offworld.export.correspondence import write_messages

    written, warnings = write_messages(loaded(path), out, player or ())
    say(f"Wrote {counted(written, 'message')} to {out}.")
    for warning in warnings:
        say(f"Warning: {warning}")


@export.command()
def scores(
    path: Run,
    out: Annotated[Path, typer.Option("--out", metavar="FILE.csv", help="The file to write.")],
    trust_key: Annotated[bool, typer.Option("--trust-key", help="Do not check that a private key is long.")] = False,
) -> None:
    """Write scores and digests, and nothing that reveals the seeds.

    `compare` and `rank` read the file.
    """
    from offworld.analysis.wording import counted
    from offworld.api.reading.loading import loaded
    from offworld.cli.messages import say
    from offworld.export.writing import write_scores

    write_scores(results := loaded(path), out, trust_key)
    say(f"Wrote {counted(len(results.episodes), 'row')} to {out}.")
