"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from offworld.core.errors import UsageError

World = Annotated[str, typer.Argument(metavar="WORLD", help="See `offworld worlds`.")]
Folder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The run's folder.")]
Seed = Annotated[int, typer.Option("--seed", "--seeds", metavar="N", min=0, help="Which instance of the world.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seats = Annotated[str | None, typer.Option(metavar="P,P,...", help="Seat these players in one match.")]
Opponents = Annotated[str | None, typer.Option(metavar="P,P,...", help="Who fills the table. `none` plays alone.")]
ThinkingBudget = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="Thinking time per seat and episode. Later turns pass.")
]
MaxCost = Annotated[float | None, typer.Option(metavar="USD", help="Stop before the folder's total cost passes this.")]
Deadline = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", help="An outside seat's time for a turn; 0 for none.  [default: 300; none for a lone person]"
    ),
]
JoinTimeout = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, max=1e9, help="A seat that nobody takes by then is a fault.")
]
Port = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="[default: the folder's last, else a free one]")
]
Interface = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="The interface to listen on.")]
Url = Annotated[str | None, typer.Option("--url", metavar="URL", help="Where agents reach the server, as by a proxy.")]
Margin = Annotated[
    float | None,
    typer.Option(metavar="POINTS", help="A gap in the mean that does not matter. Over several worlds it is in skill."),
]
FailIf = Annotated[
    str | None, typer.Option(metavar="worse|not-better", help="Exit with 1 if A is this, or if that cannot be judged.")
]
Strict = Annotated[bool, typer.Option("--strict", help="Test only which mean is higher, not who wins more seeds.")]
Range = Annotated[
    str | None, typer.Option("--range", metavar="LOW,HIGH", help="The lowest and highest possible score in a CSV file.")
]

JOIN_TIMEOUT = 900.0
LOOPBACK = "127.0.0.1"


def parse_range(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        raise UsageError(
            f"--range takes the lowest and the highest possible score, such as 0,100. Got {text!r}."
        ) from None
    return low, high


def given(**values: Any) -> dict[str, Any]:
    """The flags that were given, by name."""
    return {name: value for name, value in values.items() if value is not None}
