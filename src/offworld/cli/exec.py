"""`offworld exec`"""

import sys
from pathlib import Path
from typing import Annotated

import typer


def execute(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An AlienCode program, or - for standard input.")],
    rules: Annotated[str, typer.Option(metavar="R", help="manual, demo, classic or a world number.")] = "manual",
) -> None:
    """Run an AlienCode program under a world's rules.

    Exits with 1 if the program ends in an error.
    """
    from offworld.cli.messages import say
    from offworld.core.errors import UsageError
    from offworld.worlds import aliencode

    try:
        source = (sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()).decode()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    outcome = aliencode.run(source, rules)
    if outcome.output:
        print(outcome.output, flush=True)
    if outcome.error:
        say(outcome.error)
        raise typer.Exit(1)
