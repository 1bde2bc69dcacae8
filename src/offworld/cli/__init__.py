"""The `offworld` command. Command modules import what they need when they run, so that `--help` is quick."""

import atexit
import gc
import sys

import typer

from offworld.cli.audit import audit
from offworld.cli.bench import bench
from offworld.cli.check import check
from offworld.cli.compare import compare
from offworld.cli.demo import demo
from offworld.cli.duel import duel
from offworld.cli.exec import execute
from offworld.cli.explain import explain
from offworld.cli.export import export
from offworld.cli.guest import guest
from offworld.cli.messages import say, say_log
from offworld.cli.open import open_table
from offworld.cli.prove import prove
from offworld.cli.rank import rank
from offworld.cli.regrade import regrade
from offworld.cli.replay import replay
from offworld.cli.report import report
from offworld.cli.run import run
from offworld.cli.serve import serve
from offworld.cli.show import certify, show
from offworld.cli.stdio import stdio
from offworld.cli.tables import close, hand_over, invite, tables
from offworld.cli.tournament import tournament
from offworld.cli.world_flags import WorldCommand
from offworld.cli.worlds import worlds
from offworld.core.errors import AccessFault, OffworldError, UsageError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    help="Is agent A better than agent B at planning and at finding things out, how sure is that, and what did it "
    "cost? Start with `offworld demo`.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    # Typer's own tracebacks can print local variables, and those may hold a key.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (
    *(demo, worlds, bench, run, duel, tournament),
    *(report, compare, rank, explain, replay, regrade),
    *(serve, open_table, tables, invite, hand_over, close, guest, stdio),
    *(show, certify, audit, check, prove),
)
for command in _COMMANDS:
    takes_options = command in (run, duel, tournament, open_table, guest, stdio, show, certify, audit)
    app.command("open" if command is open_table else None, cls=WorldCommand if takes_options else None)(command)
app.command("exec")(execute)
app.add_typer(export)


def main() -> None:
    # Searching for cycles as often as Python does by default takes a third of the time of importing a provider's SDK,
    # and the last search, at exit, a tenth.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    say_log()
    try:
        app()
    except OffworldError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError | AccessFault) else 1)
